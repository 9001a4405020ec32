--- The confusion matrix, and the scores that sum up all of it.
local arguments = require "accel.learn.metrics.arguments"
local failure = require "accel.util.failure"
local is = require "accel.util.constraints"
local labels = require "accel.learn.labels"
local options = require "accel.util.options"
local reduce = require "accel.array.reduce"
local tallies = require "accel.learn.metrics.tallies"

---@type table<string, accel.Metric>
local metrics = {}

local y_true_labels, y_pred_labels = { "y_true", arguments.labels }, { "y_pred", arguments.labels }
local weighted = { sample_weight = arguments.sample_weight }

metrics.accuracy_score = {
  { "y_true", arguments.targets },
  { "y_pred", arguments.targets },
  options = options.merge(weighted, { normalize = { is.boolean, default = true } }),
  run = function(on, wanted, y_true, y_pred)
    local right
    if tallies.is_multilabel(y_true, y_pred) then
      right = on:along("all", on:eq(y_true, y_pred), 2)
    else
      right = on:eq(select(2, on:encode({ y_true, y_pred }, arguments.NOT_CLASSES)))
    end
    return wanted.normalize and on:mean(right) or reduce.whole("sum", on:weighted(right))
  end,
}

metrics.balanced_accuracy_score = {
  y_true_labels,
  y_pred_labels,
  options = options.merge(weighted, { adjusted = { is.boolean, default = false } }),
  run = function(on, wanted, y_true, y_pred)
    local counted = tallies.of_labels(on, y_true, y_pred)
    local present = reduce.whole("count_nonzero", counted.actual)
    if present < #counted.actual then on:warn "y_pred has classes that y_true lacks" end
    local score = reduce.whole("mean", on:divide(counted.hits, counted.actual), true)
    return wanted.adjusted and (score - 1 / present) / (1 - 1 / present) or score
  end,
}

--- The chance that two samples are of different classes, given the share of each class.
--- Written so that it is exactly 0 for one class, whatever the weights.
---@param on accel.Workspace
---@param totals accel.Array
---@return number
local function spread(on, totals)
  return reduce.whole("sum", on:multiply(totals, on:subtract(on:along("sum", totals, 1), totals)))
end

metrics.matthews_corrcoef = {
  y_true_labels,
  y_pred_labels,
  options = weighted,
  run = function(on, _, y_true, y_pred)
    local counted = tallies.of_labels(on, y_true, y_pred)
    local mass = on:along("sum", counted.actual, 1)
    local actual, predicted = on:divide(counted.actual, mass), on:divide(counted.predicted, mass)
    local scale = math.sqrt(spread(on, actual) * spread(on, predicted))
    if scale == 0 then return 0.0 end
    local beyond_chance = on:subtract(on:divide(counted.hits, mass), on:multiply(actual, predicted))
    return math.max(-1.0, math.min(reduce.whole("sum", beyond_chance) / scale, 1.0))
  end,
}

--- A row for each true class. Samples with a label that is not in `given` are left out.
---@param on accel.Workspace
---@param y_true accel.Labels
---@param y_pred accel.Labels
---@param given any the `labels` option
---@return accel.Array
local function confusion(on, y_true, y_pred, given)
  local classes, rows, columns = on:encode({ y_true, y_pred }, arguments.NOT_CLASSES)
  local count = #classes
  if given then
    local chosen = arguments.distinct_labels(on, given)
    local found <close> = labels.read(classes, y_true.name)
    local places = on:keep(labels.find(found, chosen, on.device, "labels"))
    rows, columns, count = on:take(places, rows), on:take(places, columns), #chosen.values
    if not reduce.whole("any", rows) then failure.raise("none of labels is in %s", y_true.name) end
  end
  local cells = on:add(on:multiply(on:subtract(rows, 1), count), columns)
  if given then cells = on:where(on:minimum(rows, columns), cells, 0) end
  return on:reshape(on:totals(cells, count * count, on.weights), { count, count })
end

metrics.confusion_matrix = {
  y_true_labels,
  y_pred_labels,
  options = options.merge(weighted, {
    labels = arguments.label_list,
    normalize = { is.one_of { "true", "pred", "all" } },
  }),
  run = function(on, wanted, y_true, y_pred)
    local matrix = confusion(on, y_true, y_pred, wanted.labels)
    if #matrix == 1 and not wanted.labels then
      on:warn "there is only one class; name the others with the option labels"
    end
    if not wanted.normalize then
      return wanted.whole_weights and on:ready(matrix, "i64") or matrix
    end
    matrix = on:ready(matrix)
    local totals = wanted.normalize == "true" and on:column(on:along("sum", matrix, 2))
      or on:along("sum", matrix, 1)
    if wanted.normalize == "all" then totals = on:along("sum", totals, 1) end
    return on:where(totals, on:divide(matrix, totals), 0)
  end,
}

local kappa_or_nan = is.such_that(
  "a number from -1 to 1, or NaN",
  function(value) return type(value) == "number" and (value ~= value or math.abs(value) <= 1) end
)

metrics.cohen_kappa_score = {
  { "y1", arguments.labels },
  { "y2", arguments.labels },
  options = options.merge(weighted, {
    labels = arguments.label_list,
    weights = { is.one_of { "linear", "quadratic" } },
    replace_undefined_by = { kappa_or_nan, default = 0 / 0 },
  }),
  run = function(on, wanted, y1, y2)
    local matrix = on:ready(confusion(on, y1, y2, wanted.labels))
    local places = on:ready(on:count_up(#matrix))
    local gaps = on:abs(on:subtract(on:column(places), places))
    local costs = wanted.weights == "quadratic" and on:square(gaps) or wanted.weights and gaps
    costs = costs or on:sign(gaps)
    local by_chance = on:multiply(on:column(on:along("sum", matrix, 2)), on:along("sum", matrix, 1))
    local expected = reduce.whole("sum", on:multiply(costs, by_chance))
    if expected == 0 then
      on:warn "kappa is undefined with fewer than two classes, so it is replace_undefined_by"
      return wanted.replace_undefined_by
    end
    local observed = reduce.whole("sum", on:multiply(costs, matrix))
    return 1 - observed * reduce.whole("sum", matrix) / expected
  end,
}

return metrics
