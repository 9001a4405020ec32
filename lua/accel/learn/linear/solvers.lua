--- Least squares with a ridge penalty, which may be 0, from the summaries of moments.lua. Each solver
--- gives a column of coefficients for each target.
local algebra = require "accel.learn.algebra"
local array = require "accel.array"
local definite = require "accel.learn.definite"
local elementwise = require "accel.array.elementwise"
local lu = require "accel.linalg.lu"
local reduce = require "accel.array.reduce"
local view = require "accel.array.view"

local solvers = {}

--- The normal equations lose this factor of the data's precision at most.
solvers.WORST_CONDITION = { f32 = 3e2, f64 = 1e6 }

--- Beyond this size the inverse costs much more than a factor and an estimate of the condition.
local LARGEST_INVERTED <const> = 256

---@param m accel.Algebra
---@param matrix accel.Array
---@param right accel.Array
---@param worst_condition number
---@return accel.Array?
local function solve_if_safe(m, matrix, right, worst_condition)
  local function norm(a) return reduce.whole("max", m:along("sum", m:map("abs", a), 1)) end
  if #matrix > LARGEST_INVERTED then
    local lower = definite.factor(m, matrix, true)
    local is_safe = lower and norm(matrix) <= worst_condition * definite.least_eigenvalue(m, lower)
    return is_safe and definite.solve(m, assert(lower), right) or nil
  end
  local inverse, singular = lu.inverse(matrix)
  m:keep(inverse)
  local is_safe = singular == 0 and norm(matrix) * norm(inverse) <= worst_condition
  return is_safe and m:product(inverse, right) or nil
end

--- Solves (gram + alpha I) x = right, or gives nil if that would lose too many digits. The matrix is
--- scaled to a unit diagonal first, so that the units of the columns do not count against it.
---@param m accel.Algebra
---@param gram accel.Array
---@param right accel.Array
---@param alpha number
---@param dtype accel.Dtype of the data
---@return accel.Array?
function solvers.normal_equations(m, gram, right, alpha, dtype)
  local scales = m:map("sqrt", m:map("add", m:diagonal(gram), alpha))
  local least = reduce.whole("min", scales)
  if least ~= least or least == 0 then return nil end
  local scaled, column = m:map("divide", gram, scales), m:column(scales)
  elementwise.binary("divide", scaled, column, scaled)
  array.assign(m:diagonal(scaled), 1)
  local solution = solve_if_safe(m, scaled, m:map("divide", right, column), solvers.WORST_CONDITION[dtype])
  return solution and m:map("divide", solution, column)
end

--- The shortest solution of the least-squares problem, and its rank. Rank is judged with the columns
--- scaled to the same rounding error, and so does not depend on their units.
---@param m accel.Algebra
---@param a accel.Array
---@param right accel.Array
---@param epsilon number the precision of the data
---@param offsets accel.Array? what centring took from the columns, whose rounding it left behind
---@return accel.Array solution, integer rank
function solvers.shortest(m, a, right, epsilon, offsets)
  local d = a.shape[2]
  local growth, lengths = math.max(d, 16), m:map("sqrt", m:along("sum", m:map("square", a), 1))
  lengths =
    m:divisors(m:map("add", lengths, offsets and m:map("multiply", offsets, 2 / growth) or 0))
  local u, values, vh = m:svd(m:map("divide", a, lengths))
  local rank =
    reduce.whole("sum", m:map("gt", values, math.max(view.slice(values, 1), 1) * epsilon * growth))
  if rank == 0 then return m:keep(array.full({ d, right.shape[2] }, 0, a.dtype, a.device)), 0 end
  local kept = { 1, rank }
  local v = m:t(m:slice(vh, kept))
  local along =
    m:map("divide", m:product(m:t(m:slice(u, {}, kept)), right), m:column(m:slice(values, kept)))
  local solution = m:map("divide", m:product(v, along), m:column(lengths))
  if rank == d then return solution, rank end
  local rows = m:basis(m:map("multiply", v, m:column(lengths))) -- they span the rows of `a`
  return m:product(rows, m:product(m:t(rows), solution)), rank
end

--- The same with a penalty above 0, which is least squares on `a` with sqrt(alpha) I below it.
---@param m accel.Algebra
---@param a accel.Array
---@param right accel.Array
---@param alpha number
---@param epsilon number
---@return accel.Array
function solvers.penalised(m, a, right, alpha, epsilon)
  local rows, d = table.unpack(a.shape)
  if rows < d then -- the solution lies in the span of the rows, where the problem is square
    local span = m:basis(m:t(a))
    return m:product(span, solvers.penalised(m, m:product(a, span), right, alpha, epsilon))
  end
  local function extended(top)
    local tall = m:keep(array.full({ rows + d, top.shape[2] }, 0, a.dtype, a.device))
    array.assign(m:slice(tall, { 1, rows }), top)
    return tall
  end
  local stacked = extended(a)
  array.assign(m:diagonal(m:slice(stacked, { rows + 1 })), math.sqrt(alpha))
  return (solvers.shortest(m, stacked, extended(right), epsilon))
end

--- Solves for the free variables alone, with the others at 0.
---@param gram accel.Array
---@param right accel.Array
---@param free integer[]
---@return number[]?
local function solve_among(gram, right, free)
  local m <close> = algebra.workspace()
  local picks = m:keep(array.from(free, "free", "i64"))
  local square = m:keep(array.take(m:t(m:keep(array.take(gram, picks))), picks))
  local solution, singular = lu.solve(square, m:column(m:keep(array.take(right, picks))))
  return singular == 0 and array.totable(m:reshape(m:keep(solution), { #free })) or nil
end

--- Moves x towards the best point of its free variables, freezing each that would pass 0.
---@param gram accel.Array
---@param right accel.Array
---@param x number[]
---@param free integer[] of which the last is new
---@return integer[]? free those that are left, or nil if the new one cannot rise
local function descend(gram, right, x, free)
  local best = solve_among(gram, right, free)
  if not best or best[#free] <= 0 then return nil end
  while best do
    local share, blocker, still_free = 1, nil, {}
    for i, variable in ipairs(free) do
      local room = best[i] <= 0 and x[variable] / (x[variable] - best[i])
      if room and room <= share then
        share, blocker = room, variable
      end
    end
    for i, variable in ipairs(free) do
      x[variable] = variable == blocker and 0
        or math.max(x[variable] + share * (best[i] - x[variable]), 0)
      still_free[#still_free + 1] = x[variable] > 0 and variable or nil
    end
    free = still_free
    best = blocker and #free > 0 and solve_among(gram, right, free) or nil
  end
  return free
end

--- Lawson and Hanson's active-set method, on the host, for a Gram matrix with a unit diagonal.
---@param gram accel.Array
---@param right accel.Array
---@return number[]
local function nonnegative(gram, right)
  local x, free, refused = array.totable(array.full({ #right }, 0, "f64", "cpu")), {}, {}
  local least_slope = 16
    * algebra.EPSILON.f64
    * reduce.whole("max", elementwise.unary("abs", right))
  for _ = 1, 30 * #x do
    local m <close> = algebra.workspace()
    local reached = m:reshape(m:product(gram, m:column(m:keep(array.from(x, "x")))), { #x })
    local steepest, most = nil, least_slope
    for i, slope in ipairs(array.totable(m:map("subtract", right, reached))) do
      if x[i] == 0 and not refused[i] and slope > most then
        steepest, most = i, slope
      end
    end
    if not steepest then break end
    local widened = table.move(free, 1, #free, 1, {})
    widened[#widened + 1] = steepest
    local left = descend(gram, right, x, widened)
    if left then
      free, refused = left, {}
    else
      refused[steepest] = true
    end
  end
  return x
end

--- As `normal_equations`, with no coefficient below 0.
---@param m accel.Algebra
---@param gram accel.Array
---@param right accel.Array
---@param alpha number
---@return accel.Array
function solvers.positive(m, gram, right, alpha)
  local own = m:keep(array.copy(m:keep(array.ready(gram, "f64", "cpu"))))
  elementwise.binary("add", m:diagonal(own), alpha, m:diagonal(own))
  local scales = m:divisors(m:map("sqrt", m:map("maximum", m:diagonal(own), 0)))
  local scaled = m:map("divide", m:map("divide", own, scales), m:column(scales))
  local sides, solutions = m:map("divide", m:t(m:like(right, own)), scales), {}
  for target = 1, #sides do
    solutions[target] = nonnegative(scaled, m:slice(sides, target))
  end
  return m:like(m:t(m:map("divide", m:keep(array.from(solutions, "solutions")), scales)), gram)
end

--- The fit whose intercepts make it pass through the means.
---@param m accel.Algebra
---@param columns accel.Array
---@param means accel.Array of the columns of X, and then those of Y
---@param fields table?
---@return accel.LinearFit
function solvers.through_means(m, columns, means, fields)
  local coefficients, d = m:t(columns), #columns
  local at_mean = m:along("sum", m:map("multiply", coefficients, m:slice(means, { 1, d })), 2)
  local intercepts = m:map("subtract", m:slice(means, { d + 1 }), at_mean)
  return { coefficients = coefficients, intercepts = intercepts, fields = fields }
end

return solvers
