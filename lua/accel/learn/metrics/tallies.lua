--- For each class, the weight that is truly in it, predicted in it, and both; and the precision,
--- recall and F-score that follow from those.
local arguments = require "accel.learn.metrics.arguments"
local failure = require "accel.util.failure"
local is = require "accel.util.constraints"
local labels = require "accel.learn.labels"
local native = require "accel.native"
local reduce = require "accel.array.reduce"
local selection = require "accel.array.select"
local text = require "accel.util.text"

local tallies = {}

--- The three are real vectors.
---@class accel.Tallies
---@field hits accel.Array
---@field predicted accel.Array
---@field actual accel.Array
---@field classes accel.Classes?

--- Whether both are matrices of marks. If only one is, or their widths differ, that is an error.
---@param y_true any
---@param y_pred any
---@return boolean
function tallies.is_multilabel(y_true, y_pred)
  local widths = {}
  for i, y in ipairs { y_true, y_pred } do
    widths[i] = native.is_array(y) and y.shape[2] or 1
  end
  if widths[1] ~= widths[2] then
    failure.raise("y_true has %s, but y_pred has %d", text.count(widths[1], "column"), widths[2])
  end
  return widths[1] > 1
end

---@param on accel.Workspace
---@param y_true accel.Labels
---@param y_pred accel.Labels
---@return accel.Tallies
function tallies.of_labels(on, y_true, y_pred)
  local classes, actual, predicted = on:encode({ y_true, y_pred }, arguments.NOT_CLASSES)
  local function total(codes) return on:ready(on:totals(codes, #classes, on.weights)) end
  return {
    hits = total(on:where(on:eq(actual, predicted), actual, 0)),
    predicted = total(predicted),
    actual = total(actual),
    classes = classes,
  }
end

--- Of each label of two matrices of marks, or with `by_sample` of each row.
---@param on accel.Workspace
---@param y_true accel.Array
---@param y_pred accel.Array
---@param given any the `labels` option, which names columns
---@param by_sample boolean?
---@return accel.Tallies
function tallies.of_marks(on, y_true, y_pred, given, by_sample)
  local width = y_true.shape[2]
  local picks = given and on:keep(selection.read(given, "labels")) or on:count_up(width)
  local columns = on:keep(selection.checked(picks, width, on.device, "labels", 2))
  if #columns == 0 then failure.raise "labels is empty" end
  local function total(marks)
    if by_sample then return on:ready(on:along("sum", on:take(marks, columns, 2), 2)) end
    return on:ready(on:take(on:along("sum", on:weighted(marks), 1), columns))
  end
  return {
    hits = total(on:bitwise_and(y_true, y_pred)),
    predicted = total(y_pred),
    actual = total(y_true),
    classes = columns,
  }
end

---@param counted accel.Tallies
---@param change fun(totals: accel.Array): accel.Array
---@return accel.Tallies
local function map(counted, change)
  return {
    hits = change(counted.hits),
    predicted = change(counted.predicted),
    actual = change(counted.actual),
  }
end

--- Those of some classes, by code. Code 0 is a class that never occurs.
---@param on accel.Workspace
---@param counted accel.Tallies
---@param codes accel.Array
---@return accel.Tallies
function tallies.only(on, counted, codes)
  return map(counted, function(totals) return on:take(totals, codes) end)
end

--- Those of the `labels` option, or of every class; and whether any class was left out.
---@param on accel.Workspace
---@param y_true any
---@param y_pred any
---@param given any
---@return accel.Tallies, boolean
function tallies.chosen(on, y_true, y_pred, given)
  if tallies.is_multilabel(y_true, y_pred) then
    return tallies.of_marks(on, y_true, y_pred, given), true
  end
  local counted = tallies.of_labels(on, y_true, y_pred)
  if not given then return counted, false end
  local chosen = arguments.chosen_labels(on, given)
  local codes = on:keep(labels.find(chosen, counted.classes, on.device, "y_true"))
  local picked = tallies.only(on, counted, codes)
  picked.classes = labels.list(chosen)
  return picked, not reduce.whole("all", on:totals(codes, #counted.classes))
end

tallies.zero_division = {
  is.such_that(
    '"warn", 0, 1 or NaN',
    function(value) return value == "warn" or value == 0 or value == 1 or value ~= value end
  ),
  default = "warn",
}

local WHEN_UNDEFINED = {
  precision = "nothing is predicted",
  recall = "nothing is true",
  ["f-score"] = "nothing is true or predicted",
}

--- One of the three scores for each class.
---@param on accel.Workspace
---@param counted accel.Tallies
---@param score "precision"|"recall"|"f-score"
---@param wanted { beta: number?, zero_division: any, warn_for: string[]? }
---@return accel.Array
function tallies.scores(on, counted, score, wanted)
  -- The F-score's divisor is a mix of the other two, which cannot overflow as beta^2 could.
  local share = score == "precision" and 1
    or score == "recall" and 0
    or 1 / (1 + (wanted.beta or 1) ^ 2)
  local divisors =
    on:add(on:multiply(counted.predicted, share), on:multiply(counted.actual, 1 - share))
  local undefined, warns = on:eq(divisors, 0), wanted.zero_division == "warn"
  for _, name in ipairs(warns and (wanted.warn_for or { score }) or {}) do
    if name == score and reduce.whole("any", undefined) then
      on:warn(
        "%s is taken as 0 where %s; set zero_division to choose",
        score,
        WHEN_UNDEFINED[score]
      )
    end
  end
  return on:where(undefined, warns and 0 or wanted.zero_division, on:divide(counted.hits, divisors))
end

--- One number for all the classes. NaN scores are left out, and weights that are all 0 are ignored.
---@param on accel.Workspace
---@param counted accel.Tallies
---@param score "precision"|"recall"|"f-score"
---@param average string
---@param wanted table as for `scores`
---@return number
function tallies.average(on, counted, score, average, wanted)
  if average == "micro" then
    counted = map(counted, function(totals) return on:along("sum", totals, 1) end)
  end
  local scores = tallies.scores(on, counted, score, wanted)
  local weights = average == "weighted" and counted.actual or average == "samples" and on.weights
  local mass = weights and reduce.whole("sum", on:where(on:isnan(scores), 0, weights)) or 0
  if mass == 0 then return reduce.whole("mean", scores, true) end
  return reduce.whole("sum", on:multiply(scores, weights or 1), true) / mass
end

return tallies
