--- Remembers the copies that a model's arrays have on other devices, so that they cross only once.
local array = require "accel.array"
local dtypes = require "accel.array.dtypes"
local native = require "accel.native"
local view = require "accel.array.view"

local residence = {}

--- A copy lasts as long as its original, or until the original is written to.
---@type table<accel.Array, table<string, { version: integer, copy: accel.Array }>>
local copies = setmetatable({}, { __mode = "k" })

---@param original accel.Array
---@param copy accel.Array
function residence.remember(original, copy)
  if copy.device == original.device then return end
  local _, version = native.storage(original)
  copies[original] = copies[original] or {}
  copies[original][copy.device] = { version = version, copy = view.alias(copy) }
end

---@param original accel.Array
---@param device string
---@return accel.Array?
local function present(original, device)
  if original.device == device then return original end
  local _, version = native.storage(original)
  local known = copies[original] and copies[original][device]
  return known and known.version == version and known.copy or nil
end

--- The array on `device`, not to be closed or written to.
---@param original accel.Array
---@param device string
---@return accel.Array
function residence.on(original, device)
  local copy = present(original, device) or array.to(present(original, "cpu") or original, device)
  if copy ~= present(original, device) then residence.remember(original, copy) end
  return copy
end

--- The bytes that `residence.on` would have to send.
---@param original accel.Array
---@param device string
---@return integer
function residence.unsent(original, device)
  return present(original, device) and 0 or original.size * dtypes.size[original.dtype]
end

return residence
