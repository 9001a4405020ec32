--- What all linear regressors share: their fitted coefficients, and predicting from them.
local algebra = require "accel.learn.algebra"
local array = require "accel.array"
local estimator = require "accel.learn.estimator"
local failure = require "accel.util.failure"
local is = require "accel.util.constraints"
local native = require "accel.native"
local predictors = require "accel.learn.predictors"
local view = require "accel.array.view"

local regressor = {}

--- `solve` gives a column of coefficients for each target, the means of the columns of X and Y, and
--- any other fitted fields.
---@class accel.LinearRegressor
---@field name string
---@field parameters accel.Schema
---@field state accel.State?
---@field solve fun(m: accel.Algebra, parameters: table, data: accel.Data): accel.Array, accel.Array, table?

--- With a vector y, coef_ is a vector and intercept_ a number.
---@param solve function
---@param parameters table
---@param X accel.Array
---@param context accel.FitContext
---@return table
local function fit(solve, parameters, X, context)
  local m <close> = algebra.workspace()
  local y, d = context.y, X.shape[2]
  local Y = m:reshape(y, { #y, y.shape[2] or 1 })
  local data = { X = X, Y = Y, weights = context.weights, centred = parameters.fit_intercept }
  local columns, means, fields = solve(m, parameters, data)
  local coefficients = m:t(columns)
  local at_mean = m:along("sum", m:map("multiply", coefficients, m:slice(means, { 1, d })), 2)
  local intercepts = m:map("subtract", m:slice(means, { d + 1 }), at_mean)
  fields = fields or {}
  fields.coef_ = y.ndim == 1 and m:slice(coefficients, 1) or coefficients
  fields.intercept_ = y.ndim == 1 and array.item(intercepts) or intercepts
  return algebra.own(fields)
end

---@param fields table
local function check_intercept(fields)
  local coef, intercept = fields.coef_, fields.intercept_
  local fits = coef.ndim == 1 and type(intercept) == "number"
    or coef.ndim == 2
      and native.is_array(intercept)
      and intercept.ndim == 1
      and #intercept == #coef
  if not fits then failure.raise "intercept_ must have a value for each row of coef_" end
end

---@param model table
---@param X accel.Array
---@return accel.Array
local function predict(model, X)
  local m <close> = algebra.workspace()
  local coef = model.coef_
  check_intercept(model)
  local intercepts = m:like(m:keep(array.from_scalar_or_table(model.intercept_, X.dtype)), X)
  local predicted =
    m:keep(native.ops.project(X, nil, m:reshape(coef, { #intercepts, X.shape[2] }), intercepts))
  return view.reshape(predicted, { #X, coef.ndim == 2 and #coef or nil })
end

local is_vector = is.such_that(
  "a real vector",
  function(value) return native.is_array(value) and array.is_real(value.dtype) and value.ndim == 1 end
)

---@param own accel.LinearRegressor
---@return fun(parameters: table?): table
function regressor.define(own)
  local weighted, state = { sample_weight = estimator.sample_weight }, own.state or {}
  own.parameters.fit_intercept = { is.boolean, default = true }
  state.coef_ = { "targets", "n_features_in_", may_lack_first = true, resident = true }
  state.intercept_ = { is.any_of(is.number(), is_vector) }
  return estimator.define {
    name = own.name,
    supervised = true,
    parameters = own.parameters,
    fit = {
      options = weighted,
      work = function(_, n, d) return n * d * math.min(n, d) end,
      run = function(...) return fit(own.solve, ...) end,
    },
    state = state,
    check_state = check_intercept,
    work_per_row = function(model) return 2.0 * model.coef_.size end,
    methods = predictors.regressor_methods(predict),
  }
end

return regressor
