--- The public methods of an array. Loading this file attaches them.
local array = package.loaded["accel.array"] -- which loads this file as its last step
local catalog = require "accel.array.catalog"
local failure = require "accel.util.failure"
local format = require "accel.array.format"
local is = require "accel.util.constraints"
local native = require "accel.native"
local options = require "accel.util.options"
local text = require "accel.util.text"
local view = require "accel.array.view"

---@alias accel.Dtype "f32"|"f64"|"i32"|"i64"|"u8"|"bool"|"c64"|"c128"
---@alias accel.ArrayLike accel.Array|accel.Frame|table
---@alias accel.Scalar number|boolean|accel.Complex

--- Its other methods are listed in catalog.lua.
---@class accel.Array
---@field shape integer[]
---@field dtype accel.Dtype
---@field device string
---@field ndim integer
---@field size integer
---@field [integer] any
---@operator len: integer
local Array = {}

Array.slice = view.slice
Array.t = view.transpose
Array.totable = array.totable

---@return accel.Array
function Array:copy() return array.copy(self) end

--- Always a copy.
---@param dtype accel.Dtype
---@return accel.Array
function Array:astype(dtype) return array.copy(self, options.check("dtype", is.dtype, dtype)) end

--- A view if the array is there already, and otherwise a copy.
---@param device string
---@return accel.Array
function Array:to(device) return array.to(self, options.check("device", is.device, device)) end

---@param values accel.Scalar|accel.ArrayLike
---@return accel.Array self
function Array:assign(values)
  array.assign(self, values)
  return self
end

--- The only element, as a Lua value.
---@return accel.Scalar
function Array:item()
  if self.size ~= 1 then
    failure.raise("the array has %s, not 1", text.count(self.size, "element"))
  end
  return array.item(self)
end

for name, load in pairs(catalog.methods) do
  Array[name] = load
end

failure.publish_methods("array", Array, native.array_methods, native.is_array)

local metatable = native.array_metatable
metatable.__tostring = format.array
metatable.__lt = failure.public(
  "array",
  function()
    failure.raise "< and <= would reduce a whole array to one boolean; use lt, le, gt or ge"
  end
)
metatable.__le = metatable.__lt

local binary_operators = {
  add = "add",
  sub = "subtract",
  mul = "multiply",
  div = "divide",
  idiv = "floor_divide",
  mod = "remainder",
  pow = "power",
  band = "bitwise_and",
  bor = "bitwise_or",
  bxor = "bitwise_xor",
  shl = "left_shift",
  shr = "right_shift",
}
local operators = {}
for event, name in pairs(binary_operators) do
  operators["__" .. event] = failure.public("array:" .. name, catalog.methods[name])
end
for event, name in pairs { unm = "negative", bnot = "invert" } do
  local method = catalog.methods[name]
  operators["__" .. event] = failure.public("array:" .. name, function(a) return method(a) end)
end
for event, operator in pairs(operators) do
  metatable[event], native.complex_metatable[event] = operator, operator
end
