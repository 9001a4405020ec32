--- Precision, recall and the F-scores.
local arguments = require "accel.learn.metrics.arguments"
local failure = require "accel.util.failure"
local is = require "accel.util.constraints"
local none = require "accel.util.none"
local options = require "accel.util.options"
local tallies = require "accel.learn.metrics.tallies"

---@type table<string, accel.Metric>
local metrics = {}

local SCORES = { "precision", "recall", "f-score" }

local averages = is.any_of(is.one_of { "binary", "micro", "macro", "weighted", "samples" }, is.none)
local beta = is.number { at_least = 0, infinite = true }
local shared = {
  labels = arguments.label_list,
  pos_label = { is.any_of(arguments.label, is.none), default = 1 },
  average = { averages, default = "binary" },
  sample_weight = arguments.sample_weight,
  zero_division = tallies.zero_division,
}

--- The tallies that `average` is over.
---@param on accel.Workspace
---@param wanted table
---@param y_true any
---@param y_pred any
---@return accel.Tallies
local function count(on, wanted, y_true, y_pred)
  local is_multilabel = tallies.is_multilabel(y_true, y_pred)
  if wanted.average == "binary" then
    local counted = not is_multilabel and tallies.of_labels(on, y_true, y_pred)
    if not counted or #counted.classes > 2 then
      failure.raise(
        'average is "binary", but there are %s; choose "micro", "macro", "weighted" or accel.none',
        counted and #counted.classes .. " classes" or "several labels for each sample"
      )
    end
    if wanted.pos_label == none then
      failure.raise 'average is "binary", which needs a pos_label'
    end
    ---@cast counted accel.Tallies
    local code = arguments.positive_code(counted.classes, wanted.pos_label)
    return tallies.only(on, counted, on:ready({ code }, "i64"))
  end
  if wanted.pos_label ~= 1 and wanted.pos_label ~= none then
    on:warn 'pos_label counts only when average is "binary"; use labels to score one class'
  end
  if wanted.average ~= "samples" then return (tallies.chosen(on, y_true, y_pred, wanted.labels)) end
  if not is_multilabel then
    failure.raise 'average is "samples", which needs matrices with a column for each label'
  end
  return tallies.of_marks(on, y_true, y_pred, wanted.labels, true)
end

---@param on accel.Workspace
---@param wanted table
---@param counted accel.Tallies
---@param score "precision"|"recall"|"f-score"
---@return number|accel.Array
local function result(on, wanted, counted, score)
  if wanted.average == none then return tallies.scores(on, counted, score, wanted) end
  return tallies.average(on, counted, score, wanted.average, wanted)
end

---@param score "precision"|"recall"|"f-score"
---@param needs_beta boolean?
---@return accel.Metric
local function one_score(score, needs_beta)
  return {
    { "y_true", arguments.targets },
    { "y_pred", arguments.targets },
    options = needs_beta and options.merge(shared, { beta = { beta } }) or shared,
    run = function(on, wanted, y_true, y_pred)
      if needs_beta then options.check("beta", beta, wanted.beta) end
      return result(on, wanted, count(on, wanted, y_true, y_pred), score)
    end,
  }
end

metrics.precision_score = one_score "precision"
metrics.recall_score = one_score "recall"
metrics.f1_score = one_score "f-score"
metrics.fbeta_score = one_score("f-score", true)

metrics.precision_recall_fscore_support = {
  { "y_true", arguments.targets },
  { "y_pred", arguments.targets },
  options = options.merge(shared, {
    average = { averages, default = none },
    beta = { beta, default = 1 },
    warn_for = { is.list_of(is.one_of(SCORES)) },
  }),
  run = function(on, wanted, y_true, y_pred)
    local counted, results = count(on, wanted, y_true, y_pred), {}
    for i, score in ipairs(SCORES) do
      results[i] = result(on, wanted, counted, score)
    end
    local support = on:ready(counted.actual, on.weights and on.dtype or "i64")
    return results[1], results[2], results[3], wanted.average == none and support or none
  end,
}

return metrics
