--- Reads the two operands of a product, a system or a convolution.
local array = require "accel.array"
local dtypes = require "accel.array.dtypes"
local is = require "accel.util.constraints"
local native = require "accel.native"

local arguments = {}

local single = { f64 = "f32", c128 = "c64" }

--- A plain table has no type of its own. It takes the precision of a floating array beside it, and
--- is otherwise i64 if it holds only integers.
---@param value any
---@param name string
---@param other any
---@return accel.Array
local function read(value, name, other)
  if not is.plain_table(value) then return array.from(value, name) end
  local beside = native.is_array(other) and other.dtype or "i64"
  local guess <close>, integers = native.from_table(value, name)
  if dtypes.floating(beside) ~= beside and integers == guess.size and integers > 0 then
    return array.from(value, name, "i64")
  end
  return array.ready(guess, dtypes.complex(beside) == "c64" and single[guess.dtype] or nil)
end

---@param first any
---@param first_name string
---@param second any
---@param second_name string
---@return accel.Array, accel.Array
function arguments.read(first, first_name, second, second_name)
  return read(first, first_name, second), read(second, second_name, first)
end

--- Where a result of these goes: to the first that is not on the host.
---@param a accel.Array
---@param b accel.Array?
---@return string
function arguments.home(a, b) return a.device == "cpu" and b and b.device or a.device end

return arguments
