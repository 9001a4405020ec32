--- Quantiles and histograms.
local array = require "accel.array"
local axes = require "accel.array.axes"
local calls = require "accel.array.api.calls"
local elementwise = require "accel.array.elementwise"
local failure = require "accel.util.failure"
local is = require "accel.util.constraints"
local native = require "accel.native"
local options = require "accel.util.options"
local order = require "accel.array.order"
local ranges = require "accel.array.api.ranges"
local reduce = require "accel.array.reduce"
local scope = require "accel.array.scope"
local text = require "accel.util.text"
local view = require "accel.array.view"

local ops = native.ops

---@type table<string, accel.ArrayFunction>
local api = {}

--- A constraint that also takes a vector in the place of a list.
---@param constraint accel.Constraint
---@return accel.Constraint
local function or_vector(constraint)
  local function listed(value) return native.is_array(value) and array.totable(value) or value end
  return {
    expected = constraint.expected,
    accept = function(value) return constraint.accept(listed(value)) end,
    flaw = function(value) return constraint.flaw and constraint.flaw(listed(value)) end,
  }
end

local over_axes = { axis = { axes.one_or_more }, keepdims = { is.boolean } }
local methods = is.one_of { "linear", "lower", "higher", "nearest", "midpoint" }
local with_method = options.merge(over_axes, { method = { methods, default = "linear" } })

--- A list of fractions adds a first axis.
---@param wanted table
---@param a accel.Array
---@param q number|number[]
---@param whole number what q is out of
---@param skip_nan boolean
---@return number|accel.Array
local function quantiles(wanted, a, q, whole, skip_nan)
  order.check_ordered(a)
  local held <close> = scope.new()
  local chosen, fractions = axes.read_set(wanted.axis, a.ndim), {}
  for i, share in ipairs(type(q) == "table" and q or { q }) do
    fractions[i] = share / whole
  end
  local arrangement, first = axes.chosen_last(chosen)
  local moved =
    held:keep(array.ready(held:keep(view.permute(a, arrangement)), array.real_type(a.dtype)))
  local rows = held:keep(
    view.reshape(
      moved,
      { axes.span(moved.shape, 1, first - 1), axes.span(moved.shape, first, a.ndim) }
    )
  )
  local shares = held:keep(
    array.ready(held:keep(array.from(fractions, "q", "f64")), array.widest_real(a.device), a.device)
  )
  local values = held:keep(
    ops.quantiles(held:keep(order.sort(rows, 2)), shares, wanted.method or "linear", skip_nan)
  )
  local shape = axes.reduced(a.shape, chosen, wanted.keepdims)
  if type(q) == "table" then table.insert(shape, 1, #q) end
  return #shape == 0 and array.item(values) or view.reshape(values, shape)
end

for prefix, skip_nan in pairs { [""] = false, nan = true } do
  for name, whole in pairs { quantile = 1, percentile = 100 } do
    local share = is.such_that(
      "a number from 0 to " .. whole,
      function(value) return type(value) == "number" and value >= 0 and value <= whole end
    )
    api[prefix .. name] = {
      "a",
      "q",
      options = with_method,
      read = calls.array_then(or_vector(is.any_of(share, is.list_of(share)))),
      run = function(wanted, a, q) return quantiles(wanted, a, q, whole, skip_nan) end,
    }
  end
  api[prefix .. "median"] = {
    "a",
    options = over_axes,
    run = function(wanted, a) return quantiles(wanted, a, 1, 2, skip_nan) end,
  }
end

--- Even edges from the least to the greatest value, or over `range`. They are rounded as NumPy's
--- are, since that decides the bin of a value on an edge.
---@param x accel.Array
---@param bins integer
---@param range number[]?
---@return accel.Array
local function even_edges(x, bins, range)
  if range and (#range ~= 2 or range[1] > range[2]) then
    failure.raise "range must be {low, high}, with low <= high"
  end
  local low, high = table.unpack(range or { 0, 1 })
  local least = not range and #x > 0 and reduce.whole("min", x, true)
  if least and least == least then
    low, high = least, reduce.whole("max", x, true)
  end
  if math.max(high, -low, high + 0.0 - low) == math.huge then
    failure.raise(
      "the values run from %s to %s, which no bins span; give a finite range",
      text.show(low),
      text.show(high)
    )
  end
  if low == high then
    low, high = low - 0.5, high + 0.5
  end
  local edges <close> = ranges.spread(low, high, bins + 1, bins, range and "f64" or x.dtype, "cpu")
  return array.ready(edges, x.dtype)
end

---@param edges accel.Array on the host
---@param given boolean
---@return accel.Array widths
local function checked_widths(edges, given)
  if #edges < 2 then failure.raise "bins must hold at least two edges" end
  local lower <close> = view.slice(edges, { 1, -2 })
  local upper <close> = view.slice(edges, { 2 })
  local falls <close> = elementwise.binary(given and "lt" or "le", upper, lower)
  if reduce.whole("any", falls) then
    failure.raise(
      given and "bins must not decrease"
        or "the range is too narrow for that many bins in " .. edges.dtype
    )
  end
  return elementwise.binary("subtract", upper, lower)
end

api.histogram = {
  "a",
  options = {
    bins = {
      or_vector(is.any_of(is.integer(1, 1 << 40), is.list_of(is.number { infinite = true }))),
      default = 10,
    },
    range = { or_vector(is.list_of(is.number())) },
    weights = { is.array_like },
    density = { is.boolean },
  },
}

function api.histogram.run(wanted, a)
  order.check_ordered(a)
  local held <close> = scope.new()
  local weights = wanted.weights and held:keep(array.from(wanted.weights, "weights"))
  if weights and not axes.same(weights.shape, a.shape) then
    failure.raise(
      "weights has shape %s, but a has %s",
      text.shape(weights.shape),
      text.shape(a.shape)
    )
  end
  if weights then order.check_ordered(weights) end
  local has_edges = type(wanted.bins) == "table"
  local is_narrow = a.dtype == "f32" and not has_edges and (weights or a).dtype == "f32"
  local dtype = is_narrow and "f32" or array.widest_real(a.device)
  local function flat(values)
    return held:keep(view.reshape(held:keep(array.ready(values, dtype, a.device)), { a.size }))
  end
  local x = flat(a)
  local on_host = held:keep(
    has_edges and array.from(wanted.bins, "bins", dtype) or even_edges(x, wanted.bins, wanted.range)
  )
  local widths, edges = held:keep(checked_widths(on_host, has_edges)), array.to(on_host, a.device)
  local totals =
    native.empty(widths.shape, (weights or wanted.density) and dtype or "i64", a.device)
  ops.histogram(totals, x, edges, weights and flat(weights))
  if wanted.density then
    elementwise.binary("divide", totals, reduce.whole("sum", totals), totals)
    elementwise.binary("divide", totals, widths, totals)
  end
  return totals, edges
end

return calls.publish(api)
