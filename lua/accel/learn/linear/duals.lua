--- The squared losses of LinearSVC and LinearSVR when the rows are few. The fit is a combination of the
--- rows, whose factors minimise a quadratic in the rows' products, so the search needs no pass over X.
local algebra = require "accel.learn.algebra"
local array = require "accel.array"
local curvature = require "accel.learn.linear.curvature"
local descent = require "accel.learn.linear.descent"
local iteration = require "accel.learn.linear.iteration"
local ops = require("accel.native").ops
local reduce = require "accel.array.reduce"
local rows = require "accel.learn.linear.rows"

local dot = ops.weighted_sum

local duals = {}

local MOST_ROWS <const>, MOST_ROUNDS <const> = 4096, 20

--- Stands in for the infinite cost of using a row that has no weight.
local PROHIBITIVE <const> = 1e200

--- The least of a'(products + costs)a / 2 - wanted'a + margin |a|, on the host.
---@class accel.DualProblem
---@field products accel.Array
---@field costs accel.Array for the diagonal
---@field wanted accel.Array
---@field margin number
---@field positive boolean
---@field rounding number of a product

--- What the fit's objective can still lose, and that objective, both over the penalty's strength.
---@param m accel.Algebra
---@param problem accel.DualProblem
---@param factors accel.Array
---@return number gap, number objective
local function duality_gap(m, problem, factors)
  local scores = m:reshape(m:product(problem.products, m:column(factors)), { #factors })
  local misses = m:map("subtract", problem.wanted, scores)
  if not problem.positive then misses = m:map("subtract", m:map("abs", misses), problem.margin) end
  misses = m:map("maximum", misses, 0)
  local penalty, size = dot(factors, scores) / 2, dot(m:map("abs", factors))
  local objective = penalty + dot(misses, m:map("divide", misses, problem.costs)) / 2
  local spent = penalty + dot(factors, m:map("multiply", factors, problem.costs)) / 2
  local bound = dot(factors, problem.wanted) - problem.margin * size - spent
  return objective - bound + problem.rounding * dot(factors, factors), objective
end

---@param m accel.Algebra
---@param problem accel.DualProblem
---@param goal number
---@param most_rounds integer
---@return accel.Array? factors unless they are worse than none
---@return integer rounds, boolean converged
local function minimise(m, problem, goal, most_rounds)
  local n, matrix = #problem.wanted, m:keep(array.copy(problem.products))
  ops.map(m:diagonal(matrix), "add", "f64", m:diagonal(matrix), problem.costs)
  local factors, slopes = m:keep(array.full({ n }, 0, "f64", "cpu")), m:map("negative", problem.wanted)
  local margins = m:keep(array.full({ n }, problem.margin, "f64", "cpu"))
  local _, at_first = duality_gap(m, problem, factors)
  local objective, rounds = at_first, 0
  repeat
    local own <close> = algebra.workspace()
    descent.improve(matrix, factors, slopes, margins, problem.positive, goal * goal * objective)
    local gap, reached = duality_gap(own, problem, factors)
    local has_stalled = math.abs(objective - reached) <= goal * reached
    objective, rounds = reached, rounds + 1
    if gap <= goal * objective then return factors, rounds, true end
  until rounds == most_rounds or has_stalled
  return objective < at_first and factors or nil, rounds, false
end

--- Nil unless X has few enough rows to gain from this. Otherwise a function that sets a fit of one score
--- for any loss on X. If that has not converged, it is still a start for another search.
---@param m accel.Algebra
---@param X accel.Array
---@param penalty accel.Penalty
---@param parameters table with fit_intercept, tol and max_iter
---@return (fun(fit: accel.Array, loss: accel.Loss): integer, boolean)?
function duals.solver(m, X, penalty, parameters)
  local n, d = table.unpack(X.shape)
  local is_short = n <= math.min(d, MOST_ROWS) or d > curvature.WIDEST and n <= MOST_ROWS // 2
  if penalty.l1 > 0 or not is_short then return nil end
  local data = { X = X, centred = false }
  local found, lift = rows.multiply(m, data), parameters.fit_intercept and penalty.intercept_scaling ^ 2 or 0
  local products = m:keep(array.ready(found.products, "f64", "cpu"))
  ops.map(products, "add", "f64", products, lift)
  local rounding = reduce.whole("max", m:diagonal(products)) * algebra.EPSILON[found.roots.dtype]
  return function(fit, loss)
    local own <close> = algebra.workspace()
    local y, is_hinge = own:like(loss.y, fit), loss.kind == "hinge"
    local ones = own:keep(array.full({ n }, 1, "f64", "cpu"))
    local costs = own:map("divide", penalty.l2, own:like(loss.weights or ones, fit))
    local signed = is_hinge and own:map("multiply", products, y) or products
    if is_hinge then ops.map(signed, "multiply", "f64", signed, own:column(y)) end
    local factors, rounds, converged = minimise(own, {
      products = signed,
      costs = own:map("minimum", costs, PROHIBITIVE),
      wanted = is_hinge and ones or y,
      margin = loss.margin or 0,
      positive = is_hinge,
      rounding = math.sqrt(n) * rounding,
    }, iteration.goal(parameters.tol, X.dtype), math.min(parameters.max_iter, MOST_ROUNDS))
    if not factors then return rounds, false end
    if is_hinge then factors = own:map("multiply", factors, y) end
    local column = rows.combine(own, data, found, own:column(factors))
    array.assign(own:slice(fit, {}, { 2 }), own:like(own:t(column), fit))
    array.assign(own:slice(fit, {}, 1), lift * dot(factors))
    return rounds, converged
  end
end

return duals
