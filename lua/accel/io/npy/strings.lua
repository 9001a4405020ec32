--- NumPy's text of fixed width, padded with zeros: bytes (S), or code points of 4 bytes (U).
local elements = require "accel.io.elements"
local failure = require "accel.util.failure"
local stream = require "accel.io.stream"
local text = require "accel.util.text"

local strings = {}

---@param cell string
---@param unit string the format of a code point
---@param name string
---@return string
local function to_utf8(cell, unit, name)
  local characters = {}
  for at = 1, #cell, 4 do
    local code = string.unpack(unit, cell, at)
    if code > 0x10FFFF then stream.raise_damaged(name, "its text is not Unicode") end
    characters[#characters + 1] = utf8.char(code)
  end
  return table.concat(characters)
end

--- A list of strings, or a single one.
---@param input accel.Stream
---@param stored accel.Storage
---@return string|string[]
function strings.read(input, stored)
  if #stored.shape > 1 then
    local shape = text.shape(stored.shape)
    failure.raise("%s holds text of shape %s; only a vector of text is read", input.name, shape)
  end
  local unit = stored.encoding:find "^U" and (stored.big_endian and ">I4" or "<I4")
  local width, list = elements.size_of(stored.encoding) * (unit and 4 or 1), {}
  input:expect((stored.shape[1] or 1) * (width + 0.0))
  for i = 1, stored.shape[1] or 1 do
    local cell = input:read(width)
    list[i] = (unit and to_utf8(cell, unit, input.name) or cell):match "^.*[^\0]" or ""
  end
  return stored.shape[1] and list or list[1]
end

--- The code points in the longest, and at least 1.
---@param list table
---@param name string
---@return integer
function strings.width(list, name)
  local width = 1
  for i = 1, #list do
    local length = type(list[i]) == "string" and list[i]:byte(-1) ~= 0 and utf8.len(list[i])
    if not length then
      local found = text.show(list[i])
      failure.raise("%s[%d] must be UTF-8 text with no zero byte last, got %s", name, i, found)
    end
    width = math.max(width, length or 0)
  end
  return width
end

---@param sink accel.Sink
---@param list string[]
---@param width integer
---@param big_endian boolean?
function strings.write(sink, list, width, big_endian)
  local unit = big_endian and ">I4" or "<I4"
  for _, item in ipairs(list) do
    local codes = {}
    for _, code in utf8.codes(item) do
      codes[#codes + 1] = string.pack(unit, code)
    end
    sink(table.concat(codes) .. ("\0"):rep(4 * (width - #codes)))
  end
end

return strings
