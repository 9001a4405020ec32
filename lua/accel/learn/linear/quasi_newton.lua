--- Minimises a smooth convex function plus weighted absolute values, on the host.
local algebra = require "accel.learn.algebra"
local progress = require "accel.progress"
local view = require "accel.array.view"

local dot = require("accel.native").ops.weighted_sum

local quasi_newton = {}

local MOST_TRIALS <const>, SUFFICIENT <const> = 40, 1e-4

--- A search ends after so many rounds without a gain, which only rounding can cause.
local PATIENCE <const> = 6

--- Every array is an f64 vector on the host.
---@class accel.ConvexProblem
---@field evaluate fun(m: accel.Algebra, x: accel.Array): number, accel.Array the smooth part, and its slopes
---@field secants fun(): accel.Secants which start from a guess at the curvature
---@field renew fun(m: accel.Algebra, x: accel.Array)? improves that guess
---@field rounds_per_renewal integer
---@field rounds_before_renewal integer the least before the first
---@field l1 accel.Array? the weights of the absolute values
---@field may_vanish boolean the least value may be 0
---@field noise number the share of a value that may be rounding
---@field goal number the share of the value that may be left ungained
---@field most_rounds integer

---@class accel.Iterate
---@field x accel.Array
---@field value number
---@field slopes accel.Array of the smooth part
---@field steepest accel.Array the shortest subgradient

---@param problem accel.ConvexProblem
---@param x accel.Array
---@return accel.Iterate
local function visit(problem, x)
  local m <close> = algebra.workspace()
  local value, slopes = problem.evaluate(m, x)
  local steepest, l1 = slopes, problem.l1
  if l1 then
    value = value + dot(m:map("abs", x), l1)
    local excess = m:map("maximum", m:map("subtract", m:map("abs", slopes), l1), 0)
    local on_a_side = m:map("add", slopes, m:map("copysign", l1, x))
    steepest = m:where(m:map("eq", x, 0), m:map("copysign", excess, slopes), on_a_side)
  end
  return {
    x = view.alias(x),
    value = value,
    slopes = view.alias(slopes),
    steepest = view.alias(steepest),
  }
end

--- Backtracks from a whole step. Near the end the values drown in rounding, and the slopes decide.
---@param m accel.Algebra
---@param problem accel.ConvexProblem
---@param model accel.Secants
---@param here accel.Iterate
---@param whole accel.Array
---@return accel.Iterate?
local function search_line(m, problem, model, here, whole)
  local length = 1
  for _ = 1, MOST_TRIALS do
    local x = m:map("add", here.x, m:map("multiply", whole, length))
    if model.confine then x = model.confine(m, here, x) end
    local step, shrink = m:map("subtract", x, here.x), 0.5
    local kinks = problem.l1
        and dot(m:map("subtract", m:map("abs", x), m:map("abs", here.x)), problem.l1)
      or 0
    local slope = dot(step, here.slopes) + kinks
    if slope < 0 then
      local there = visit(problem, x)
      local rise = there.value - here.value
      local is_level = math.abs(rise) <= problem.noise * here.value
      if rise <= SUFFICIENT * slope then return there end
      if is_level and dot(step, there.slopes) + kinks <= -0.8 * slope then return there end
      shrink = slope / (2 * (slope - rise))
    end
    length = length * (shrink > 0.1 and math.min(shrink, 0.5) or 0.1)
  end
end

---@param problem accel.ConvexProblem
---@param start accel.Array
---@param model accel.Secants
---@return accel.Array x, integer rounds, number left the share of the value that remains, as estimated
function quasi_newton.minimise(problem, start, model)
  local here, goal = visit(problem, start), problem.goal
  local least_scale = math.max(problem.may_vanish and here.value / 100 or 0, 1e-300)
  local lowest, least_left, rounds, idle, learnt = math.huge, math.huge, 0, 0, 0
  while true do
    local m <close> = algebra.workspace()
    local step, slope = model.propose(m, here)
    local left = math.abs(slope) / 2 / math.max(here.value, least_scale)
    idle = (here.value < lowest or left < least_left) and 0 or idle + 1
    if left <= goal or rounds == problem.most_rounds or idle == PATIENCE then
      return here.x, rounds, left
    end
    progress.converging(left, goal, rounds / problem.most_rounds)
    local is_slow = (left / least_left) ^ problem.rounds_per_renewal * left > goal
    lowest, least_left = math.min(lowest, here.value), math.min(least_left, left)
    local is_due = learnt >= problem.rounds_per_renewal and rounds >= problem.rounds_before_renewal
    if problem.renew and is_due and is_slow then
      problem.renew(m, here.x)
      -- Where curvature changes this much, the estimate of what is left is not to be trusted far.
      model, learnt, goal = problem.secants(), 0, math.max(problem.goal / 1000, problem.noise ^ 2)
      step = model.propose(m, here)
    end
    local there = search_line(m, problem, model, here, step)
    if not there and learnt == 0 and rounds > 0 then return here.x, rounds, left end
    if there then
      model.learn(m:map("subtract", there.x, here.x), m:map("subtract", there.slopes, here.slopes))
      here, rounds, learnt = there, rounds + 1, learnt + 1
    else
      model, rounds, learnt = problem.secants(), rounds + 1, 0
    end
  end
end

return quasi_newton
