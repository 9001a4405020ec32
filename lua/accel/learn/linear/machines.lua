--- LinearSVC and LinearSVR. As in scikit-learn, the intercept is penalised: it is the coefficient of
--- an added column whose values are all `intercept_scaling`.
local algebra = require "accel.learn.algebra"
local array = require "accel.array"
local classifier = require "accel.learn.linear.classifier"
local duals = require "accel.learn.linear.duals"
local failure = require "accel.util.failure"
local interior = require "accel.learn.linear.interior"
local is = require "accel.util.constraints"
local iteration = require "accel.learn.linear.iteration"
local options = require "accel.util.options"
local predictors = require "accel.learn.predictors"
local progress = require "accel.progress"
local regressor = require "accel.learn.linear.regressor"
local smooth = require "accel.learn.linear.smooth"
local span = require "accel.learn.linear.span"
local text = require "accel.util.text"
local view = require "accel.array.view"

---@param m accel.Algebra
---@param a accel.Array
---@return accel.Array
local function widened(m, a) return (m:keep(array.ready(a, array.widest_real(a.device)))) end

---@param m accel.Algebra
---@param loss accel.Loss
---@param parameters table
---@return accel.HingeProblem
local function as_hinges(m, loss, parameters)
  local y = m:reshape(widened(m, loss.y), { 1, #loss.y })
  local costs = loss.weights and m:map("multiply", widened(m, loss.weights), parameters.C)
    or parameters.C
  local signs = loss.kind == "hinge" and y
    or m:like(m:keep(array.from({ { 1 }, { -1 } }, "signs")), y)
  local wanted = m:map("subtract", m:map("multiply", signs, y), loss.margin or 0)
  return {
    X = loss.X,
    scaling = parameters.fit_intercept and parameters.intercept_scaling or 0,
    pulls = m:map("multiply", m:keep(view.broadcast(signs, wanted.shape)), costs),
    wanted = m:map("multiply", wanted, costs),
  }
end

---@param fit accel.Array
---@param loss accel.Loss
---@param parameters table
---@return integer rounds, boolean converged
local function solve_hinges(fit, loss, parameters)
  local m <close> = algebra.workspace()
  local problem, X = as_hinges(m, loss, parameters), loss.X
  if #X >= X.shape[2] then return interior.solve(fit, problem, parameters) end
  return span.within(fit, X, 0, function(within, square)
    problem.X = square
    return interior.solve(within, problem, parameters)
  end)
end

--- Solves a problem of its own for each score.
---@param m accel.Algebra
---@param parameters table
---@param X accel.Array
---@param count integer of scores
---@param loss_of fun(m: accel.Algebra, score: integer): accel.Loss
---@return accel.LinearFit
local function solve_each(m, parameters, X, count, loss_of)
  local fit, most_rounds, warning = m:keep(array.full({ count, 1 + X.shape[2] }, 0, "f64", "cpu")), 0, nil
  local strength, is_sparse = 1 / (2 * parameters.C), parameters.penalty == "l1"
  local penalty = {
    l1 = is_sparse and strength or 0,
    l2 = is_sparse and 0 or strength,
    intercept_scaling = parameters.intercept_scaling,
  }
  local is_squared = parameters.loss:find "^squared"
  local by_duals = is_squared and duals.solver(m, X, penalty, parameters)
  for score = 1, #fit do
    local own <close> = algebra.workspace()
    progress.stage(score, #fit)
    local row, loss = own:slice(fit, { score, score }), loss_of(own, score)
    local rounds, converged = 0, false
    if by_duals then rounds, converged = by_duals(row, loss) end
    most_rounds = math.max(most_rounds, rounds)
    if not is_squared then
      rounds, converged = solve_hinges(row, loss, parameters)
    elseif not converged then
      rounds, converged = smooth.improve(row, loss, penalty, parameters)
    end
    most_rounds = math.max(most_rounds, rounds)
    if not converged then warning = iteration.warning(parameters, rounds, "lower C") end
  end
  return iteration.result(m, fit, { n_iter_ = most_rounds }, warning)
end

--- Among several classes, a class's weight counts only in its own problem.
---@param m accel.Algebra
---@param parameters table
---@param X accel.Array
---@param context accel.FitContext
---@return accel.LinearFit
local function solve_classes(m, parameters, X, context)
  if parameters.penalty == "l1" and parameters.loss == "hinge" then
    failure.raise 'penalty "l1" needs loss "squared_hinge"'
  end
  local signs = classifier.signs(m, X, context)
  local weights = predictors.weigh(m, parameters.class_weight, X, context, true)
  local count = signs.shape[2]
  return solve_each(m, parameters, X, count, function(own, score)
    local y = own:like(own:slice(signs, {}, score), X)
    local mixed = weights
      and count > 1
      and own:where(own:map("gt", y, 0), weights, context.weights or 1)
    return { kind = "hinge", X = X, y = y, weights = mixed or weights }
  end)
end

---@param m accel.Algebra
---@param parameters table
---@param data accel.Data
---@return accel.LinearFit
local function solve_values(m, parameters, data)
  local X, Y = data.X, assert(data.Y)
  if Y.shape[2] > 1 then failure.raise("y must be a vector, got shape %s", text.shape(Y.shape)) end
  local y = m:reshape(Y, { #Y })
  local loss =
    { kind = "insensitive", margin = parameters.epsilon, X = X, y = y, weights = data.weights }
  return solve_each(m, parameters, X, 1, function() return loss end)
end

local moderate = is.such_that(
  "a number from 1e-30 to 1e30",
  function(value) return type(value) == "number" and value >= 1e-30 and value <= 1e30 end
)

local common = options.merge(iteration.parameters(1000), {
  C = { moderate, default = 1 },
  intercept_scaling = { moderate, default = 1 },
  dual = { is.any_of(is.one_of { "auto" }, is.boolean), default = "auto" },
})

local state = { n_iter_ = { is.integer(0) } }

return {
  LinearSVC = classifier.define {
    name = "LinearSVC",
    parameters = options.merge(common, {
      penalty = { is.one_of { "l1", "l2" }, default = "l2" },
      loss = { is.one_of { "hinge", "squared_hinge" }, default = "squared_hinge" },
      multi_class = { is.one_of { "ovr" }, default = "ovr" },
    }),
    state = state,
    passes = 100,
    solve = solve_classes,
  },
  LinearSVR = regressor.define {
    name = "LinearSVR",
    parameters = options.merge(common, {
      epsilon = { is.number { at_least = 0 }, default = 0 },
      loss = {
        is.one_of { "epsilon_insensitive", "squared_epsilon_insensitive" },
        default = "epsilon_insensitive",
      },
    }),
    state = state,
    passes = 200,
    solve = solve_values,
  },
}
