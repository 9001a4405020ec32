--- Reads NumPy's .npy format, versions 1 to 3.
local array = require "accel.array"
local failure = require "accel.util.failure"
local file = require "accel.io.file"
local native = require "accel.native"
local options = require "accel.util.options"
local text = require "accel.util.text"
local view = require "accel.array.view"

local npy = {}

local MAGIC <const> = "\x93NUMPY"
local LONGEST_HEADER <const> = 1 << 16
local PIECE <const> = 1 << 20

local dtypes = { f4 = "f32", f8 = "f64", i4 = "i32", i8 = "i64", u1 = "u8", b1 = "bool" }
local host_order = string.pack("=I2", 1) == "\1\0" and "<" or ">"

---@param handle file*
---@param path string
---@return string
local function read_header(handle, path)
  local start = file.read(handle, path, #MAGIC + 2)
  local version = start:sub(1, #MAGIC) == MAGIC and start:byte(#MAGIC + 1)
  if not version then failure.raise("%s is not a .npy file", path) end
  if version < 1 or version > 3 then
    failure.raise("%s has the unknown version %d", path, version)
  end
  local width = version == 1 and 2 or 4
  local field = file.read(handle, path, width)
  local length = #field == width and string.unpack("<I" .. width, field) or 0
  local header = length <= LONGEST_HEADER and file.read(handle, path, length) or ""
  if length == 0 or #header < length then failure.raise("%s has a damaged header", path) end
  return header
end

---@param header string
---@param path string
---@return accel.Dtype dtype, integer element_size, integer[] shape, boolean column_major
local function parse_header(header, path)
  local descr = header:match "'descr':%s*'([^']*)'" or header:find "'descr':%s*%[" and "records"
  local order, lengths =
    header:match "'fortran_order':%s*(%a+)", header:match "'shape':%s*%(([%d,%sL]*)%)"
  if not (descr and order and lengths) then failure.raise("%s has a damaged header", path) end
  local dtype, size = dtypes[descr:sub(2)], math.tointeger(tonumber(descr:sub(3)))
  if not dtype or (size > 1 and descr:sub(1, 1) ~= host_order) then
    failure.raise(
      "%s holds %s; accel reads float32, float64, int32, int64, uint8 and bool in "
        .. "this machine's byte order",
      path,
      text.show(descr)
    )
  end
  local shape = {}
  for digits in lengths:gmatch "%d+" do
    if #digits > 18 then failure.raise("%s has a damaged header", path) end
    shape[#shape + 1] = math.tointeger(tonumber(digits))
  end
  ---@cast size integer
  return dtype, size, #shape > 0 and shape or { 1 }, order == "True"
end

--- Refuses a header that claims more than its file holds, before anything is allocated.
---@param handle file*
---@param path string
---@param bytes number
local function check_length(handle, path, bytes)
  local start = handle:seek()
  if not start then return end -- a pipe, whose end is found by reading
  local present = handle:seek "end" - start
  handle:seek("set", start)
  if present < bytes then
    failure.raise("%s is cut short: it has %d of its %.0f bytes of data", path, present, bytes)
  end
end

--- A single number comes back as a vector of one.
---@param path string
---@param given table?
---@return accel.Array
function npy.read(path, given)
  options.read({}, given)
  local handle <close> = file.open(path)
  local dtype, element_size, shape, column_major = parse_header(read_header(handle, path), path)
  local stored_shape, claimed = {}, element_size + 0.0
  for axis, length in ipairs(shape) do
    stored_shape[column_major and #shape + 1 - axis or axis], claimed = length, claimed * length
  end
  check_length(handle, path, claimed)
  local stored <close> = native.empty(stored_shape, dtype == "bool" and "u8" or dtype, "cpu")
  local bytes = stored.size * element_size
  for offset = 0, bytes - 1, PIECE do
    local wanted = math.min(PIECE, bytes - offset)
    local piece = file.read(handle, path, wanted)
    if #piece < wanted then failure.raise("%s is cut short", path) end
    native.write_bytes(stored, offset, piece)
  end
  local oriented <close> = column_major and view.transpose(stored) or view.alias(stored)
  return array.ready(oriented, dtype)
end

return npy
