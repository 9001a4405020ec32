--- Fits a linear model whose loss is smooth. The search works on centred columns and guesses the
--- curvature from their covariance, so their units, offsets and correlations cost it little.
local algebra = require "accel.learn.algebra"
local array = require "accel.array"
local iteration = require "accel.learn.linear.iteration"
local lu = require "accel.linalg.lu"
local moments = require "accel.learn.moments"
local ops = require("accel.native").ops
local quasi_newton = require "accel.learn.linear.quasi_newton"
local view = require "accel.array.view"

local smooth = {}

local WIDEST_COVARIANCE <const>, SAMPLE_ROWS <const> = 512, 8192

--- The objective is the summed loss, plus l1 |w| + l2 w² / 2 for each coefficient w.
---@class accel.Penalty
---@field l1 number
---@field l2 number
---@field intercept_scaling number? if given, the intercept over this is penalised too

--- The means of the columns, and their covariance from a sample of the rows, or else their variances.
---@param m accel.Algebra
---@param loss accel.Loss
---@param mass number
---@param whole boolean
---@return accel.Array means, accel.Array spread
local function find_spread(m, loss, mass, whole)
  local X = loss.X
  local function on_host(a) return m:keep(array.ready(a, "f64", "cpu")) end
  if not whole then return on_host(m:along("mean", X, 1)), on_host(m:along("var", X, 1)) end
  local every = { 1, -1, (#X - 1) // SAMPLE_ROWS + 1 }
  local sample = m:like(m:slice(X, every), X)
  local weights = loss.weights and m:map("add", m:slice(loss.weights, every), 1e-3 * mass / #X)
  local gram, means = moments.gram(m, { X = sample, weights = weights, centred = true })
  local spread = m:map("divide", on_host(gram), weights and ops.weighted_sum(weights) or #sample)
  -- No direction may look flatter than the sample, or its rounding, can vouch for.
  local doubt = math.max(#sample < #X and 1 / #sample or 0, math.sqrt(algebra.EPSILON[X.dtype]))
  array.assign(m:diagonal(spread), m:map("multiply", m:diagonal(spread), 1 + doubt))
  return on_host(means), spread
end

--- The inverse of the guessed Hessian, of which the intercept's part comes first.
---@param m accel.Algebra
---@param spread accel.Array of the coefficients' part
---@param of_intercept number
---@return accel.Array
local function invert(m, spread, of_intercept)
  local width, is_whole = #spread + 1, spread.ndim == 2
  local inverse = m:keep(array.full({ width, is_whole and width or nil }, 0, "f64", "cpu"))
  array.assign(m:slice(is_whole and m:diagonal(inverse) or inverse, { 1, 1 }), 1 / of_intercept)
  if not is_whole then
    array.assign(m:slice(inverse, { 2 }), m:map("divide", 1, m:divisors(spread)))
    return inverse
  end
  local scales = m:divisors(m:map("sqrt", m:diagonal(spread)))
  local function scaled(a) return m:map("divide", m:map("divide", a, scales), m:column(scales)) end
  local unit = scaled(spread)
  array.assign(m:diagonal(unit), 1 + 1e-12)
  array.assign(m:slice(inverse, { 2 }, { 2 }), scaled(m:keep((lu.inverse(unit)))))
  return inverse
end

--- The origin about which the intercept and the coefficients do not interact, and `invert` there.
---@param m accel.Algebra
---@param loss accel.Loss
---@param penalty accel.Penalty
---@param count integer of scores
---@param fit_intercept boolean
---@return accel.Array origin, accel.Array inverse
local function guess_curvature(m, loss, penalty, count, fit_intercept)
  local mass = loss.weights and ops.weighted_sum(loss.weights) or #loss.X
  local curvature = mass / (loss.kind == "logistic" and 4 or count)
  local is_whole = penalty.l1 == 0 and loss.X.shape[2] <= WIDEST_COVARIANCE
  local means, spread = find_spread(m, loss, mass, is_whole)
  local scaling = penalty.intercept_scaling
  local of_intercept = fit_intercept and curvature + (scaling and penalty.l2 / scaling ^ 2 or 0)
    or math.huge
  local centring = scaling and penalty.l1 > 0 and 0 or curvature / of_intercept
  local offsets = m:map("multiply", means, is_whole and m:column(means) or means)
  spread =
    m:map("multiply", m:map("add", spread, m:map("multiply", offsets, 1 - centring)), curvature)
  local diagonal = is_whole and m:diagonal(spread) or spread
  array.assign(diagonal, m:map("add", diagonal, penalty.l2))
  return m:map("multiply", means, centring), invert(m, spread, of_intercept)
end

--- A weight of the penalty for each place in a fit.
---@param m accel.Algebra
---@param shape integer[]
---@param weight number
---@param of_intercept number
---@return accel.Array
local function spread_over(m, shape, weight, of_intercept)
  local weights = m:keep(array.full(shape, weight, "f64", "cpu"))
  array.assign(m:slice(weights, {}, 1), of_intercept)
  return m:reshape(weights, { weights.size })
end

--- A copy of a fit, with its intercepts changed by the coefficients times `offset`.
---@param m accel.Algebra
---@param flat accel.Array
---@param offset accel.Array a column
---@return accel.Array
local function moved(m, flat, offset)
  local fit = m:reshape(m:keep(array.copy(flat)), { flat.size // (#offset + 1), #offset + 1 })
  local intercepts = m:slice(fit, {}, { 1, 1 })
  ops.map(intercepts, "add", "f64", intercepts, m:product(m:slice(fit, {}, { 2 }), offset))
  return fit
end

--- Improves `fit` in place. It has the layout of iteration.pass.
---@param fit accel.Array
---@param loss accel.Loss
---@param penalty accel.Penalty
---@param parameters table with fit_intercept, tol and max_iter
---@return integer rounds, boolean converged
function smooth.improve(fit, loss, penalty, parameters)
  local m <close> = algebra.workspace()
  local shape, size, scaling = fit.shape, fit.size, penalty.intercept_scaling or math.huge
  local origin, inverse = guess_curvature(m, loss, penalty, #fit, parameters.fit_intercept)
  local back = m:column(m:map("negative", origin))
  local l2 = spread_over(m, shape, penalty.l2, penalty.l2 / scaling ^ 2)
  local problem = {
    l1 = penalty.l1 > 0 and spread_over(m, shape, penalty.l1, penalty.l1 / scaling) or nil,
    noise = 64 * algebra.EPSILON[loss.X.dtype],
    goal = iteration.goal(parameters.tol, loss.X.dtype),
    most_rounds = parameters.max_iter,
  }

  function problem.evaluate(round, x)
    local tried = moved(round, x, back)
    local total, slopes = iteration.pass(round, loss, tried)
    local flat, flat_slopes = round:reshape(tried, { size }), round:reshape(slopes, { size })
    local pull = round:map("multiply", flat, l2)
    ops.map(flat_slopes, "add", "f64", flat_slopes, pull)
    local of_intercepts, others = round:slice(slopes, {}, { 1, 1 }), round:slice(slopes, {}, { 2 })
    if not parameters.fit_intercept then array.assign(of_intercepts, 0) end
    ops.map(others, "subtract", "f64", others, round:map("multiply", of_intercepts, origin))
    return total + ops.weighted_sum(flat, pull) / 2, flat_slopes
  end

  function problem.precondition(round, slopes)
    local rows = round:reshape(slopes, shape)
    rows = inverse.ndim == 2 and round:product(rows, inverse)
      or round:map("multiply", rows, inverse)
    return round:reshape(rows, { size })
  end

  local start <close> = view.reshape(moved(m, fit, m:column(origin)), { size })
  local x, rounds, left = quasi_newton.minimise(problem, start)
  array.assign(fit, moved(m, m:keep(x), back))
  return rounds, left <= 100 * problem.goal
end

return smooth
