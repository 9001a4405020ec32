--- The elastic net for one target. A pass over X gives every column's slope; the columns that matter
--- most form a working set; and coordinate descent on their Gram matrix needs no further pass.
local algebra = require "accel.learn.algebra"
local array = require "accel.array"
local descent = require "accel.learn.linear.descent"
local iteration = require "accel.learn.linear.iteration"
local moments = require "accel.learn.moments"
local native = require "accel.native"
local order = require "accel.array.order"
local progress = require "accel.progress"
local reduce = require "accel.array.reduce"
local selection = require "accel.array.select"
local tall = require "accel.learn.tall"
local view = require "accel.array.view"

local ops = native.ops
local dot = ops.weighted_sum

local working_sets = {}

local LARGEST_SET <const> = 2048

--- The objective is half the weighted sum of squares, plus l1 |w| + l2 w² / 2 for each coefficient.
---@class accel.NetProblem
---@field data accel.Data with one target
---@field l1 number
---@field l2 number
---@field positive boolean

---@class accel.WorkingSet
---@field columns accel.Array on the host, rising
---@field gram accel.Array with l2 on its diagonal
---@field means accel.Array on the host

--- By how much each slope pulls its coefficient away from 0.
---@param m accel.Algebra
---@param problem accel.NetProblem
---@param slopes accel.Array
---@return accel.Array
local function pulls_of(m, problem, slopes)
  if not problem.positive then return m:map("abs", slopes) end
  return m:map("maximum", m:map("negative", slopes), 0)
end

--- A bound on what the objective can still lose, as scikit-learn defines it.
---@param m accel.Algebra
---@param problem accel.NetProblem
---@param w accel.Array
---@param slopes accel.Array of the smooth part
---@param smooth_part number
---@return number
local function duality_gap(m, problem, w, slopes, smooth_part)
  local pulls, l1 = pulls_of(m, problem, slopes), problem.l1
  if l1 == 0 then
    local moving = m:where(m:map("eq", w, 0), pulls, slopes)
    return dot(moving, moving) / (problem.l2 > 0 and 2 * problem.l2 or 1)
  end
  local scale = math.min(l1 / reduce.whole("max", pulls), 1)
  return math.max(
    smooth_part * (1 - scale) ^ 2 + l1 * dot(m:map("abs", w)) + scale * dot(w, slopes),
    0
  )
end

--- The columns in use, and as many of the most promising others. If too many are in use, those
--- furthest from their best.
---@param m accel.Algebra
---@param problem accel.NetProblem
---@param w accel.Array
---@param slopes accel.Array
---@return accel.Array
local function choose_columns(m, problem, w, slopes)
  local d, is_used, pulls = #w, m:map("ne", w, 0), pulls_of(m, problem, slopes)
  local used = reduce.whole("sum", is_used)
  local affordable = math.floor(8 * math.sqrt(d)) -- whose Gram matrix costs about two passes
  if d <= math.max(affordable, math.min(1.25 * used, LARGEST_SET)) then
    return (m:keep(array.count_up(d, 1, 1, "cpu")))
  end
  local is_crowded = 1.25 * used > LARGEST_SET
  local unrest = is_crowded and m:map("abs", m:map("add", slopes, m:map("copysign", problem.l1, w)))
  local merits = m:where(is_used, unrest or math.huge, m:map("subtract", pulls, problem.l1))
  local promising = reduce.whole("sum", m:map("gt", merits, -0.25 * problem.l1))
  local count = math.max(math.min(promising, math.max(affordable, 2 * used), LARGEST_SET), 1)
  local best = m:slice(m:keep(order.argsort(merits, 1, true)), { 1, count })
  return (m:keep(order.sort(best, 1)))
end

---@param problem accel.NetProblem
---@param columns accel.Array
---@return accel.WorkingSet
local function gather(problem, columns)
  local m <close> = algebra.workspace()
  local X, data = problem.data.X, problem.data
  local chosen = #columns < X.shape[2] and m:keep(array.to(columns, X.device)) or nil
  local gram, means =
    moments.gram(m, { X = X, weights = data.weights, centred = data.centred, columns = chosen })
  gram = array.ready(gram, gram.dtype)
  ops.map(m:diagonal(gram), "add", gram.dtype, m:diagonal(gram), problem.l2)
  return { columns = view.alias(columns), gram = gram, means = array.ready(means, "f64", "cpu") }
end

--- Improves the set's coefficients in `w`.
---@param m accel.Algebra
---@param problem accel.NetProblem
---@param set accel.WorkingSet
---@param w accel.Array
---@param slopes accel.Array
---@param least_gain number
---@return number shift of the mean prediction
local function descend(m, problem, set, w, slopes, least_gain)
  local before = m:keep(array.take(w, set.columns))
  local own = m:keep(array.copy(m:like(before, set.gram)))
  local own_slopes = m:like(m:keep(array.take(slopes, set.columns)), set.gram)
  local l1 = m:keep(array.full({ #own }, problem.l1, own.dtype, own.device))
  descent.improve(set.gram, own, own_slopes, l1, problem.positive, least_gain)
  own = m:like(own, w)
  selection.put(w, set.columns, own, 1)
  return dot(m:map("subtract", own, before), set.means)
end

--- Half the weighted sum of the squares of y about its mean, and the mean.
---@param m accel.Algebra
---@param data accel.Data
---@return number, number
local function describe_target(m, data)
  local squares, mean =
    moments.gram(m, { X = assert(data.Y), weights = data.weights, centred = data.centred })
  return array.item(squares) / 2, array.item(mean)
end

---@class accel.NetOutcome
---@field rounds integer
---@field gap number
---@field converged boolean

--- Improves `fit` in place. It has the layout of iteration.pass.
---@param fit accel.Array
---@param problem accel.NetProblem
---@param parameters table with tol and max_iter
---@return accel.NetOutcome
function working_sets.improve(fit, problem, parameters)
  local m <close> = algebra.workspace()
  local data, w, intercept = problem.data, m:slice(fit, 1, { 2 }), m:slice(fit, 1, { 1, 1 })
  local X, mass = data.X, tall.mass(data.X, data.weights)
  local y = tall.map(m, function(own, column) return own:reshape(column, { #column }) end, data.Y)
  local loss = { kind = "insensitive", X = X, y = y, weights = data.weights }
  local scale, mean = describe_target(m, data)
  local origin = m:like(moments.middle(m, X, data.weights), fit)
  if problem.positive then ops.map(w, "maximum", "f64", w, 0) end
  array.assign(intercept, data.centred and mean - dot(origin, w) or 0)
  local goal, lowest, set = iteration.goal(parameters.tol, X.dtype) * scale, math.huge, nil
  local rounds = 0
  while true do
    local round <close> = algebra.workspace()
    local total, all_slopes = iteration.pass(round, loss, fit)
    -- An intercept that is off, if only by rounding, tilts each slope by about its column's mean.
    local tilt = data.centred and view.slice(all_slopes, 1, 1) or 0
    local slopes =
      round:map("subtract", round:slice(all_slopes, 1, { 2 }), round:map("multiply", origin, tilt))
    slopes = round:map("add", slopes, round:map("multiply", w, problem.l2))
    ops.map(intercept, "subtract", "f64", intercept, tilt / mass)
    total = total - tilt ^ 2 / mass / 2 + problem.l2 * dot(w, w) / 2
    local gap, objective =
      duality_gap(round, problem, w, slopes, total), total + problem.l1 * dot(round:map("abs", w))
    local is_bound = problem.l1 > 0 or problem.l2 > 0
    local is_enough = gap <= 2 * parameters.tol * scale
    local has_stalled = lowest - objective <= (is_enough and goal or 0)
    if is_bound and gap <= goal or has_stalled or rounds == parameters.max_iter then
      local is_level = math.abs(lowest - objective) <= 100 * algebra.EPSILON[X.dtype] * scale
      return { rounds = rounds, gap = gap / mass, converged = is_enough or has_stalled and is_level }
    end
    progress.converging(gap, goal, rounds / parameters.max_iter)
    local columns = choose_columns(round, problem, w, slopes)
    local is_known = set
      and #columns <= #set.columns
      and reduce.whole("all", round:keep(order.contains(set.columns, columns)))
    if not is_known then set = gather(problem, columns) end
    local shift = descend(round, problem, assert(set), w, slopes, goal * goal / scale)
    ops.map(intercept, "subtract", "f64", intercept, shift)
    lowest, rounds = objective, rounds + 1
  end
end

return working_sets
