--- The operands of an elementwise function: arrays and Lua scalars. As in NumPy, a Lua value takes
--- the type of the arrays beside it where it is of their kind, so f32 times 0.5 stays f32.
local array = require "accel.array"
local complex = require "accel.array.complex"
local dtypes = require "accel.array.dtypes"
local failure = require "accel.util.failure"
local is = require "accel.util.constraints"
local native = require "accel.native"
local text = require "accel.util.text"

local operands = {}

---@alias accel.Operand accel.Array|accel.Scalar

local widest = { bool = "bool", integer = "i64", real = "f64", complex = "c128" }
local kind_of_lua = { boolean = "bool", integer = "integer", float = "real", table = "complex" }

--- The type of a mix of arrays of `dtype` and Lua values of `kind`.
---@param dtype accel.Dtype?
---@param kind accel.Kind
---@return accel.Dtype
local function with_lua_values(dtype, kind)
  if not dtype then return widest[kind] end
  if dtypes.kind_rank[kind] <= dtypes.kind_rank[dtypes.kind[dtype]] then return dtype end
  return kind == "complex" and dtypes.complex(dtype) or widest[kind]
end

---@param values any[]
---@return accel.Dtype?
local function type_of_arrays(values)
  local dtype
  for _, value in ipairs(values) do
    -- Asking for its storage refuses a closed array in the caller's name.
    if native.is_array(value) and native.storage(value) then
      dtype = dtypes.common(dtype or value.dtype, value.dtype)
    end
  end
  return dtype
end

---@param values accel.Operand[]
---@return accel.Dtype
function operands.common_type(values)
  local dtype = type_of_arrays(values)
  for _, value in ipairs(values) do
    local kind = kind_of_lua[math.type(value) or type(value)]
    if kind then dtype = with_lua_values(dtype, kind) end
  end
  return dtype or "f64"
end

--- Nested tables as an array. Integers stay so, unless the arrays `beside` them are floating.
---@param values table
---@param name string
---@param beside accel.Dtype?
---@return accel.Array
function operands.from_table(values, name, beside)
  local guessed, integers, booleans = native.from_table(values, name)
  local whole = guessed.dtype == "f64" and integers > 0 and integers + booleans == guessed.size
  local dtype = whole and "i64" or guessed.dtype
  if beside and (guessed.size == 0 or dtypes.floating(beside) == beside) then
    dtype = guessed.size == 0 and beside or with_lua_values(beside, dtypes.kind[dtype])
  end
  if dtype == guessed.dtype then return guessed end
  local _ <close> = guessed
  return dtype == "i64" and (native.from_table(values, name, dtype)) or array.copy(guessed, dtype)
end

--- Turns what a user passed, in place, into arrays and scalars.
---@param values any[]
---@param names string[]
---@param no_pairs boolean? a plain {1, 2} is never a complex scalar
function operands.read(values, names, no_pairs)
  local beside = type_of_arrays(values)
  local takes_pairs = dtypes.part[beside] ~= nil and not no_pairs
  for i, name in ipairs(names) do
    local value, kind = values[i], type(values[i])
    if kind == "table" then
      for _, other in ipairs(takes_pairs and values or {}) do
        if native.is_array(other) then complex.check_pair(value, other.shape, name) end
      end
      values[i] = complex.from(value, takes_pairs)
        or is.plain_table(value) and operands.from_table(value, name, beside)
        or array.from(value, name)
    elseif kind ~= "number" and kind ~= "boolean" and not native.is_array(value) then
      failure.raise("%s must be an array, a table or a number, got %s", name, text.show(value))
    end
  end
end

--- The one device other than the CPU that holds any of `values`, or else the CPU.
---@param values any[]
---@param device string? one that is already settled
---@return string
function operands.home(values, device)
  device = device or "cpu"
  for _, value in ipairs(values) do
    local own = native.is_array(value) and value.device or "cpu"
    if own ~= "cpu" and own ~= device then
      if device ~= "cpu" then
        failure.raise("the arrays are on %s and %s; move one with :to", device, own)
      end
      device = own
    end
  end
  return device
end

return operands
