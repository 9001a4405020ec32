--- Sorting, on the device that holds the array. It is stable, and NaN is last in either direction.
local array = require "accel.array"
local axes = require "accel.array.axes"
local dtypes = require "accel.array.dtypes"
local elementwise = require "accel.array.elementwise"
local failure = require "accel.util.failure"
local native = require "accel.native"
local scope = require "accel.array.scope"
local view = require "accel.array.view"

local order = {}

---@param a accel.Array
function order.check_ordered(a)
  if dtypes.part[a.dtype] then
    failure.raise("%s has no order; use real, imag or abs first", a.dtype)
  end
end

--- Rows of a result back in the place of `axis`.
---@param rows accel.Array?
---@param shape integer[] with that axis last
---@param axis integer
---@return accel.Array?
local function restore(rows, shape, axis)
  if not rows then return nil end
  local shaped <close> = view.reshape(rows, shape)
  local moved <close> = view.move_axis(shaped, #shape, axis)
  return array.ready(moved)
end

--- The first k, or all, of each line along `axis`: whichever of values and indices are asked for.
---@param a accel.Array
---@param axis integer
---@param wanted { values: boolean?, indices: boolean?, descending: boolean?, k: integer? }
---@return any values, any indices
function order.rank(a, axis, wanted)
  order.check_ordered(a)
  local moved <close> = view.move_axis(a, axis, a.ndim)
  local shape = moved.shape
  local rows, n = axes.span(shape, 1, #shape - 1), shape[#shape]
  local x <close> = array.reshape(moved, { rows, n })
  shape[#shape] = wanted.k or n
  local values <close> = wanted.values and native.empty({ rows, shape[#shape] }, a.dtype, a.device)
    or nil
  local indices <close> = wanted.indices and native.empty({ rows, shape[#shape] }, "i64", a.device)
    or nil
  native.ops.sort(x, values, indices, wanted.descending)
  return restore(values, shape, axis), restore(indices, shape, axis)
end

---@param a accel.Array
---@param axis integer
---@param descending boolean?
---@return accel.Array
function order.sort(a, axis, descending)
  return (order.rank(a, axis, { values = true, descending = descending }))
end

---@param a accel.Array
---@param axis integer
---@param descending boolean?
---@return accel.Array
function order.argsort(a, axis, descending)
  return (select(2, order.rank(a, axis, { indices = true, descending = descending })))
end

--- Which elements of a sorted vector differ from the one before. All NaNs count as one value.
---@param sorted accel.Array
---@return accel.Array
function order.first_of_each(sorted)
  local held <close> = scope.new()
  local firsts = array.full(sorted.shape, true, "bool", sorted.device)
  if #sorted < 2 then return firsts end
  local before, after =
    held:keep(view.slice(sorted, { 1, -2 })), held:keep(view.slice(sorted, { 2 }))
  local changes = elementwise.binary("ne", after, before, held:keep(view.slice(firsts, { 2 })))
  if array.is_real(sorted.dtype) then
    elementwise.binary(
      "bitwise_and",
      changes,
      held:keep(elementwise.binary("eq", before, before)),
      changes
    )
  end
  return firsts
end

--- Which elements of a vector equal one of `members`, a vector that is not empty.
---@param members accel.Array
---@param values accel.Array
---@return accel.Array
function order.contains(members, values)
  local held <close> = scope.new()
  local dtype = dtypes.common(members.dtype, values.dtype)
  local sorted = held:keep(order.sort(held:keep(array.ready(members, dtype, values.device)), 1))
  local sought = held:keep(array.ready(values, dtype))
  local places = held:keep(native.ops.search_sorted(sorted, sought, false))
  elementwise.binary("minimum", places, #sorted, places)
  return elementwise.binary("eq", held:keep(array.take(sorted, places)), sought)
end

return order
