--- Arsenal: many small classifiers of this family, which vote by their leave-one-out accuracy.
local algebra = require "accel.learn.algebra"
local array = require "accel.array"
local elementwise = require "accel.array.elementwise"
local estimator = require "accel.learn.estimator"
local failure = require "accel.util.failure"
local generator = require "accel.random.generator"
local is = require "accel.util.constraints"
local learners = require "accel.series.rocket.learners"
local members = require "accel.learn.composition.members"
local multirocket = require "accel.series.rocket.multirocket"
local native = require "accel.native"
local nesting = require "accel.series.rocket.nesting"
local options = require "accel.util.options"
local out_of_bag = require "accel.series.rocket.out_of_bag"
local predictors = require "accel.learn.predictors"
local progress = require "accel.progress"
local ridge_cv = require "accel.learn.linear.ridge_cv"
local series_estimator = require "accel.series.estimator"
local transformer = require "accel.series.rocket.transformer"

local CLASSES <const> = {
  rocket = "RocketClassifier",
  minirocket = "MiniRocketClassifier",
  multirocket = "MultiRocketClassifier",
}

---@param parameters table
---@param seed integer?
---@return table
local function new_member(parameters, seed)
  local kind = parameters.rocket_transform
  return learners[CLASSES[kind]] {
    n_kernels = parameters.n_kernels,
    max_dilations_per_kernel = kind ~= "rocket" and parameters.max_dilations_per_kernel or nil,
    n_features_per_kernel = kind == "multirocket" and parameters.n_features_per_kernel or nil,
    estimator = ridge_cv.RidgeClassifierCV {
      alphas = nesting.ALPHAS,
      scoring = "accuracy",
      class_weight = parameters.class_weight,
    },
    random_state = seed,
  }
end

---@param parameters table
---@return integer
local function most_members(parameters)
  return parameters.time_limit_in_minutes > 0 and parameters.contract_max_n_estimators
    or parameters.n_estimators
end

---@param parameters table
---@param X accel.Collection
---@param context accel.FitContext
---@return table
local function fit(parameters, X, context)
  predictors.need_two_classes(context)
  local m <close> = algebra.workspace()
  local y, most, started = nesting.target(m, context), most_members(parameters), native.now()
  local seconds = parameters.time_limit_in_minutes > 0 and 60 * parameters.time_limit_in_minutes
    or math.huge
  local fitted, weights, done = {}, {}, 0.0
  local votes <close> = context.wants_estimate and array.full({ #X, #context.classes }, 0, "f32", X.device)
  while done < 1 do
    local member = new_member(parameters, generator.seed_of(context.rng))
    nesting.fit(member, X, context, y)
    table.insert(fitted, member)
    table.insert(weights, member.estimator_.best_score_)
    if votes then out_of_bag.add_votes(votes, member, X, context) end
    done = math.max(#fitted / most, (native.now() - started) / seconds)
    progress.report(done)
  end
  local estimate = votes and predictors.shares(m, votes) or nil
  return { estimators_ = fitted, weights_ = weights, n_estimators_ = #fitted, estimate = estimate }
end

---@param fields table
local function check_state(fields)
  local count = fields.n_estimators_
  if #fields.estimators_ ~= count or #fields.weights_ ~= count then
    failure.raise "estimators_ and weights_ must be n_estimators_ long"
  end
  for _, member in ipairs(fields.estimators_) do
    if #member.classes_ ~= #fields.classes_ then failure.raise "estimators_ must share classes_" end
  end
end

--- Each class's share of the vote. If no member was ever right, all count alike.
---@param model table
---@param X accel.Collection
---@return accel.Array
local function probabilities(model, X)
  check_state(model)
  local _ <close> = progress.begin "Arsenal:predict"
  local votes <close> = array.full({ #X, #model.classes_ }, 0, "f32", X.device)
  local total = 0
  for _, weight in ipairs(model.weights_) do
    total = total + weight
  end
  for i, member in ipairs(model.estimators_) do
    local own <close> = nesting.call(member, "predict_proba", X)
    elementwise.binary("multiply", own, total > 0 and model.weights_[i] or 1, own)
    elementwise.binary("add", votes, own, votes)
    progress.report(i / model.n_estimators_)
  end
  local m <close> = algebra.workspace()
  return elementwise.binary("divide", votes, m:column(m:along("sum", votes, 2)))
end

return series_estimator.define {
  name = "Arsenal",
  dtype = "f32",
  keeps_f64_input = true,
  unequal_lengths = true,
  classifier = true,
  estimates = true,
  parameters = {
    n_kernels = { multirocket.parameters.n_kernels[1], default = 2000 },
    n_estimators = { is.integer(1), default = 25 },
    rocket_transform = { is.one_of { "rocket", "minirocket", "multirocket" }, default = "rocket" },
    max_dilations_per_kernel = multirocket.parameters.max_dilations_per_kernel,
    n_features_per_kernel = multirocket.parameters.n_features_per_kernel,
    time_limit_in_minutes = { is.number { at_least = 0 }, default = 0 },
    contract_max_n_estimators = { is.integer(1), default = 100 },
    class_weight = predictors.class_weight,
    random_state = transformer.random_state,
  },
  fit = {
    options = { sample_weight = estimator.sample_weight },
    work = function(parameters, cases, points)
      return most_members(parameters) * members.fit_work(new_member(parameters), cases, points)
    end,
    run = fit,
  },
  state = {
    estimators_ = { nesting.list_of { CLASSES.rocket, CLASSES.minirocket, CLASSES.multirocket } },
    weights_ = { is.list_of(is.share) },
    n_estimators_ = { is.integer(1) },
  },
  check_state = check_state,
  work_per_row = function(model)
    return #model.estimators_ * members.work_per_row(model.estimators_[1])
  end,
  methods = options.merge(
    predictors.classifier_methods(predictors.likeliest(probabilities)),
    { predict_proba = { run = probabilities } }
  ),
}
