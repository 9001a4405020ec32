--- Axes as users name them, and arrays as the outer x n x inner that operations along an axis take.
local array = require "accel.array"
local failure = require "accel.util.failure"
local is = require "accel.util.constraints"
local native = require "accel.native"
local options = require "accel.util.options"
local text = require "accel.util.text"

local axes = {}

axes.one = is.integer()
axes.one_or_more = is.any_of(axes.one, is.list_of(axes.one))

--- An axis from 1; a negative one counts from the end.
---@param axis any
---@param ndim integer
---@param name string?
---@return integer
function axes.read(axis, ndim, name)
  axis = options.check(name or "axis", axes.one, axis)
  if axis == 0 or axis > ndim or axis < -ndim then
    failure.raise(
      "%s is %d, but must be from 1 to %d, or from -1 for the last",
      name or "axis",
      axis,
      ndim
    )
  end
  return axis < 0 and axis + ndim + 1 or axis
end

--- Which axes an `axis` option names; without one, all do.
---@param axis integer|integer[]|nil
---@param ndim integer
---@return boolean[]
function axes.read_set(axis, ndim)
  local chosen = {}
  for i = 1, ndim do
    chosen[i] = axis == nil
  end
  for _, named in ipairs(type(axis) == "table" and axis or { axis }) do
    local found = axes.read(named, ndim)
    if chosen[found] then failure.raise("axis %d is named twice", found) end
    chosen[found] = true
  end
  return chosen
end

--- The product of the lengths of axes `first` to `last`.
---@param shape integer[]
---@param first integer
---@param last integer
---@return integer
function axes.span(shape, first, last)
  local product = 1
  for axis = first, last do
    product = product * shape[axis]
  end
  return product
end

--- Contiguous, with axes `first` to `last` as the middle one of three.
---@param a accel.Array
---@param first integer
---@param last integer?
---@return accel.Array
function axes.around(a, first, last)
  local shape = a.shape
  last = last or first
  return array.reshape(a, {
    axes.span(shape, 1, first - 1),
    axes.span(shape, first, last),
    axes.span(shape, last + 1, #shape),
  })
end

--- As `around`, but with gaps where that saves a copy.
---@param a accel.Array
---@param first integer
---@param last integer
---@return accel.Array
function axes.strided_around(a, first, last)
  local shape, offset, strides = a.shape, native.layout(a)
  local lengths, steps = { 1, 1, 1 }, { 0, 0, 0 }
  for axis = #shape, 1, -1 do
    local group = axis < first and 1 or axis <= last and 2 or 3
    if lengths[group] == 1 then
      steps[group] = strides[axis]
    elseif shape[axis] ~= 1 and strides[axis] ~= steps[group] * lengths[group] then
      return axes.around(a, first, last)
    end
    lengths[group] = lengths[group] * shape[axis]
  end
  return native.view(a, offset, lengths, steps)
end

--- `shape` with axes `first` to `last` replaced by `lengths`.
---@param shape integer[]
---@param first integer
---@param last integer
---@param lengths integer[]
---@return integer[]
function axes.replace(shape, first, last, lengths)
  local joined = table.move(lengths, 1, #lengths, first, table.move(shape, 1, first - 1, 1, {}))
  return table.move(shape, last + 1, #shape, #joined + 1, joined)
end

--- What is left of `shape` when the chosen axes are reduced, to length 1 or away.
---@param shape integer[]
---@param chosen boolean[]
---@param keepdims boolean?
---@return integer[]
function axes.reduced(shape, chosen, keepdims)
  local left = {}
  for axis, length in ipairs(shape) do
    if keepdims or not chosen[axis] then left[#left + 1] = chosen[axis] and 1 or length end
  end
  return left
end

--- An order of the axes that puts the chosen ones last, and where those then begin.
---@param chosen boolean[]
---@return integer[] order, integer first
function axes.chosen_last(chosen)
  local order, moved = {}, {}
  for axis, is_chosen in ipairs(chosen) do
    table.insert(is_chosen and moved or order, axis)
  end
  local first = #order + 1
  return table.move(moved, 1, #moved, first, order), first
end

---@param a integer[]
---@param b integer[]
---@return boolean
function axes.same(a, b)
  for axis = 1, math.max(#a, #b) do
    if a[axis] ~= b[axis] then return false end
  end
  return true
end

--- The shape that both broadcast to.
---@param a integer[]
---@param b integer[]
---@return integer[]
function axes.broadcast(a, b)
  local shape, ndim = {}, math.max(#a, #b)
  for axis = 1, ndim do
    local own, other = a[axis - ndim + #a] or 1, b[axis - ndim + #b] or 1
    if own ~= other and own ~= 1 and other ~= 1 then
      failure.raise("shapes %s and %s do not broadcast", text.shape(a), text.shape(b))
    end
    shape[axis] = own == 1 and other or own
  end
  return shape
end

return axes
