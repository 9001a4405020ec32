--- Linear support vector machines whose loss has a corner, by Mehrotra's interior-point method on the
--- dual. It takes a few dozen rounds whatever C and the data's scale, each of them a Gram matrix.
---
--- With z = (scaling, x) for each row, it minimises |w|² / 2 plus, for each row and each side of its
--- loss, cost * max(0, wanted - sign * z.w). The dual gives each of those a `share` from 0 to 1, and
--- then w is the sum of cost * share * sign * z.
local algebra = require "accel.learn.algebra"
local array = require "accel.array"
local blocks = require "accel.learn.linear.blocks"
local elementwise = require "accel.array.elementwise"
local iteration = require "accel.learn.linear.iteration"
local lu = require "accel.linalg.lu"
local native = require "accel.native"
local progress = require "accel.progress"
local reduce = require "accel.array.reduce"
local view = require "accel.array.view"

local ops = native.ops

local interior = {}

--- A fit ends after so many rounds without a gain, which only rounding can cause.
local PATIENCE <const> = 5

--- The arrays but X are in the widest floats.
---@class accel.HingeProblem
---@field X accel.Array
---@field scaling number 0 for no intercept
---@field pulls accel.Array cost * sign, with a row for each side and a column for each row of X
---@field wanted accel.Array the same, times cost

--- `share` and `room` add up to 1, and `floor` and `ceiling` are the multipliers of their bounds.
---@alias accel.InteriorPoint table<"w"|"share"|"room"|"floor"|"ceiling", accel.Array>

---@param m accel.Algebra
---@param problem accel.HingeProblem
---@param w accel.Array
---@return accel.Array
local function margins_of(m, problem, w)
  local scores = m:keep(native.empty({ #problem.X }, w.dtype, w.device))
  local coefficients = m:reshape(m:slice(w, { 2 }), { 1, #w - 1 })
  local intercept = m:map("multiply", m:slice(w, { 1, 1 }), problem.scaling)
  blocks.each(problem.X, 1, function(block, rows, range)
    local own = block:keep(ops.project(rows, nil, coefficients, intercept))
    array.assign(block:slice(scores, range), block:slice(own, {}, 1))
  end)
  return m:map("multiply", problem.pulls, scores)
end

--- The w that these shares add up to.
---@param m accel.Algebra
---@param problem accel.HingeProblem
---@param shares accel.Array
---@return accel.Array
local function combination(m, problem, shares)
  local of_rows = m:along("sum", m:map("multiply", shares, problem.pulls), 1)
  local total = m:keep(array.full({ 1, 1 + problem.X.shape[2] }, 0, shares.dtype, shares.device))
  local intercept, others = m:slice(total, 1, { 1, 1 }), m:slice(total, {}, { 2 })
  array.assign(intercept, m:map("multiply", m:along("sum", m:column(of_rows), 1), problem.scaling))
  blocks.each(problem.X, 1, function(block, rows, range)
    local part = block:product(block:t(block:column(block:slice(of_rows, range))), rows)
    ops.map(others, "add", total.dtype, others, part)
  end)
  return m:slice(total, 1)
end

--- The matrix of Newton's equations for w, as a function that solves them.
---@param m accel.Algebra
---@param problem accel.HingeProblem
---@param stiffness accel.Array of each share
---@return fun(right: accel.Array): accel.Array
local function factorise(m, problem, stiffness)
  local width, dtype, device = 1 + problem.X.shape[2], stiffness.dtype, stiffness.device
  local weights = m:along("sum", m:map("divide", m:map("square", problem.pulls), stiffness), 1)
  local function zeros(shape) return m:keep(array.full(shape, 0, dtype, device)) end
  local total, part, no_shift = zeros { width, width }, zeros { width, width }, zeros { width }
  blocks.each(problem.X, 1, function(block, rows, range)
    ops.moments(part, rows, nil, block:slice(weights, range), no_shift)
    ops.map(total, "add", dtype, total, part)
  end)
  total = m:summary(total)
  for _, edge in ipairs { m:slice(total, 1), m:slice(total, {}, 1) } do
    ops.map(edge, "multiply", total.dtype, edge, problem.scaling)
  end
  ops.map(m:diagonal(total), "add", total.dtype, m:diagonal(total), 1)
  return function(right)
    local solution = m:keep((lu.solve(total, m:column(m:like(right, total)))))
    return m:like(m:slice(solution, {}, 1), right)
  end
end

--- Hands the arrays of a point to another workspace.
---@param m accel.Algebra
---@param point accel.InteriorPoint
---@return accel.InteriorPoint
local function kept_by(m, point)
  for name, part in pairs(point) do
    point[name] = m:keep(view.alias(part))
  end
  return point
end

--- The length, of at most 1, of a step along `move` that goes `part` of the way to the first bound.
---@param point accel.InteriorPoint
---@param move accel.InteriorPoint
---@param part number
---@return number
local function longest_step(point, move, part)
  local fastest <close> = elementwise.binary("divide", move.share, point.share)
  for _, name in ipairs { "room", "floor", "ceiling" } do
    local rate <close> = elementwise.binary("divide", move[name], point[name])
    elementwise.binary("minimum", fastest, rate, fastest)
  end
  return part / math.max(-reduce.whole("min", fastest), part)
end

---@param point accel.InteriorPoint which is changed
---@param move accel.InteriorPoint
---@param length number
local function advance(point, move, length)
  for name, part in pairs(point) do
    local change <close> = elementwise.binary("multiply", move[name], length)
    elementwise.binary("add", part, change, part)
  end
end

--- The mean of the products that are 0 at the solution, between the parts of two points or moves.
---@param a accel.InteriorPoint
---@param b accel.InteriorPoint
---@return number
local function mean_product(a, b)
  local m <close> = algebra.workspace()
  local size = a.share.size
  local function dot(x, y) return ops.weighted_sum(m:reshape(x, { size }), m:reshape(y, { size })) end
  return (dot(a.share, b.floor) + dot(a.room, b.ceiling)) / (2 * size)
end

--- What a multiplier becomes by Newton's step, if its bounded value stays as it is.
---@param aim number for their product
---@param value accel.Array
---@param first accel.Array? with `second`, the predictor's changes to the two
---@param second accel.Array?
---@return accel.Array
local function aimed(aim, value, first, second)
  local product = elementwise.binary("multiply", first or value, second or 0)
  elementwise.binary("subtract", aim, product, product)
  return elementwise.binary("divide", product, value, product)
end

--- Turns that into the multiplier's change, given the change of its value.
---@param target accel.Array
---@param multiplier accel.Array
---@param value accel.Array
---@param change accel.Array
local function follow(target, multiplier, value, change)
  local scaled <close> = elementwise.binary("divide", change, value)
  elementwise.binary("add", scaled, 1, scaled)
  elementwise.binary("multiply", scaled, multiplier, scaled)
  elementwise.binary("subtract", target, scaled, target)
end

--- A predictor and a corrector, which change the point.
---@param m accel.Algebra
---@param problem accel.HingeProblem
---@param point accel.InteriorPoint
---@param lack accel.Array of each margin, at w
---@param drift accel.Array the shares' combination, less w
local function step(m, problem, point, lack, drift)
  local share, room, floor, ceiling = point.share, point.room, point.floor, point.ceiling
  local stiffness = m:map("divide", floor, share)
  elementwise.binary("add", stiffness, m:map("divide", ceiling, room), stiffness)
  local solve = factorise(m, problem, stiffness)
  local function newton(aim, bold)
    local own <close> = algebra.workspace()
    local move = {
      floor = own:keep(aimed(aim, share, bold.share, bold.floor)),
      ceiling = own:keep(aimed(aim, room, bold.room, bold.ceiling)),
    }
    local push = own:map("subtract", move.floor, move.ceiling)
    elementwise.binary("add", push, lack, push)
    move.w =
      solve(own:map("add", drift, combination(own, problem, own:map("divide", push, stiffness))))
    elementwise.binary("subtract", push, margins_of(own, problem, move.w), push)
    move.share = elementwise.binary("divide", push, stiffness, push)
    move.room = own:map("negative", move.share)
    follow(move.floor, floor, share, move.share)
    follow(move.ceiling, ceiling, room, move.room)
    return kept_by(m, move)
  end
  local bold, now = newton(0, {}), mean_product(point, point)
  local length = longest_step(point, bold, 1)
  local then_reached = (1 - length) * now + length ^ 2 * mean_product(bold, bold)
  local move = newton(now * (math.max(then_reached, 0) / now) ^ 3, bold)
  advance(point, move, longest_step(point, move, 0.995))
end

---@param m accel.Algebra
---@param problem accel.HingeProblem
---@return accel.InteriorPoint
local function start(m, problem)
  local wanted = problem.wanted
  local sizes <close> = elementwise.unary("abs", wanted)
  local typical = reduce.whole("mean", sizes)
  local function filled(value)
    return m:keep(array.full(wanted.shape, value, wanted.dtype, wanted.device))
  end
  return {
    w = m:keep(array.full({ 1 + problem.X.shape[2] }, 0, wanted.dtype, wanted.device)),
    share = filled(0.5),
    room = filled(0.5),
    floor = filled(typical),
    ceiling = filled(typical),
  }
end

--- The objective at w, and the bound on it that the shares give.
---@param problem accel.HingeProblem
---@param point accel.InteriorPoint
---@param lack accel.Array
---@param combined accel.Array
---@return number primal, number dual
local function objectives(problem, point, lack, combined)
  local m <close> = algebra.workspace()
  local primal = reduce.whole("sum", m:map("maximum", lack, 0))
    + ops.weighted_sum(point.w, point.w) / 2
  local earned = reduce.whole("sum", m:map("multiply", point.share, problem.wanted))
  return primal, earned - ops.weighted_sum(combined, combined) / 2
end

--- Puts the solution in `fit`, which has the layout of iteration.pass.
---@param fit accel.Array
---@param problem accel.HingeProblem
---@param parameters table with tol and max_iter
---@return integer rounds, boolean converged
function interior.solve(fit, problem, parameters)
  local goal = iteration.goal(parameters.tol, problem.wanted.dtype)
  local whole <close> = algebra.workspace()
  local point, lowest, bound = start(whole, problem), math.huge, 0
  local rounds, idle = 0, 0
  while true do
    local m <close> = algebra.workspace()
    local lack = m:map("subtract", problem.wanted, margins_of(m, problem, point.w))
    local combined = combination(m, problem, point.share)
    local primal, dual = objectives(problem, point, lack, combined)
    local is_close = lowest - bound <= 1e-3 * lowest and lowest < math.huge
    idle = (primal < lowest or dual > bound or not is_close) and 0 or idle + 1
    if primal < lowest then array.assign(m:slice(fit, 1), m:like(point.w, fit)) end
    lowest, bound = primal < lowest and primal or lowest, dual > bound and dual or bound
    local gap = lowest - bound
    if
      gap <= goal * lowest
      or idle == PATIENCE
      or primal ~= primal
      or rounds == parameters.max_iter
    then
      ops.map(
        m:slice(fit, 1, { 1, 1 }),
        "multiply",
        "f64",
        m:slice(fit, 1, { 1, 1 }),
        problem.scaling
      )
      return rounds, gap <= math.max(parameters.tol, math.sqrt(goal)) * lowest
    end
    progress.converging(gap / lowest, goal, rounds / parameters.max_iter)
    step(m, problem, point, lack, m:map("subtract", combined, point.w))
    rounds = rounds + 1
  end
end

return interior
