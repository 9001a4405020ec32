--- What classifiers share, and what regressors do: their methods, and the weights of classes.
local array = require "accel.array"
local estimator = require "accel.learn.estimator"
local failure = require "accel.util.failure"
local is = require "accel.util.constraints"
local labels = require "accel.learn.labels"
local none = require "accel.util.none"
local reduce = require "accel.array.reduce"
local summaries = require "accel.learn.tall.summaries"
local tall = require "accel.learn.tall"
local text = require "accel.util.text"
local view = require "accel.array.view"
local workspace = require "accel.learn.workspace"

local predictors = {}

---@alias accel.Predict fun(model: table, X: accel.Array): accel.Array

local weighted = { sample_weight = estimator.sample_weight }

---@param name string
---@return function
local function metric(name) return require("accel.learn.metrics.catalog").direct[name] end

---@param y accel.Array
---@param predicted accel.Array
function predictors.check_sizes(y, predicted)
  if predicted.size == y.size then return end
  local given, made = text.shape(y.shape), text.shape(predicted.shape)
  failure.raise("y has shape %s, but the model predicts %s", given, made)
end

--- `predict`, and `score` as the share of the variance that is explained.
---@param predict accel.Predict
---@return table<string, accel.EstimatorMethod>
function predictors.regressor_methods(predict)
  local function score(model, X, context)
    local predicted <close> = predict(model, X)
    predictors.check_sizes(context.y, predicted)
    return metric "r2_score"(context.y, predicted, { sample_weight = context.weights })
  end
  return {
    predict = { run = predict },
    score = { takes_target = true, options = weighted, run = score },
  }
end

--- The weighted share of the rows whose targets are all right.
---@param on accel.Workspace
---@param codes accel.Array
---@param predicted accel.Array
---@return number
function predictors.share_right(on, codes, predicted)
  local shape = { #codes, codes.size // #codes }
  local right = on:along("all", on:eq(on:reshape(codes, shape), on:reshape(predicted, shape)), 2)
  return on:mean(on:ready(right))
end

--- `predict`, and `score` as the accuracy.
---@param classify accel.Predict gives each row's place in `classes_`, as i64
---@return table<string, accel.EstimatorMethod>
function predictors.classifier_methods(classify)
  local function score(model, X, context)
    local codes <close> = classify(model, X)
    predictors.check_sizes(context.y, codes)
    if codes.ndim == 1 then
      return metric "accuracy_score"(context.y, codes, { sample_weight = context.weights })
    end
    local on <close> = workspace.new(codes.device, model._dtype)
    on.weights = context.weights
    return predictors.share_right(on, context.y, codes)
  end
  return {
    predict = { gives_classes = true, run = classify },
    score = { takes_target = true, options = weighted, run = score },
  }
end

--- Classifies each row by the greatest of its probabilities.
---@param probabilities accel.Predict
---@return accel.Predict
function predictors.likeliest(probabilities)
  return function(model, X)
    local shares <close> = probabilities(model, X)
    return reduce.along("argmax", shares, 2)
  end
end

--- Votes as shares of each row's total. For a row with none, all classes are alike.
---@param m accel.Algebra
---@param votes accel.Array rows x classes
---@return accel.Array
function predictors.shares(m, votes)
  local counted = m:where(m:map("eq", m:column(m:along("sum", votes, 2)), 0), 1, votes)
  return view.alias(m:map("divide", counted, m:column(m:along("sum", counted, 2))))
end

--- Refuses a fit that has nothing to tell apart.
---@param context accel.FitContext
function predictors.need_two_classes(context)
  if #context.classes > 1 then return end
  local only = text.show(labels.list(context.classes)[1])
  failure.raise("y has only the class %s, but at least two are needed", only)
end

local weight = is.number { at_least = 0 }

local weights_by_label = {
  expected = "a table that gives labels finite weights >= 0",
  accept = function(value)
    if not is.plain_table(value) then return nil end
    local copy = {}
    for label, own in pairs(value) do
      local kind = type(label)
      copy[label] = (kind == "number" or kind == "string" or kind == "boolean")
        and weight.accept(own)
      if not copy[label] then return nil end
    end
    return copy
  end,
}

--- The parameter.
predictors.class_weight =
  { is.any_of(is.one_of { "balanced" }, weights_by_label, is.none), default = none }

--- Gives every class the same total.
---@param totals number[]
---@return number[]
local function balance(totals)
  local whole, weights = 0, {}
  for _, total in ipairs(totals) do
    whole = whole + total
  end
  for class, total in ipairs(totals) do
    weights[class] = total > 0 and whole / (#totals * total) or 0
  end
  return weights
end

--- As in scikit-learn, a label that y lacks is a mistake only if some class is left without a weight:
--- a fold may well lack a class.
---@param given table<any, number>
---@param classes any[]
---@return number[]
local function look_up(given, classes)
  local weights, is_class, is_complete = {}, {}, true
  for class, label in ipairs(classes) do
    weights[class], is_class[label] = given[label] or 1, true
    is_complete = is_complete and given[label] ~= nil
  end
  for label in pairs(is_complete and {} or given) do
    if not is_class[label] then
      failure.raise("class_weight names %s, which is not a class of y", text.show(label))
    end
  end
  return weights
end

--- How many rows each class has, or else their total weight.
---@param m accel.Algebra
---@param context accel.FitContext
---@param weights accel.MaybeTall?
---@return accel.Array
function predictors.class_totals(m, context, weights)
  local function count(own, codes, some) return own:keep(labels.totals(codes, #context.classes, some)) end
  return tall.sum(m, count, context.y, weights)
end

---@param m accel.Algebra
---@param values accel.MaybeTall
---@return number
local function largest_of(m, values)
  return summaries.of_all(
    m,
    function(_, some) return { reduce.whole("max", some) } end,
    function(_, earlier, later) return { math.max(earlier[1], later[1]) } end,
    values
  )[1]
end

--- Each row's weight times its class's, or nil if all are 1; and each class's.
---@param m accel.Algebra
---@param class_weight any the parameter
---@param X accel.MaybeTall
---@param context accel.FitContext
---@param by_weight boolean? "balanced" evens out the classes' weights, and not their counts
---@return accel.Array?, number[]
function predictors.weigh(m, class_weight, X, context, by_weight)
  local classes, codes = labels.list(context.classes), context.y
  if class_weight == none then return context.weights, look_up({}, classes) end
  local of_classes = class_weight ~= "balanced" and look_up(class_weight, classes)
    or balance(array.totable(predictors.class_totals(m, context, by_weight and context.weights or nil)))
  local by_class = m:like(m:keep(array.from(of_classes, "class_weight")), X)
  local of_rows = tall.map(m, function(own, some_codes, weights)
    local found = own:keep(array.take(by_class, some_codes))
    return weights and own:map("multiply", found, weights) or found
  end, codes, context.weights)
  local largest = largest_of(m, of_rows)
  if largest == 0 then failure.raise "class_weight leaves every row with a weight of 0" end
  if largest == math.huge then failure.raise("class_weight is too large for %s", X.dtype) end
  return of_rows, of_classes
end

return predictors
