--- Support vector classification, one class against one.
local algebra = require "accel.learn.algebra"
local array = require "accel.array"
local contests = require "accel.learn.kernel.contests"
local elementwise = require "accel.array.elementwise"
local estimator = require "accel.learn.estimator"
local failure = require "accel.util.failure"
local generator = require "accel.random.generator"
local is = require "accel.util.constraints"
local kernels = require "accel.learn.kernel.kernels"
local machine = require "accel.learn.kernel.machine"
local native = require "accel.native"
local none = require "accel.util.none"
local predictors = require "accel.learn.predictors"
local view = require "accel.array.view"

local ops = native.ops

--- The most decision values that are held on the way to an answer.
local BLOCK_ELEMENTS <const> = 1 << 22

--- Calls `answer` with the pairs' decisions, signed in favour of each one's first class, for a block
--- of rows at a time.
---@param model table
---@param X accel.Array
---@param answer fun(m: accel.Algebra, decisions: accel.Array): accel.Array
---@return accel.Array
local function from_decisions(model, X, answer)
  local step, whole = math.max(BLOCK_ELEMENTS // #model.intercept_, 1024), nil
  for first = 1, #X, step do
    local m <close> = algebra.workspace()
    local range = { first, math.min(first + step - 1, #X) }
    local decisions = m:keep(machine.decide(model, m:slice(X, range)))
    if #model.intercept_ == 1 then elementwise.unary("negative", decisions, decisions) end
    local part = answer(m, decisions)
    if #part == #X then return view.alias(part) end
    whole = whole or native.empty({ #X, part.shape[2] }, part.dtype, X.device)
    array.assign(m:slice(whole, range), part)
  end
  return whole
end

---@param model table
---@param X accel.Array
---@return accel.Array
local function classify(model, X)
  local classes = #model.n_support_
  if model.break_ties and model.decision_function_shape == "ovo" then
    failure.raise 'break_ties needs decision_function_shape = "ovr"'
  end
  return from_decisions(
    model,
    X,
    function(m, decisions)
      return (select(2, m:keep(ops.svm_vote(decisions, classes, model.break_ties and classes > 2))))
    end
  )
end

---@param model table
---@param X accel.Array
---@return accel.Array
local function decision_function(model, X)
  local classes = #model.n_support_
  if classes > 2 and model.decision_function_shape == "ovr" then
    local function scores(m, decisions) return (m:keep(ops.svm_vote(decisions, classes, false))) end
    return from_decisions(model, X, scores)
  end
  local decisions <close> = machine.decide(model, X)
  return view.reshape(decisions, classes == 2 and { #X } or decisions.shape)
end

---@param model table
---@param X accel.Array
---@return accel.Array
local function predict_proba(model, X)
  if #model.probA_ == 0 then failure.raise "the model was not fitted with probability = true" end
  return from_decisions(
    model,
    X,
    function(m, decisions)
      return (m:keep(ops.svm_couple(decisions, model.probA_, model.probB_, #model.n_support_)))
    end
  )
end

---@param model table
---@param X accel.Array
---@return accel.Array
local function predict_log_proba(model, X)
  local probabilities = predict_proba(model, X)
  return elementwise.unary("log", probabilities, probabilities)
end

---@param fit table
local function check_state(fit)
  if #fit.classes_ < 2 then failure.raise "classes_ must have at least two" end
  machine.check_state(fit, #fit.classes_)
  if #fit.probA_ > 0 and #fit.probA_ ~= #fit.intercept_ then
    failure.raise "probA_ must have a value for each pair of classes, or none"
  end
end

local methods = predictors.classifier_methods(classify)
methods.decision_function = { run = decision_function }
methods.predict_proba = { run = predict_proba }
methods.predict_log_proba = { run = predict_log_proba }

return estimator.define {
  name = "SVC",
  is_pairwise = kernels.is_pairwise,
  classifier = true,
  parameters = machine.parameters {
    probability = { is.boolean, default = false },
    class_weight = predictors.class_weight,
    decision_function_shape = { is.one_of { "ovr", "ovo" }, default = "ovr" },
    break_ties = { is.boolean, default = false },
    random_state = { generator.random_state, default = none },
  },
  fit = machine.fit(contests.fit),
  state = machine.with_state {
    class_weight_ = { "classes" },
    n_iter_ = { "pairs", dtype = "i64" },
    probA_ = { "sigmoids", may_be_empty = true, resident = true },
    probB_ = { "sigmoids", may_be_empty = true, resident = true },
  },
  check_state = check_state,
  work_per_row = machine.work_per_row,
  methods = methods,
}
