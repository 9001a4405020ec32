--- Support vector regression: errors within `epsilon` are free, and larger ones cost their size.
local algebra = require "accel.learn.algebra"
local array = require "accel.array"
local estimator = require "accel.learn.estimator"
local failure = require "accel.util.failure"
local is = require "accel.util.constraints"
local kernels = require "accel.learn.kernel.kernels"
local machine = require "accel.learn.kernel.machine"
local planes = require "accel.learn.kernel.planes"
local predictors = require "accel.learn.predictors"
local selection = require "accel.array.select"
local solver = require "accel.learn.kernel.solver"
local text = require "accel.util.text"
local view = require "accel.array.view"

---@param m accel.Algebra
---@param parameters table
---@param X accel.Array
---@param context accel.FitContext
---@return accel.DualBatch, accel.Array? origin
local function pose(m, parameters, X, context)
  local n, wide, weights = #X, array.widest_real(X.device), context.weights
  solver.check_cost(parameters.C, weights, X.dtype)
  local bounds = m:keep(array.full({ 1, n, 2 }, parameters.C, X.dtype, X.device))
  array.assign(m:slice(bounds, 1, {}, 1), -parameters.C)
  local kernel = machine.kernel(parameters, X)
  local rows, origin = planes.centre(m, kernel, X)
  local batch = {
    X = rows,
    kernel = kernel,
    epsilon = parameters.epsilon,
    rows = m:reshape(m:keep(array.count_up(n, 1, 1, X.device)), { 1, n }),
    bounds = weights and m:map("multiply", bounds, m:column(weights)) or bounds,
    duals = m:keep(array.full({ 1, n }, 0, wide, X.device)),
    residuals = m:keep(array.copy(m:reshape(context.y, { 1, n }), wide)),
  }
  return batch, origin
end

---@param parameters table
---@param X accel.Array
---@param context accel.FitContext
---@return table, string?
local function fit(parameters, X, context)
  if context.y.size ~= #X then
    failure.raise("y must be a vector, got shape %s", text.shape(context.y.shape))
  end
  local m <close> = algebra.workspace()
  local batch, origin = pose(m, parameters, X, context)
  local outcomes = solver.solve(batch, parameters, 0, 1)
  local duals = m:like(m:slice(batch.duals, 1), X)
  local support = selection.true_positions(duals)
  local found = {
    support_ = support,
    n_support_ = array.full({ 1 }, #support, "i64", X.device),
    dual_coef_ = view.reshape(m:keep(array.take(duals, support)), { 1, #support }),
    intercept_ = array.full({ 1 }, outcomes[1].intercept, X.dtype, X.device),
    n_iter_ = outcomes[1].steps,
  }
  return machine.finish(found, batch.kernel, X, origin, solver.warning(outcomes))
end

---@param model table
---@param X accel.Array
---@return accel.Array
local function predict(model, X)
  local column <close> = machine.decide(model, X)
  return view.reshape(column, { #X })
end

return estimator.define {
  name = "SVR",
  is_pairwise = kernels.is_pairwise,
  supervised = true,
  parameters = machine.parameters { epsilon = { is.number { at_least = 0 }, default = 0.1 } },
  fit = machine.fit(fit),
  state = machine.with_state { n_iter_ = { is.integer(0) } },
  check_state = function(found) machine.check_state(found, 1) end,
  work_per_row = machine.work_per_row,
  methods = predictors.regressor_methods(predict),
}
