--- The public functions that sort, or search what is sorted.
local array = require "accel.array"
local axes = require "accel.array.axes"
local calls = require "accel.array.api.calls"
local elementwise = require "accel.array.elementwise"
local failure = require "accel.util.failure"
local is = require "accel.util.constraints"
local native = require "accel.native"
local operands = require "accel.array.operands"
local order = require "accel.array.order"
local reduce = require "accel.array.reduce"
local scope = require "accel.array.scope"
local selection = require "accel.array.select"
local text = require "accel.util.text"
local view = require "accel.array.view"

---@type table<string, accel.ArrayFunction>
local api = {}

local last_axis, flag = { axes.one, default = -1 }, { is.boolean }

for _, name in ipairs { "sort", "argsort" } do
  api[name] = {
    "a",
    options = { axis = last_axis, descending = flag },
    run = function(wanted, a)
      return order[name](a, axes.read(wanted.axis, a.ndim), wanted.descending)
    end,
  }
end

api.topk = {
  "a",
  "k",
  options = { axis = last_axis, largest = { is.boolean, default = true } },
  read = calls.array_then(is.integer(0)),
  run = function(wanted, a, k)
    local axis = axes.read(wanted.axis, a.ndim)
    if k > a.shape[axis] then
      failure.raise("k is %d, but axis %d has length %d", k, axis, a.shape[axis])
    end
    return order.rank(
      a,
      axis,
      { values = true, indices = true, descending = wanted.largest, k = k }
    )
  end,
}

--- The lengths of the runs that begin at `starts`, in a vector of n.
---@param starts accel.Array
---@param n integer
---@return accel.Array
local function run_lengths(starts, n)
  local ends = array.full(starts.shape, n + 1, "i64", starts.device)
  if #starts > 1 then
    local all_but_last <close> = view.slice(ends, { 1, -2 })
    local next_starts <close> = view.slice(starts, { 2 })
    array.assign(all_but_last, next_starts)
  end
  return elementwise.binary("subtract", ends, starts, ends)
end

api.unique = { "a", options = { return_index = flag, return_inverse = flag, return_counts = flag } }

function api.unique.run(wanted, a)
  local held <close> = scope.new()
  local flat = held:keep(array.reshape(a, { a.size }))
  local sorted <close>, sources =
    order.rank(flat, 1, { values = true, indices = wanted.return_index or wanted.return_inverse })
  local _ <close> = sources
  local firsts = held:keep(order.first_of_each(sorted))
  local starts = held:keep(selection.true_positions(firsts))
  local results = { array.take(sorted, starts) }
  if wanted.return_index then table.insert(results, array.take(sources, starts)) end
  if wanted.return_inverse then
    local inverse = held:keep(native.empty(flat.shape, "i64", a.device))
    selection.put(inverse, sources, held:keep(reduce.running("sum", firsts, 1)), 1)
    table.insert(results, view.reshape(inverse, a.shape))
  end
  if wanted.return_counts then table.insert(results, run_lengths(starts, a.size)) end
  return table.unpack(results)
end

api.searchsorted = {
  "a",
  "values",
  options = { side = { is.one_of { "left", "right" }, default = "left" } },
  read = operands.read,
}

function api.searchsorted.run(wanted, a, values)
  if not native.is_array(a) or a.ndim ~= 1 then
    failure.raise(
      "a must be a vector, got %s",
      native.is_array(a) and "shape " .. text.shape(a.shape) or text.show(a)
    )
  end
  local held <close> = scope.new()
  local dtype, is_scalar = operands.common_type { a, values }, not native.is_array(values)
  if is_scalar and math.type(values) == "integer" and not array.is_real(dtype) then
    dtype = "i64"
  end
  if math.type(values) == "float" then dtype = array.widest_real(a.device) end
  local sought = is_scalar and held:keep(array.full({ 1 }, values, dtype, a.device)) or values
  local flat = held:keep(view.reshape(held:keep(array.ready(sought, dtype)), { sought.size }))
  order.check_ordered(flat)
  local positions = held:keep(
    native.ops.search_sorted(held:keep(array.ready(a, dtype)), flat, wanted.side == "right")
  )
  return is_scalar and array.item(positions) or view.reshape(positions, sought.shape)
end

return calls.publish(api)
