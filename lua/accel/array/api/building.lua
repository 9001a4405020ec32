--- The public functions that build a new array out of pieces of others.
local array = require "accel.array"
local axes = require "accel.array.axes"
local calls = require "accel.array.api.calls"
local constructors = require "accel.array.constructors"
local elementwise = require "accel.array.elementwise"
local failure = require "accel.util.failure"
local is = require "accel.util.constraints"
local native = require "accel.native"
local operands = require "accel.array.operands"
local options = require "accel.util.options"
local reduce = require "accel.array.reduce"
local scope = require "accel.array.scope"
local selection = require "accel.array.select"
local text = require "accel.util.text"
local view = require "accel.array.view"

---@type table<string, accel.ArrayFunction>
local api = {}

--- Joins arrays along an axis that they have, in their common type.
---@param pieces accel.Array[]
---@param axis integer
---@return accel.Array
local function join(pieces, axis)
  local shape, length = pieces[1].shape, 0
  for i, piece in ipairs(pieces) do
    shape[axis] = piece.shape[axis] or 0
    if not axes.same(shape, piece.shape) then
      failure.raise(
        "arrays[%d] does not fit arrays[1]: they must agree in every axis but %d",
        i,
        axis
      )
    end
    length = length + shape[axis]
  end
  shape[axis] = length
  local joined, first = native.empty(shape, operands.common_type(pieces), pieces[1].device), 1
  for _, piece in ipairs(pieces) do
    local place <close> = view.stretch(joined, axis, first, piece.shape[axis])
    array.assign(place, piece)
    first = first + piece.shape[axis]
  end
  return joined
end

--- Repeats the whole of `a`, so many times along each of its last axes.
api.tile =
  { "a", "reps", read = calls.array_then(is.any_of(is.integer(0), is.list_of(is.integer(0)))) }

function api.tile.run(_, a, reps)
  local held <close> = scope.new()
  reps = constructors.read_shape(reps)
  while a.ndim < #reps do
    a = held:keep(view.insert_axis(a, 1))
  end
  for i = #reps, 1, -1 do
    local axis = a.ndim - #reps + i
    local x = held:keep(axes.around(a, axis, a.ndim))
    local lined = held:keep(view.reshape(x, { x.shape[1], 1, x.shape[2] }))
    local copies =
      held:keep(array.copy(held:keep(view.broadcast(lined, { x.shape[1], reps[i], x.shape[2] }))))
    a = held:keep(
      view.reshape(copies, axes.replace(a.shape, axis, axis, { a.shape[axis] * reps[i] }))
    )
  end
  return #reps == 0 and array.copy(a) or view.alias(a)
end

--- Without an axis, these work on the elements in order.
---@param a accel.Array
---@param axis integer?
---@return accel.Array x, integer axis
local function along(a, axis)
  if axis then return view.alias(a), axes.read(axis, a.ndim) end
  return array.reshape(a, { a.size }), 1
end

local any_axis = { axis = { axes.one } }

api.repeat_ = { "a", "repeats", options = any_axis }

function api.repeat_.read(values)
  values[1] = array.from(values[1], "a")
  values[2] = selection.read(math.type(values[2]) and { values[2] } or values[2], "repeats")
end

--- Each result's source is the first whose running total of repeats reaches it.
function api.repeat_.run(wanted, a, repeats)
  local held <close> = scope.new()
  local x <close>, axis = along(a, wanted.axis)
  local counts = held:keep(view.broadcast(repeats, { x.shape[axis] }))
  if repeats.size > 0 and (repeats.dtype == "bool" or reduce.whole("min", repeats) < 0) then
    failure.raise "repeats must be integers >= 0"
  end
  if #counts > 0 and reduce.whole("mean", counts) * #counts > 2 ^ 56 then
    failure.raise "repeats is too large"
  end
  local places = held:keep(array.count_up(reduce.whole("sum", counts), 1, 1, a.device))
  local sources =
    held:keep(native.ops.search_sorted(held:keep(reduce.running("sum", counts, 1)), places, false))
  return selection.take(x, sources, axis)
end

api.roll = { "a", "shift", options = any_axis, read = calls.array_then(is.integer()) }

function api.roll.run(wanted, a, shift)
  local x <close>, axis = along(a, wanted.axis)
  local length = x.shape[axis]
  local moved = shift % math.max(length, 1)
  local tail <close> = view.stretch(x, axis, length - moved + 1, moved)
  local head <close> = view.stretch(x, axis, 1, length - moved)
  local rolled <close> = join({ tail, head }, axis)
  return view.reshape(rolled, a.shape)
end

api.diff =
  { "a", options = { n = { is.integer(0), default = 1 }, axis = { axes.one, default = -1 } } }

function api.diff.run(wanted, a)
  local axis, result = axes.read(wanted.axis, a.ndim), nil
  for _ = 1, math.min(wanted.n, a.shape[axis]) do
    local x <close> = result or view.alias(a)
    local later <close> = view.stretch(x, axis, 2, x.shape[axis] - 1)
    local earlier <close> = view.stretch(x, axis, 1, x.shape[axis] - 1)
    result = elementwise.binary(a.dtype == "bool" and "ne" or "subtract", later, earlier)
  end
  return result or array.copy(a)
end

api.outer = { "a", "b" }

function api.outer.run(_, a, b)
  local column <close> = array.reshape(a, { a.size, 1 })
  local row <close> = array.reshape(b, { b.size })
  return elementwise.binary("multiply", column, row)
end

api.trace = { "a", options = { offset = { is.integer(), default = 0 } } }

function api.trace.run(wanted, a)
  local diagonal <close> = view.diagonal(a, wanted.offset)
  return reduce.whole("sum", diagonal)
end

local which_diagonal = { k = { is.integer(-1 << 40, 1 << 40), default = 0 } }

--- A matrix from its diagonal, or the diagonal of a matrix.
api.diag = { "a", options = which_diagonal }

function api.diag.run(wanted, a)
  local side = #a + math.abs(wanted.k)
  local matrix <close> = a.ndim == 1 and array.full({ side, side }, 0, a.dtype, a.device)
    or view.alias(a)
  local diagonal <close> = view.diagonal(matrix, wanted.k)
  if a.ndim > 1 then return array.copy(diagonal) end
  array.assign(diagonal, a)
  return view.alias(matrix)
end

for name, kept in pairs { tril = "le", triu = "ge" } do
  local function run(wanted, a)
    if a.ndim < 2 then failure.raise "a must be a matrix, or a stack of them" end
    local held <close> = scope.new()
    local rows = held:keep(array.count_up(a.shape[a.ndim - 1], wanted.k, 1, a.device))
    local columns = held:keep(array.count_up(a.shape[a.ndim], 0, 1, a.device))
    local mask = held:keep(elementwise.binary(kept, columns, held:keep(view.insert_axis(rows, 2))))
    return elementwise.where(mask, a, false)
  end
  api[name] = { "a", options = which_diagonal, run = run }
end

local functions = calls.publish(api)

--- Tables in the list take the type of the arrays beside them, as in arithmetic.
---@param arrays any
---@return accel.Array[]
local function read_list(arrays)
  if not is.plain_table(arrays) or #arrays == 0 then
    failure.raise("arrays must be a list of one or more arrays, got %s", text.show(arrays))
  end
  local pieces, names = table.move(arrays, 1, #arrays, 1, {}), {}
  for i = 1, #arrays do
    names[i] = ("arrays[%d]"):format(i)
    options.check(names[i], is.array_like, pieces[i])
  end
  operands.read(pieces, names, true)
  for i, piece in ipairs(pieces) do
    if not native.is_array(piece) then pieces[i] = array.from({ piece }, names[i]) end
  end
  return pieces
end

local join_options = { axis = { axes.one, default = 1 }, device = { is.device } }

---@type table<string, fun(pieces: accel.Array[], axis: integer): accel.Array>
local joins = {}

function joins.concatenate(pieces, axis) return join(pieces, axes.read(axis, pieces[1].ndim)) end

--- Along a new axis.
function joins.stack(pieces, axis)
  local held <close> = scope.new()
  local shape = pieces[1].shape
  axis = axes.read(axis, #shape + 1)
  for i, piece in ipairs(pieces) do
    if not axes.same(shape, piece.shape) then
      failure.raise(
        "arrays[%d] has shape %s, but arrays[1] has %s",
        i,
        text.shape(piece.shape),
        text.shape(shape)
      )
    end
    held:keep(view.insert_axis(piece, axis))
  end
  return join(held, axis)
end

for name, run in pairs(joins) do
  local definition =
    { run = function(wanted, pieces) return run(pieces, wanted.axis) end, takes_list = true }
  functions[name] = function(arrays, given)
    return calls.run(name, definition, read_list(arrays), options.read(join_options, given))
  end
end

local grid_options = { indexing = { is.one_of { "xy", "ij" }, default = "xy" } }

---@param x accel.ArrayLike
---@param y accel.ArrayLike
---@param given { indexing: "xy"|"ij"|nil }?
---@return accel.Array, accel.Array
function functions.meshgrid(x, y, given)
  local held <close> = scope.new()
  local x_axis = options.read(grid_options, given).indexing == "xy" and 2 or 1
  local lines =
    { [x_axis] = held:keep(array.from(x, "x")), [3 - x_axis] = held:keep(array.from(y, "y")) }
  local grids, shape = {}, { lines[1].size, lines[2].size }
  for axis, line in ipairs(lines) do
    local placed = held:keep(array.to(line, operands.home(lines)))
    local laid = held:keep(array.reshape(placed, axis == 1 and { line.size, 1 } or { line.size }))
    grids[axis] = array.copy(held:keep(view.broadcast(laid, shape)))
  end
  return grids[x_axis], grids[3 - x_axis]
end

return functions
