--- Errors of predicted numbers, with one target or a column for each.
local algebra = require "accel.learn.algebra"
local arguments = require "accel.learn.metrics.arguments"
local array = require "accel.array"
local failure = require "accel.util.failure"
local is = require "accel.util.constraints"
local native = require "accel.native"
local options = require "accel.util.options"
local reduce = require "accel.array.reduce"
local text = require "accel.util.text"

---@type table<string, accel.Metric>
local metrics = {}

local actual, predicted = { "y_true", arguments.numbers }, { "y_pred", arguments.numbers }

---@param on accel.Workspace
---@param y_true accel.Array
---@param y_pred accel.Array
---@return accel.Array
local function residuals_of(on, y_true, y_pred)
  if y_true.shape[2] ~= y_pred.shape[2] then
    local count = text.count(y_true.shape[2], "column")
    failure.raise("y_true has %s, but y_pred has %d", count, y_pred.shape[2])
  end
  return on:subtract(y_true, y_pred)
end

---@param on accel.Workspace
---@param given any
---@param count integer
---@return accel.Array
local function target_weights(on, given, count)
  local list = on:keep(array.from(given, "multioutput"))
  if list.ndim ~= 1 or #list ~= count then
    local shape = text.shape(list.shape)
    failure.raise("multioutput has shape %s, but y_true has %s", shape, text.count(count, "column"))
  end
  local weights = on:ready(list)
  local bad, lowest, highest = native.ops.value_range(weights)
  if bad > 0 or lowest < 0 or highest == 0 then
    failure.raise "multioutput must hold finite numbers >= 0, and at least one above 0"
  end
  return weights
end

--- The targets' scores as `multioutput` asks for them.
---@param on accel.Workspace
---@param multioutput any
---@param scores accel.Array
---@param variances accel.Array?
---@return number|accel.Array
local function combine(on, multioutput, scores, variances)
  if multioutput == "raw_values" then return scores end
  local weights = multioutput == "variance_weighted" and variances
    or type(multioutput) ~= "string" and target_weights(on, multioutput, #scores)
  local mass = weights and reduce.whole("sum", weights) or 0
  if mass == 0 then return reduce.whole("mean", scores) end
  return reduce.whole("sum", on:multiply(scores, weights or 1)) / mass
end

---@param ... string more ways to combine the targets
---@return accel.Schema
local function shared_options(...)
  local ways = is.one_of { "raw_values", "uniform_average", ... }
  return {
    sample_weight = arguments.sample_weight,
    multioutput = { is.any_of(ways, is.array_like), default = "uniform_average" },
  }
end

--- Gives a value for each target.
---@alias accel.TargetLoss fun(on: accel.Workspace, gaps: accel.Array, y: accel.Array): accel.Array

---@param of_columns accel.TargetLoss
---@return accel.Metric
local function error_metric(of_columns)
  return {
    actual,
    predicted,
    options = shared_options(),
    run = function(on, wanted, y_true, y_pred)
      return combine(
        on,
        wanted.multioutput,
        of_columns(on, residuals_of(on, y_true, y_pred), y_true)
      )
    end,
  }
end

---@param on accel.Workspace
---@param values accel.Array
---@return accel.Array
local function mean_squares(on, values) return on:column_means(on:square(values)) end

--- Where exactly half of the weight lies on each side of a gap, the middle of that gap.
---@param on accel.Workspace
---@param residuals accel.Array
---@return accel.Array
local function median_sizes(on, residuals)
  local sizes, rows = on:abs(on:t(residuals)), #residuals
  local sorted, sources = on:sort(sizes)
  local low, high =
    on:slice(sorted, {}, (rows + 1) // 2), on:slice(sorted, {}, rows // 2 + 1)
  if on.weights then
    local masses = on:take(on.weights, on:reshape(sources, { sizes.size }))
    local so_far = on:cumsum(on:reshape(masses, sizes.shape))
    local shares = on:divide(so_far, on:slice(so_far, {}, { -1 }))
    local function first_past(share)
      return on:pick(sorted, on:add(on:along("count_nonzero", on:lt(shares, share), 2), 1))
    end
    local slack = 4 * algebra.EPSILON[on.dtype]
    low, high = first_past(0.5 - slack), first_past(0.5 + slack)
  end
  return on:add(on:multiply(low, 0.5), on:multiply(high, 0.5))
end

metrics.mean_squared_error = error_metric(mean_squares)
metrics.median_absolute_error = error_metric(median_sizes)

metrics.root_mean_squared_error = error_metric(
  function(on, residuals) return on:sqrt(mean_squares(on, residuals)) end
)

metrics.mean_absolute_error = error_metric(
  function(on, residuals) return on:column_means(on:abs(residuals)) end
)

metrics.mean_absolute_percentage_error = error_metric(function(on, residuals, y_true)
  local scales = on:maximum(on:abs(y_true), algebra.EPSILON.f64)
  return on:column_means(on:divide(on:abs(residuals), scales))
end)

metrics.max_error = {
  actual,
  predicted,
  run = function(on, _, y_true, y_pred)
    local residuals = residuals_of(on, y_true, y_pred)
    if residuals.shape[2] > 1 then
      failure.raise("y_true has %d columns, but must be a vector", residuals.shape[2])
    end
    return reduce.whole("max", on:abs(residuals))
  end,
}

--- Measured from the heaviest row first, so that a constant column has exactly none.
---@param on accel.Workspace
---@param values accel.Array
---@return accel.Array
local function variances_of(on, values)
  local heaviest = on.weights and reduce.whole("argmax", on.weights) or 1
  local offsets = on:subtract(values, on:slice(values, heaviest))
  return mean_squares(on, on:subtract(offsets, on:column_means(offsets)))
end

--- One less the share of each target's variance that is left.
---@param left_in fun(on: accel.Workspace, residuals: accel.Array): accel.Array
---@return accel.Metric
local function explained_metric(left_in)
  return {
    actual,
    predicted,
    options = options.merge(
      shared_options "variance_weighted",
      { force_finite = { is.boolean, default = true } }
    ),
    run = function(on, wanted, y_true, y_pred)
      local left, variances =
        left_in(on, residuals_of(on, y_true, y_pred)), variances_of(on, y_true)
      if #y_true < 2 and left_in == mean_squares then
        on:warn "the score is NaN, since it needs at least two samples"
        return combine(on, wanted.multioutput, on:full(left.shape, 0 / 0))
      end
      local scores = on:subtract(1, on:divide(left, variances))
      if wanted.force_finite then scores = on:where(left, on:where(variances, scores, 0), 1) end
      return combine(on, wanted.multioutput, scores, variances)
    end,
  }
end

metrics.r2_score = explained_metric(mean_squares)
metrics.explained_variance_score = explained_metric(variances_of)

return metrics
