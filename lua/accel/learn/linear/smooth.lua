--- Fits a linear model whose loss is smooth. The search works on centred columns and from a guess at the
--- curvature, so their units, offsets and correlations cost it little.
local algebra = require "accel.learn.algebra"
local array = require "accel.array"
local curvature = require "accel.learn.linear.curvature"
local iteration = require "accel.learn.linear.iteration"
local ops = require("accel.native").ops
local picks = require "accel.learn.tall.picks"
local progress = require "accel.progress"
local quasi_newton = require "accel.learn.linear.quasi_newton"
local reduce = require "accel.array.reduce"
local secants = require "accel.learn.linear.secants"
local span = require "accel.learn.linear.span"
local tall = require "accel.learn.tall"

local smooth = {}

--- A large fit starts from one to every so many rows, and from the curvature that it learnt.
local THINNING <const>, LEAST_THINNED <const> = 17, 1 << 21

--- The sample of a stream is held on every rank, and has at most this many numbers.
local MOST_HELD <const> = 1 << 21

--- Up to here the products of the rows cost the CPU less than the passes that they shorten.
local MOST_IN_SPAN <const> = 2048

--- In the span a diagonal guess gives way to blocks of at most this many numbers, if so many rounds fail.
local MOST_IN_LATE_BLOCKS <const>, ROUNDS_BEFORE_BLOCKS <const> = 1 << 23, 45

--- Nil if the fit is too small to gain from it.
---@param m accel.Algebra
---@param loss accel.Loss
---@return accel.Loss?
local function thinned(m, loss)
  local X, is_streamed = loss.X, tall.is_streamed(loss.X)
  local step = is_streamed and math.max(THINNING, X.size // MOST_HELD + 1) or THINNING
  if #X < 50 * step * (X.shape[2] + 1) or X.size < LEAST_THINNED then return nil end
  local parts = is_streamed and { picks.every(m, step, X, loss.y, loss.weights) }
    or { picks.thin(m, X, step), picks.thin(m, loss.y, step), picks.thin(m, loss.weights, step) }
  local function ready(a) return a and tall.map(m, function(own, part) return own:like(part, X) end, a) end
  local y = ready(parts[2])
  local weights = tall.map(m, function(own, some_y, given)
    if given then return own:map("multiply", given, step) end
    return own:keep(array.full({ #some_y }, step, X.dtype, X.device))
  end, y, ready(parts[3]))
  return { kind = loss.kind, margin = loss.margin, X = ready(parts[1]), y = y, weights = weights }
end

--- A better start, from a fit to a sample, whose curvature `model` learns.
---@param m accel.Algebra
---@param problem accel.ConvexProblem
---@param loss accel.Loss
---@param evaluate fun(loss: accel.Loss, ...): number, accel.Array
---@param start accel.Array
---@param model accel.Secants
---@return accel.Array
local function rehearse(m, problem, loss, evaluate, start, model)
  local own <close> = algebra.workspace()
  local sample = thinned(own, loss)
  if not sample then return start end
  local rehearsal = setmetatable(
    { goal = 1e-4, most_rounds = 20, renew = false },
    { __index = problem }
  )
  function rehearsal.evaluate(...) return evaluate(sample, ...) end
  local _ <close> = progress.begin "a sample"
  return (m:keep((quasi_newton.minimise(rehearsal, start, model))))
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

--- How many rounds take as long as finding the true curvature, within reason.
---@param X accel.Array
---@param count integer of scores
---@return integer
local function rounds_per_renewal(X, count)
  local n, d = table.unpack(X.shape)
  local round, renewal = 8.0 * X.size * (count + 2) + 2e7, count * (n + 4.0 * d) * d * (d + 100)
  return math.min(math.max(math.ceil(2 * renewal / round), 4), 30)
end

---@param fit accel.Array
---@param loss accel.Loss
---@param penalty accel.Penalty
---@param parameters table
---@param is_in_span boolean?
---@return integer rounds, boolean converged
local function search(fit, loss, penalty, parameters, is_in_span)
  local m <close> = algebra.workspace()
  local shape, size, scaling = fit.shape, fit.size, penalty.intercept_scaling or math.huge
  local guess = curvature.guess(loss, penalty, #fit, parameters.fit_intercept)
  local origin = guess.origin
  local back = m:column(m:map("negative", origin))
  local l2 = spread_over(m, shape, penalty.l2, penalty.l2 / scaling ^ 2)
  local l1 = penalty.l1 > 0 and spread_over(m, shape, penalty.l1, penalty.l1 / scaling) or nil
  local may_renew = guess.blocks or is_in_span and #fit * loss.X.size <= MOST_IN_LATE_BLOCKS
  local problem = {
    l1 = l1,
    noise = 64 * algebra.EPSILON[loss.X.dtype],
    goal = iteration.goal(parameters.tol, loss.X.dtype),
    most_rounds = parameters.max_iter,
    may_vanish = penalty.l1 == 0 and penalty.l2 == 0,
    secants = function()
      return (l1 and guess.blocks and secants.proximal or secants.limited)(guess, l1)
    end,
    renew = may_renew and function(round, x) guess:renew(moved(round, x, back)) end,
    rounds_per_renewal = rounds_per_renewal(loss.X, #fit),
    rounds_before_renewal = guess.blocks and 0 or ROUNDS_BEFORE_BLOCKS,
  }

  local function evaluate(rows_loss, round, x)
    local tried = moved(round, x, back)
    local total, slopes = iteration.pass(round, rows_loss, tried)
    local flat, flat_slopes = round:reshape(tried, { size }), round:reshape(slopes, { size })
    local pull = round:map("multiply", flat, l2)
    ops.map(flat_slopes, "add", "f64", flat_slopes, pull)
    local of_intercepts, others = round:slice(slopes, {}, { 1, 1 }), round:slice(slopes, {}, { 2 })
    if not parameters.fit_intercept then array.assign(of_intercepts, 0) end
    ops.map(others, "subtract", "f64", others, round:map("multiply", of_intercepts, origin))
    return total + ops.weighted_sum(flat, pull) / 2, flat_slopes
  end

  local start, model = m:reshape(moved(m, fit, m:column(origin)), { size }), problem.secants()
  local is_cold = ops.weighted_sum(start, start) == 0
  if is_cold then start = rehearse(m, problem, loss, evaluate, start, model) end
  function problem.evaluate(...) return evaluate(loss, ...) end
  local x, rounds, left = quasi_newton.minimise(problem, start, model)
  array.assign(fit, moved(m, m:keep(x), back))
  return rounds, left <= math.max(100 * problem.goal, algebra.EPSILON[loss.X.dtype])
end

--- Improves `fit` in place. It has the layout of iteration.pass.
---@param fit accel.Array
---@param loss accel.Loss
---@param penalty accel.Penalty
---@param parameters table with fit_intercept, tol and max_iter
---@return integer rounds, boolean converged
function smooth.improve(fit, loss, penalty, parameters)
  local n, d = table.unpack(loss.X.shape)
  local most = loss.X.device == "cpu" and not tall.is(loss.X) and MOST_IN_SPAN or curvature.WIDEST
  if penalty.l1 > 0 or n > most or 2 * n > d then return search(fit, loss, penalty, parameters) end
  local m <close> = algebra.workspace()
  local X, y, weights = picks.every(m, 1, loss.X, loss.y, loss.weights) -- few, so every rank can have all
  -- Lengthening a row moves its score by that much, times the slope of its loss over the penalty.
  local slack = parameters.tol / 1000 * penalty.l2 / (weights and reduce.whole("max", weights) or 1)
  return span.within(fit, X, slack, function(within, square)
    local narrow <close> = array.ready(square, X.dtype)
    local whole = setmetatable({ X = narrow, y = y, weights = weights }, { __index = loss })
    return search(within, whole, penalty, parameters, true)
  end)
end

return smooth
