--- Stacks of matrices. Users give any number of leading axes, and operations take exactly one.
local array = require "accel.array"
local native = require "accel.native"
local view = require "accel.array.view"

local stacks = {}

--- The lengths of all axes but the last two.
---@param shape integer[]
---@return integer[]
function stacks.leading(shape) return table.move(shape, 1, #shape - 2, 1, {}) end

--- The rows and columns of each matrix.
---@param a accel.Array
---@return integer, integer
function stacks.sides(a)
  local shape = a.shape
  return shape[#shape - 1], shape[#shape]
end

--- `leading` followed by more lengths.
---@param leading integer[]
---@param ... integer
---@return integer[]
function stacks.shape(leading, ...)
  return table.move({ ... }, 1, select("#", ...), #leading + 1, { table.unpack(leading) })
end

--- The leading axes to which those of both shapes broadcast, or nil.
---@param first integer[]
---@param second integer[]
---@return integer[]?
function stacks.common(first, second)
  local leading, axes = {}, math.max(#first, #second)
  for axis = 1, axes - 2 do
    local a, b = first[axis - axes + #first] or 1, second[axis - axes + #second] or 1
    if a ~= b and a ~= 1 and b ~= 1 then return nil end
    leading[axis] = a == 1 and b or a
  end
  return leading
end

--- Transposes each matrix.
---@param a accel.Array
---@return accel.Array
function stacks.transpose(a) return view.move_axis(a, a.ndim, a.ndim - 1) end

--- `a` in that type and on that device. Unlike array.ready, it leaves a transposed view transposed.
---@param a accel.Array
---@param dtype accel.Dtype
---@param device string
---@return accel.Array
function stacks.ready(a, dtype, device)
  if a.dtype == dtype and a.device == device then return view.alias(a) end
  local _, strides, contiguous = native.layout(a)
  if contiguous or strides[#strides - 1] ~= 1 then return array.ready(a, dtype, device) end
  local stored <close> = stacks.transpose(a)
  local moved <close> = array.ready(stored, dtype, device)
  return stacks.transpose(moved)
end

--- The one step that walks the first `axes` axes in order, or nil if there is none.
---@param shape integer[]
---@param strides integer[]
---@param axes integer
---@return integer? step, integer count
local function merge_axes(shape, strides, axes)
  local step, count, even = 0, 1, true
  for axis = axes, 1, -1 do
    if count == 1 then step = strides[axis] end
    even = even and (shape[axis] == 1 or strides[axis] == step * count)
    count = count * shape[axis]
  end
  return even and step or nil, count
end

--- The matrices of `a` along one axis, and copied only if no view gives that.
---@param a accel.Array
---@param leading integer[]? the axes to broadcast to first
---@return accel.Array
function stacks.flatten(a, leading)
  if a.ndim == 2 and not (leading and leading[1]) then return view.insert_axis(a, 1) end
  local rows, columns = stacks.sides(a)
  local spread <close> = leading and view.broadcast(a, stacks.shape(leading, rows, columns))
  local offset, strides = native.layout(spread or a)
  local step, count = merge_axes((spread or a).shape, strides, #strides - 2)
  if not step then return array.reshape(spread or a, { count, rows, columns }) end
  local steps = { step, strides[#strides - 1], strides[#strides] }
  return native.view(a, offset, { count, rows, columns }, steps)
end

--- An operation's result, with `leading` in place of its first axis. It closes `flat`.
---@param flat accel.Array
---@param leading integer[]
---@return any array or scalar, if no axis is left
function stacks.unflatten(flat, leading)
  local _ <close> = flat
  local shape = stacks.shape(leading, table.unpack(flat.shape, 2))
  if #shape == 0 then return view.slice(flat, 1) end
  return view.reshape(flat, shape)
end

return stacks
