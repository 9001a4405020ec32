--- A Lua list of numbers, or a list of rows, in native memory with its subtypes.
local array = require "accel.array"
local failure = require "accel.util.failure"
local native = require "accel.native"

local ops = native.ops

local numbers = {}

--- The operations that BLAS does while one number goes to or from a table.
local CONVERSION_WORK <const> = 500

---@class accel.Numbers
---@field values accel.Array i64 if all are integers, and otherwise f64
---@field mask accel.Array? where there are both, which are the integers

local metatable = {}

---@param held accel.Numbers
function metatable.__close(held)
  native.release(held.values)
  if held.mask then native.release(held.mask) end
end

--- A call that is mostly conversion claims no work, since no card would shorten it. It then leaves
--- the CPU only for the preferred device.
---@param shape integer[]
---@param work number
---@param count number of the numbers read and written
---@return accel.CallCost
function numbers.cost(shape, work, count)
  return { shape = shape, work = work >= CONVERSION_WORK * count and work or 0, bytes = 8 * count }
end

--- Closing it closes both arrays.
---@param values accel.Array
---@param mask accel.Array?
---@return accel.Numbers
function numbers.new(values, mask)
  local held = { values = values, mask = mask }
  return setmetatable(held, metatable)
end

---@param list any
---@return accel.Numbers
function numbers.read_list(list) return numbers.new(native.read_numbers(list, 1)) end

---@param rows any
---@return accel.Numbers
function numbers.read_rows(rows) return numbers.new(native.read_numbers(rows, 2)) end

--- For work in place, where a table that stands as two rows would be changed twice.
---@param rows any
---@return accel.Numbers
function numbers.read_own_rows(rows)
  local held, seen = numbers.read_rows(rows), {}
  for i = 1, #rows do
    if seen[rows[i]] then failure.raise "two rows are the same table" end
    seen[rows[i]] = true
  end
  return held
end

---@param held accel.Numbers
---@param into table? to be written over
---@return table
function numbers.write(held, into) return native.write_numbers(held.values, held.mask, into) end

--- Moves the values to a device and converts them, if need be. `held` still owns them.
---@param held accel.Numbers
---@param device string
---@param dtype accel.Dtype?
---@return accel.Array values
function numbers.place(held, device, dtype)
  if device ~= "cpu" or (dtype and dtype ~= held.values.dtype) then
    local given <close> = held.values
    held.values = array.ready(given, dtype, device)
  end
  return held.values
end

--- The same selection or view of the values and of their mask.
---@param held accel.Numbers
---@param arrange fun(a: accel.Array): accel.Array
---@return accel.Numbers
function numbers.arrange(held, arrange)
  return numbers.new(arrange(held.values), held.mask and arrange(held.mask))
end

---@param list accel.Numbers
---@param position integer
---@return number
function numbers.at(list, position)
  local value = list.values[position]
  return list.mask and list.mask[position] and math.tointeger(value) or value
end

---@param list accel.Numbers
---@param positions accel.Array contiguous
---@return accel.Numbers
function numbers.take(list, positions)
  local flat <close> = native.view(positions, 0, { positions.size }, { 1 })
  return numbers.arrange(list, function(a)
    local column <close> = native.view(a, 0, { #a, 1 }, { 1, 1 })
    local taken <close> = ops.take(column, flat)
    return native.view(taken, 0, { #flat }, { 1 })
  end)
end

---@param list accel.Numbers
---@return accel.Numbers
local function sort(list)
  local count, dtype = #list.values, list.values.dtype
  local row <close> = native.view(list.values, 0, { 1, count }, { count, 1 })
  local result <close> = native.empty({ 1, count }, list.mask and "i64" or dtype, "cpu")
  if list.mask then
    ops.sort(row, nil, result, false)
    return numbers.take(list, result)
  end
  ops.sort(row, result, nil, false)
  return numbers.new(native.view(result, 0, { count }, { 1 }))
end

--- Raises where table.sort's outcome would depend on the swaps that it happens to make.
---@param list accel.Numbers
---@return accel.Numbers
function numbers.sorted(list)
  local sorted = sort(list)
  local last = sorted.values[#sorted.values]
  local has_nan = last ~= last
  if has_nan or native.has_unlike_equals(sorted.values, sorted.mask) then
    local _ <close> = sorted
    if has_nan then failure.raise "an element is NaN" end
    failure.raise "equal elements differ in subtype or sign"
  end
  return sorted
end

--- One elementwise step in floats, as Lua takes it: never fused with the next.
---@param name string
---@param a accel.Array
---@param b accel.Array|number|nil
---@param out accel.Array? by default a new array
---@return accel.Array out
function numbers.map(name, a, b, out)
  out = out or native.empty(a.shape, "f64", a.device)
  ops.map(out, name, "f64", a, b)
  return out
end

--- The largest magnitude among floats, or infinity if one is not finite.
---@param a accel.Array
---@return number
function numbers.largest(a)
  local first_bad, lowest, highest = ops.value_range(a)
  return first_bad > 0 and math.huge or math.max(-lowest, highest)
end

return numbers
