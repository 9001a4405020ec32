--- Scores a fitted model on some samples, by one of scikit-learn's names or a user's function. A
--- higher score is always better, so losses are negated.
local array = require "accel.array"
local failure = require "accel.util.failure"
local foreign = require "accel.learn.composition.foreign"
local is = require "accel.util.constraints"
local labels = require "accel.learn.labels"
local members = require "accel.learn.composition.members"
local none = require "accel.util.none"
local running = require "accel.learn.composition.running"
local sites = require "accel.learn.sites"
local text = require "accel.util.text"
local workspace = require "accel.learn.workspace"

local scorers = {}

---@class accel.Scorer
---@field metric string
---@field methods string[] the model's first that it has gives what is scored
---@field options table?
---@field is_negated boolean?

---@type table<string, accel.Scorer>
local named = {}

local PREDICT <const>, PROBABILITIES <const> = { "predict" }, { "predict_proba" }
local RANKS <const> = { "decision_function", "predict_proba" }

for name in ("accuracy balanced_accuracy explained_variance f1 precision r2 recall"):gmatch "%S+" do
  named[name] = { metric = name .. "_score", methods = PREDICT }
end
for name in
  ([[adjusted_mutual_info_score adjusted_rand_score completeness_score homogeneity_score
  matthews_corrcoef mutual_info_score normalized_mutual_info_score rand_score v_measure_score]]):gmatch "%S+"
do
  named[name] = { metric = name, methods = PREDICT }
end
for name in
  ([[max_error mean_absolute_error mean_absolute_percentage_error mean_squared_error
  median_absolute_error root_mean_squared_error]]):gmatch "%S+"
do
  named["neg_" .. name] = { metric = name, methods = PREDICT, is_negated = true }
end
for _, name in ipairs { "f1", "precision", "recall" } do
  for _, average in ipairs { "macro", "micro", "samples", "weighted" } do
    named[name .. "_" .. average] =
      { metric = name .. "_score", methods = PREDICT, options = { average = average } }
  end
end
for _, scheme in ipairs { "ovo", "ovr" } do
  for suffix, average in pairs { [""] = "macro", _weighted = "weighted" } do
    local options = { multi_class = scheme, average = average }
    named["roc_auc_" .. scheme .. suffix] =
      { metric = "roc_auc_score", methods = PROBABILITIES, options = options }
  end
end
named.roc_auc = { metric = "roc_auc_score", methods = RANKS }
named.average_precision = { metric = "average_precision_score", methods = RANKS }
named.neg_log_loss = { metric = "log_loss", methods = PROBABILITIES, is_negated = true }
named.neg_brier_score = { metric = "brier_score_loss", methods = PROBABILITIES, is_negated = true }

--- For one scorer. accel.none is the model's own `score`.
scorers.constraint = is.any_of({
  expected = 'the name of a score, such as "accuracy" or "r2"',
  accept = function(value) return named[value] and value end,
  flaw = function(value)
    if type(value) ~= "string" then return nil end
    local stem = value:gsub("_score$", "")
    local meant = named["neg_" .. value] and { "neg_" .. value } or named[stem] and { stem }
    local hint = meant and ("; did you mean %q?"):format(meant[1])
    return text.show(value) .. (hint or text.suggestion(value, text.sorted_keys(named)))
  end,
}, is.callable, is.none)

--- The method whose results a scorer needs. It is an error if the model has none that will do.
---@param scoring any
---@param model table
---@return string?
function scorers.method_for(scoring, model)
  if type(scoring) == "function" then
    for name, metric in pairs(package.loaded["accel.learn.metrics"] or {}) do
      if metric == scoring then
        failure.raise(
          "scoring is the metric %s; pass a score's name, or a function(model, X, y)",
          name
        )
      end
    end
    return nil
  end
  local methods = scoring == none and { "score" } or named[scoring].methods
  for _, method in ipairs(methods) do
    if members.has(model, method) then return method end
  end
  if scoring == none then failure.raise "the estimator has no score, so scoring must be given" end
  failure.raise(
    "scoring %q needs %s, which the estimator lacks",
    scoring,
    text.alternatives(methods)
  )
end

--- Of two classes, an area under a curve takes the scores of one: the later, or else that named 1.
---@param on accel.Workspace
---@param metric string
---@param scores accel.Array
---@param classes any
---@return accel.Array
local function of_positive_class(on, metric, scores, classes)
  local first = classes and #classes == 2 and labels.list(classes)[1]
  local is_first = metric == "average_precision_score" and first == 1
  if scores.ndim == 1 then return is_first and on:subtract(0, scores) or scores end
  return scores.shape[2] == 2 and on:slice(scores, {}, is_first and 1 or 2) or scores
end

---@param scoring string
---@param model table
---@param X accel.Table
---@param y accel.Target?
---@param site accel.Site
---@param weights accel.Array?
---@return number
local function by_name(scoring, model, X, y, site, weights)
  if not y then failure.raise("y is missing, and scoring %q needs it", scoring) end
  local on <close> = workspace.new(site.device, X.dtype)
  local scorer, method = named[scoring], scorers.method_for(scoring, model) --[[@as string]]
  local found = running.call(model, method, X, sites.with(site, { keeps_codes = true }))
  if members.definition(members.innermost(model)) then on:keep(found) end
  local options = { sample_weight = weights, device = site.device }
  for name, value in pairs(scorer.options or {}) do
    options[name] = value
  end
  if scorer.is_negated and scorer.methods == PROBABILITIES then
    options.labels = model.classes_ -- of which these samples may lack some
  elseif scorer.methods ~= PREDICT then
    found = of_positive_class(on, scorer.metric, on:keep(array.from(found, method)), model.classes_)
  end
  local metric = require("accel.learn.metrics.catalog").direct[scorer.metric]
  local score = members.within("scoring", scoring, metric, y, found, options)
  return scorer.is_negated and -score or score
end

--- A user's function gets the weights only as a fourth argument, which it may ignore.
---@param scoring any that the constraint has accepted
---@param model table
---@param X accel.Table
---@param y accel.Target?
---@param site accel.Site
---@param weights any
---@return number
function scorers.score(scoring, model, X, y, site, weights)
  if type(scoring) == "string" then return by_name(scoring, model, X, y, site, weights) end
  local given = { sample_weight = weights }
  local score
  if scoring == none then
    score = running.call(model, "score", X, site, given, y)
  else
    score = foreign.run(
      scoring,
      model,
      foreign.samples(X, site),
      foreign.target(y, site),
      foreign.options(given, site)
    )
  end
  if type(score) ~= "number" then
    failure.raise(
      "%s must return a number, got %s",
      scoring == none and "score" or "scoring",
      text.show(score)
    )
  end
  return score + 0.0
end

return scorers
