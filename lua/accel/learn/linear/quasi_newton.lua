--- Limited-memory BFGS on the host, for a smooth convex function plus weighted absolute values. With
--- those, a step keeps to one orthant, and works among the variables that are free to move in it.
local algebra = require "accel.learn.algebra"
local array = require "accel.array"
local native = require "accel.native"
local progress = require "accel.progress"
local view = require "accel.array.view"

local ops = native.ops
local dot = ops.weighted_sum

local quasi_newton = {}

local MEMORY <const>, MOST_TRIALS <const>, SUFFICIENT <const> = 12, 40, 1e-4

--- Every array is an f64 vector on the host.
---@class accel.ConvexProblem
---@field evaluate fun(m: accel.Algebra, x: accel.Array): number, accel.Array the smooth part, and its slopes
---@field precondition fun(m: accel.Algebra, slopes: accel.Array): accel.Array by a guess at the inverse Hessian
---@field l1 accel.Array? the weights of the absolute values; `precondition` must then be diagonal
---@field noise number the share of a value that may be rounding
---@field goal number the share of the value that may be left ungained
---@field most_rounds integer

---@class accel.Iterate
---@field x accel.Array
---@field value number
---@field slopes accel.Array of the smooth part
---@field steepest accel.Array the shortest subgradient

---@alias accel.Curvature { step: accel.Array, change: accel.Array }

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

--- The history as the variables in `free` saw it, without the pairs that show no curvature.
---@param m accel.Algebra
---@param history accel.Curvature[]
---@param free accel.Array?
---@return table[]
local function usable_pairs(m, history, free)
  local usable = {}
  for _, pair in ipairs(history) do
    local step = free and m:map("multiply", pair.step, free) or pair.step
    local change = free and m:map("multiply", pair.change, free) or pair.change
    local curvature = dot(step, change)
    local is_sound = curvature > (free and math.max(dot(pair.step, pair.change) / 2, 0) or 0)
    if is_sound then
      usable[#usable + 1] = { step = step, change = change, curvature = curvature }
    end
  end
  return usable
end

--- The two-loop recursion. The step is the negative of the result.
---@param m accel.Algebra
---@param problem accel.ConvexProblem
---@param here accel.Iterate
---@param history accel.Curvature[]
---@return accel.Array
local function find_ascent(m, problem, here, history)
  local free = problem.l1
    and m:map("logical_or", m:map("logical_or", here.x, here.steepest), m:map("eq", problem.l1, 0))
  local usable = usable_pairs(m, history, free)
  local ascent, spare =
    m:keep(array.copy(here.steepest)), m:keep(native.empty({ #here.x }, "f64", "cpu"))
  local function add(factor, vector)
    ops.map(spare, "multiply", "f64", vector, factor)
    ops.map(ascent, "add", "f64", ascent, spare)
  end
  for i = #usable, 1, -1 do
    usable[i].share = dot(usable[i].step, ascent) / usable[i].curvature
    add(-usable[i].share, usable[i].change)
  end
  local last = usable[#usable]
  local scale = last and last.curvature / dot(last.change, problem.precondition(m, last.change))
    or 1
  ascent = m:map("multiply", problem.precondition(m, ascent), scale)
  for _, pair in ipairs(usable) do
    add(pair.share - dot(pair.change, ascent) / pair.curvature, pair.step)
  end
  return ascent
end

--- Stops at 0 each penalised variable that would leave the orthant.
---@param m accel.Algebra
---@param l1 accel.Array
---@param here accel.Iterate
---@param x accel.Array
---@return accel.Array
local function keep_to_orthant(m, l1, here, x)
  local side = m:where(m:map("eq", here.x, 0), m:map("negative", here.steepest), here.x)
  local stays = m:map("gt", m:map("multiply", x, m:map("sign", side)), 0)
  return m:where(m:map("logical_or", stays, m:map("eq", l1, 0)), x, 0)
end

--- Backtracks from a whole step. Near the end the values drown in rounding, and the slopes decide.
---@param m accel.Algebra
---@param problem accel.ConvexProblem
---@param here accel.Iterate
---@param ascent accel.Array
---@return accel.Iterate?
local function search_line(m, problem, here, ascent)
  local length = 1
  for _ = 1, MOST_TRIALS do
    local x = m:map("subtract", here.x, m:map("multiply", ascent, length))
    if problem.l1 then x = keep_to_orthant(m, problem.l1, here, x) end
    local step, shrink = m:map("subtract", x, here.x), 0.5
    local slope = dot(step, here.steepest)
    if slope < 0 then
      local there = visit(problem, x)
      local rise = there.value - here.value
      local is_level = math.abs(rise) <= problem.noise * here.value
      if rise <= SUFFICIENT * slope then return there end
      if is_level and dot(step, there.steepest) <= -0.8 * slope then return there end
      shrink = slope / (2 * (slope - rise))
    end
    length = length * (shrink > 0.1 and math.min(shrink, 0.5) or 0.1)
  end
end

---@param problem accel.ConvexProblem
---@param start accel.Array
---@return accel.Array x, integer rounds, number left the share of the value that remains, as estimated
function quasi_newton.minimise(problem, start)
  local here, history, rounds = visit(problem, start), {}, 0
  local least_scale = math.max(here.value / 100, 1e-300) -- for a value that falls towards 0
  while true do
    local m <close> = algebra.workspace()
    local ascent = find_ascent(m, problem, here, history)
    local left = math.abs(dot(ascent, here.steepest)) / 2 / math.max(here.value, least_scale)
    if left <= problem.goal or rounds == problem.most_rounds then return here.x, rounds, left end
    progress.converging(left, problem.goal, rounds / problem.most_rounds)
    local there = search_line(m, problem, here, ascent)
    if not there and #history == 0 then return here.x, rounds, left end
    if there then
      if #history == MEMORY then table.remove(history, 1) end
      history[#history + 1] = {
        step = view.alias(m:map("subtract", there.x, here.x)),
        change = view.alias(m:map("subtract", there.slopes, here.slopes)),
      }
      here, rounds = there, rounds + 1
    else
      history = {}
    end
  end
end

return quasi_newton
