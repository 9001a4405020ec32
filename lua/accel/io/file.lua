--- Reading files, with errors that name them.
local failure = require "accel.util.failure"
local text = require "accel.util.text"

local file = {}

---@param path any
---@return file*
function file.open(path)
  if type(path) ~= "string" or path:find "\0" then
    failure.raise("path must be the name of a file, got %s", text.show(path))
  end
  local handle, reason = io.open(path, "rb")
  if not handle then failure.raise("cannot open %s", reason) end
  ---@cast handle file*
  return handle
end

--- What is there, up to `count` bytes; "" at the end.
---@param handle file*
---@param path string
---@param count integer|"a"
---@return string
function file.read(handle, path, count)
  local bytes, reason = handle:read(count)
  if reason then failure.raise("cannot read %s: %s", path, reason) end
  return bytes or ""
end

return file
