--- The public ways to make an array.
local array = require "accel.array"
local complex = require "accel.array.complex"
local failure = require "accel.util.failure"
local is = require "accel.util.constraints"
local native = require "accel.native"
local options = require "accel.util.options"

local constructors = {}

---@alias accel.ArrayOptions { dtype: accel.Dtype?, device: string? }

local lengths = is.any_of(is.integer(0), is.list_of(is.integer(0)))

--- A shape argument as a list; a number means a vector.
---@param shape any
---@return integer[]
function constructors.read_shape(shape)
  shape = options.check("shape", lengths, shape)
  return type(shape) == "number" and { shape } or shape
end

local copy_options = { dtype = { is.dtype }, device = { is.device } }

--- A new array holding `values`. One made from an array keeps its type and device unless told.
---@param values accel.ArrayLike
---@param given accel.ArrayOptions?
---@return accel.Array
function constructors.array(values, given)
  local wanted = options.read(copy_options, given)
  local source <close> = array.from(values, "values", wanted.dtype)
  local result = array.ready(source, wanted.dtype, wanted.device)
  if not native.is_array(values) or native.storage(result) ~= native.storage(source) then
    return result
  end
  return array.copy(result)
end

---@param shape integer|integer[]
---@param value accel.Scalar
---@param given accel.ArrayOptions?
---@return accel.Array
function constructors.full(shape, value, given)
  local wanted, z = options.read(copy_options, given), complex.from(value, true)
  if type(value) ~= "number" and type(value) ~= "boolean" and not z then
    failure.raise("value must be a number or a boolean, got %s", type(value))
  end
  local dtype = wanted.dtype or z and "c128" or "f64"
  return array.full(constructors.read_shape(shape), z or value, dtype, wanted.device or "cpu")
end

---@param shape integer|integer[]
---@param given accel.ArrayOptions?
---@return accel.Array
function constructors.zeros(shape, given) return constructors.full(shape, 0, given) end

---@param shape integer|integer[]
---@param given accel.ArrayOptions?
---@return accel.Array
function constructors.ones(shape, given) return constructors.full(shape, 1, given) end

--- Of the shape of `model`, and of its type and device unless told.
---@param model accel.ArrayLike
---@param value accel.Scalar
---@param given accel.ArrayOptions?
---@return accel.Array
function constructors.full_like(model, value, given)
  local wanted = options.read(copy_options, given)
  local a <close> = array.from(model, "a")
  wanted.dtype, wanted.device = wanted.dtype or a.dtype, wanted.device or a.device
  return constructors.full(a.shape, value, wanted)
end

---@param model accel.ArrayLike
---@param given accel.ArrayOptions?
---@return accel.Array
function constructors.zeros_like(model, given) return constructors.full_like(model, 0, given) end

---@param model accel.ArrayLike
---@param given accel.ArrayOptions?
---@return accel.Array
function constructors.ones_like(model, given) return constructors.full_like(model, 1, given) end

return constructors
