--- The public functions that pick and write by masks and indices.
local array = require "accel.array"
local axes = require "accel.array.axes"
local calls = require "accel.array.api.calls"
local elementwise = require "accel.array.elementwise"
local failure = require "accel.util.failure"
local native = require "accel.native"
local options = require "accel.util.options"
local scope = require "accel.array.scope"
local selection = require "accel.array.select"
local text = require "accel.util.text"
local view = require "accel.array.view"

---@type table<string, accel.ArrayFunction>
local api = {}

local first_axis = { axis = { axes.one, default = 1 } }

---@param values any[]
---@param names string[]
local function read_picks(values, names)
  values[1], values[2] = array.from(values[1], names[1]), selection.read(values[2], names[2])
end

api.take = {
  "a",
  "rows",
  options = first_axis,
  read = read_picks,
  run = function(wanted, a, rows) return selection.take(a, rows, axes.read(wanted.axis, a.ndim)) end,
}

api.take_along_axis =
  { "a", "indices", options = { axis = { axes.one, default = -1 } }, read = read_picks }

function api.take_along_axis.run(wanted, a, indices)
  local held <close> = scope.new()
  local axis = axes.read(wanted.axis, a.ndim)
  if indices.ndim ~= a.ndim or indices.dtype == "bool" then
    failure.raise(
      "indices must be integers with as many axes as a, got %s %s",
      text.shape(indices.shape),
      indices.dtype
    )
  end
  local checked = held:keep(selection.checked(indices, a.shape[axis], a.device, "indices", axis))
  local shape = axes.replace(a.shape, axis, axis, { indices.shape[axis] })
  local spread = held:keep(view.broadcast(held:keep(view.reshape(checked, indices.shape)), shape))
  local picked = native.ops.gather(
    held:keep(axes.strided_around(a, axis, axis)),
    held:keep(axes.strided_around(spread, axis, axis))
  )
  return view.reshape(held:keep(picked), shape)
end

api.flatnonzero = { "a", run = function(_, a) return selection.true_positions(a) end }

--- Gives the index along each axis as a result of its own.
api.nonzero = { "a" }

function api.nonzero.run(_, a)
  local rest <close> = selection.true_positions(a)
  local indices = {}
  elementwise.binary("subtract", rest, 1, rest)
  for axis = a.ndim, 1, -1 do
    indices[axis] = elementwise.binary("remainder", rest, a.shape[axis])
    elementwise.binary("add", indices[axis], 1, indices[axis])
    elementwise.binary("floor_divide", rest, a.shape[axis], rest)
  end
  return table.unpack(indices)
end

local functions = calls.publish(api)
local nonzero = functions.nonzero

--- A list with a vector of indices for each axis.
---@param a accel.ArrayLike
---@param given table?
---@return accel.Array[]
function functions.nonzero(a, given) return { nonzero(a, given) } end

--- Writes through `a`, so it runs where that is.
---@param a accel.Array
---@param rows any
---@param values accel.Scalar|accel.ArrayLike
---@param given { axis: integer? }?
---@return accel.Array a
function functions.put(a, rows, values, given)
  options.check("a", calls.out[1], a)
  local axis = axes.read(options.read(first_axis, given).axis, a.ndim)
  local picks <close> = selection.read(rows, "rows")
  local source <close> = array.from_scalar_or_table(values, a.dtype)
  local is_scalar = source.size == 1 and source.ndim == 1 and source.dtype == a.dtype
  if is_scalar and axis == 1 and picks.dtype == "bool" and axes.same(picks.shape, a.shape) then
    local mask <close> = array.to(picks, a.device)
    return elementwise.where(mask, array.item(source), a, a)
  end
  selection.put(a, picks, source, axis)
  return a
end

return functions
