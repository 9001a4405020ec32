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
---@alias accel.InteriorPoint { w: accel.Array, share: accel.Array, room: accel.Array, floor: accel.Array, ceiling: accel.Array }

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

local BOUNDED <const> = { "share", "room", "floor", "ceiling" }

--- The point after the longest step along `move`, of at most 1, that goes `part` of the way to a bound.
---@param m accel.Algebra
---@param point accel.InteriorPoint
---@param move accel.InteriorPoint
---@param part number
---@return accel.InteriorPoint
local function advance(m, point, move, part)
  local fastest
  for _, name in ipairs(BOUNDED) do
    local rate = m:map("divide", move[name], point[name])
    fastest = fastest and m:map("minimum", fastest, rate) or rate
  end
  local length, moved = part / math.max(-reduce.whole("min", fastest), part), {}
  for name, value in pairs(point) do
    moved[name] = m:map("add", value, m:map("multiply", move[name], length))
  end
  return moved
end

--- How far a point is from its bounds: the mean of the products that are 0 at the solution.
---@param m accel.Algebra
---@param point accel.InteriorPoint
---@return number
local function centrality(m, point)
  local below, above =
    m:map("multiply", point.share, point.floor), m:map("multiply", point.room, point.ceiling)
  return reduce.whole("mean", m:map("add", below, above)) / 2
end

--- A predictor and a corrector.
---@param m accel.Algebra
---@param problem accel.HingeProblem
---@param point accel.InteriorPoint
---@param lack accel.Array of each margin, at w
---@param drift accel.Array the shares' combination, less w
---@return accel.InteriorPoint
local function step(m, problem, point, lack, drift)
  local share, room, floor, ceiling = point.share, point.room, point.floor, point.ceiling
  local stiffness = m:map("add", m:map("divide", floor, share), m:map("divide", ceiling, room))
  local solve = factorise(m, problem, stiffness)
  local function newton(below, above) -- which the two kinds of product are to become
    local push = m:map(
      "add",
      lack,
      m:map("subtract", m:map("divide", below, share), m:map("divide", above, room))
    )
    local w = solve(m:map("add", drift, combination(m, problem, m:map("divide", push, stiffness))))
    local gain = m:map("divide", m:map("subtract", push, margins_of(m, problem, w)), stiffness)
    local function follow(product, multiplier, value, change)
      local left = m:map("subtract", product, m:map("multiply", multiplier, change))
      return m:map("subtract", m:map("divide", left, value), multiplier)
    end
    local loss = m:map("negative", gain)
    return {
      w = w,
      share = gain,
      room = loss,
      floor = follow(below, floor, share, gain),
      ceiling = follow(above, ceiling, room, loss),
    }
  end
  local bold, now = newton(0, 0), centrality(m, point)
  local aim = now * (centrality(m, advance(m, point, bold, 1)) / now) ^ 3
  local move = newton(
    m:map("subtract", aim, m:map("multiply", bold.share, bold.floor)),
    m:map("subtract", aim, m:map("multiply", bold.room, bold.ceiling))
  )
  return advance(m, point, move, 0.995)
end

---@param problem accel.HingeProblem
---@return accel.InteriorPoint
local function start(problem)
  local wanted = problem.wanted
  local sizes <close> = elementwise.unary("abs", wanted)
  local typical = reduce.whole("mean", sizes)
  local function filled(value) return array.full(wanted.shape, value, wanted.dtype, wanted.device) end
  return {
    w = array.full({ 1 + problem.X.shape[2] }, 0, wanted.dtype, wanted.device),
    share = filled(0.5),
    room = filled(0.5),
    floor = filled(typical),
    ceiling = filled(typical),
  }
end

--- The objective at w, and the bound on it that the shares give.
---@param m accel.Algebra
---@param problem accel.HingeProblem
---@param point accel.InteriorPoint
---@param lack accel.Array
---@param combined accel.Array
---@return number primal, number dual
local function objectives(m, problem, point, lack, combined)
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
  local point, lowest, bound = start(problem), math.huge, 0
  local rounds, idle = 0, 0
  while true do
    local m <close> = algebra.workspace()
    for _, part in pairs(point) do
      m:keep(part)
    end
    local lack = m:map("subtract", problem.wanted, margins_of(m, problem, point.w))
    local combined = combination(m, problem, point.share)
    local primal, dual = objectives(m, problem, point, lack, combined)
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
    point, rounds = step(m, problem, point, lack, m:map("subtract", combined, point.w)), rounds + 1
    for name, part in pairs(point) do
      point[name] = view.alias(part)
    end
  end
end

return interior
