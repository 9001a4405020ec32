--- The public functions that give the same elements another shape. Most give views.
local array = require "accel.array"
local axes = require "accel.array.axes"
local complex = require "accel.array.complex"
local constructors = require "accel.array.constructors"
local dtypes = require "accel.array.dtypes"
local failure = require "accel.util.failure"
local is = require "accel.util.constraints"
local native = require "accel.native"
local options = require "accel.util.options"
local text = require "accel.util.text"
local view = require "accel.array.view"

--- Each takes an array first.
---@type table<string, fun(a: accel.Array, ...: any): any>
local api = {}

local new_shape = is.any_of(is.integer(-1), is.list_of(is.integer(-1)))

--- One length may be -1, for whatever makes the size fit. The lengths may also come one by one.
function api.reshape(a, shape, ...)
  if math.type(shape) and math.type((...) or false) then shape = { shape, ... } end
  local lengths = options.check("shape", new_shape, shape)
  if type(lengths) == "number" then lengths = { lengths } end
  local asked, known, open_axis = text.shape(lengths), 1.0, nil
  for axis, length in ipairs(lengths) do
    if length == -1 and open_axis then failure.raise "shape may hold only one -1" end
    if length == -1 then
      open_axis = axis
    else
      known = known * length
    end
  end
  if open_axis and known > 0 then lengths[open_axis] = math.floor(a.size / known) end
  if known * (lengths[open_axis] or 1) ~= a.size or lengths[open_axis] == -1 then
    failure.raise("shape %s does not fit the array's %s", asked, text.count(a.size, "element"))
  end
  return array.reshape(a, lengths)
end

function api.ravel(a, given)
  options.read({}, given)
  return array.reshape(a, { a.size })
end

function api.flatten(a, given)
  options.read({}, given)
  local copy <close> = array.copy(a)
  return view.reshape(copy, { a.size })
end

local axis_list = is.list_of(axes.one)

function api.transpose(a, order)
  if order == nil then return view.transpose(a) end
  order = options.check("axes", axis_list, order)
  if #order ~= a.ndim then failure.raise("axes must name all %d axes, got %d", a.ndim, #order) end
  axes.read_set(order, a.ndim)
  for i, axis in ipairs(order) do
    order[i] = axes.read(axis, a.ndim)
  end
  return view.permute(a, order)
end

function api.swapaxes(a, axis1, axis2)
  local order = axes.chosen_last(axes.read_set(nil, a.ndim))
  axis1, axis2 = axes.read(axis1, a.ndim, "axis1"), axes.read(axis2, a.ndim, "axis2")
  order[axis1], order[axis2] = axis2, axis1
  return view.permute(a, order)
end

function api.moveaxis(a, source, destination)
  return view.move_axis(
    a,
    axes.read(source, a.ndim, "source"),
    axes.read(destination, a.ndim, "destination")
  )
end

local some_axes = { axis = { axes.one_or_more } }

--- An array keeps at least one axis.
function api.squeeze(a, given)
  local named, shape = options.read(some_axes, given).axis, a.shape
  local chosen = axes.read_set(named, a.ndim)
  for axis, length in ipairs(shape) do
    if named and chosen[axis] and length ~= 1 then
      failure.raise("axis %d has length %d, not 1", axis, length)
    end
    chosen[axis] = chosen[axis] and length == 1
  end
  local offset, strides = native.layout(a)
  if #axes.reduced(shape, chosen) == 0 then chosen[1] = false end
  return native.view(a, offset, axes.reduced(shape, chosen), axes.reduced(strides, chosen))
end

function api.expand_dims(a, axis) return view.insert_axis(a, axes.read(axis, a.ndim + 1)) end

function api.flip(a, given)
  local ranges = {}
  for axis, chosen in ipairs(axes.read_set(options.read(some_axes, given).axis, a.ndim)) do
    ranges[axis] = chosen and a.shape[axis] > 0 and { -1, 1, -1 } or {}
  end
  return view.slice(a, table.unpack(ranges))
end

--- A copy, since writing to a view that repeats elements would change several at once.
function api.broadcast_to(a, shape)
  local spread <close> = view.broadcast(a, constructors.read_shape(shape))
  return array.copy(spread)
end

local cuts = is.any_of(is.integer(1, 1 << 20), is.list_of(is.integer(0)))
local first_axis = { axis = { axes.one, default = 1 } }

--- Into so many equal views, or after each of the listed indices.
function api.split(a, sections, given)
  local axis = axes.read(options.read(first_axis, given).axis, a.ndim)
  local ends, length = options.check("sections", cuts, sections), a.shape[axis]
  if type(ends) == "number" then
    local count = ends
    if length % count ~= 0 then
      failure.raise("axis %d, of length %d, has no %d equal parts", axis, length, count)
    end
    ends = {}
    for i = 1, count - 1 do
      ends[i] = length // count * i
    end
  end
  local parts = {}
  for i = 1, #ends + 1 do
    local first, last = (ends[i - 1] or 0) + 1, ends[i] or length
    if last > length or last < first - 1 then
      failure.raise("sections must rise, and end by %d", length)
    end
    parts[i] = view.stretch(a, axis, first, last - first + 1)
  end
  return parts
end

local offset_option = { offset = { is.integer(), default = 0 } }

function api.diagonal(a, given) return view.diagonal(a, options.read(offset_option, given).offset) end

function api.real(a) return dtypes.part[a.dtype] and view.part(a, 1) or view.alias(a) end

function api.imag(a)
  return dtypes.part[a.dtype] and view.part(a, 2) or array.full(a.shape, 0, a.dtype, a.device)
end

local functions = {}
for name, shape in pairs(api) do
  functions[name] = function(values, ...)
    local a <close> = array.from(values, "a")
    return shape(a, ...)
  end
end

for which, name in ipairs { "real", "imag" } do
  local of_array = functions[name]
  functions[name] = function(value)
    local z = math.type(value) and { value, 0 } or complex.from(value)
    return z and z[which] or of_array(value)
  end
end

return functions
