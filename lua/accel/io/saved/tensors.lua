--- Names the tensors of a value that is being saved, by the keys that lead to each.
local elements = require "accel.io.elements"
local native = require "accel.native"
local safetensors = require "accel.io.safetensors"
local text = require "accel.util.text"

local tensors = {}

local LONGEST_NAME <const> = 200

---@class accel.TensorList
---@field [integer] accel.Tensor
---@field package uses table<string, integer>
local List = {}
List.__index = List

---@return accel.TensorList
function tensors.new() return setmetatable({ uses = { [safetensors.METADATA] = 1 } }, List) end

---@param keys any[]
---@return string
local function name_of(keys)
  local words = {}
  for i, key in ipairs(keys) do
    words[i] = type(key) == "string" and key:sub(1, LONGEST_NAME) or text.show(key)
  end
  local name = #keys == 0 and "value" or table.concat(words, "."):sub(-LONGEST_NAME)
  return (name:gsub(utf8.len(name) and "\0" or "[\0\128-\255]", "?"))
end

--- Returns the tensor's name. Safetensors has no c128, so that gets a last axis for its two parts.
---@param keys any[]
---@param a accel.Array
---@return string
function List:add(keys, a)
  local stem = name_of(keys)
  local name = stem
  while self.uses[name] do
    self.uses[stem] = self.uses[stem] + 1
    name = stem .. "#" .. self.uses[stem]
  end
  self.uses[name] = 1
  local shape, encoding = a.shape, elements.encoding_of[a.dtype]
  if a.dtype == "c128" then
    shape[#shape + 1], encoding = 2, "f8"
  end
  self[#self + 1] = { name = name, encoding = encoding, shape = shape, values = a }
  return name
end

---@param keys any[]
---@param bytes string
---@return string
function List:add_bytes(keys, bytes)
  local a = native.empty({ #bytes }, "u8", "cpu")
  native.write_bytes(a, 0, bytes)
  return self:add(keys, a)
end

return tensors
