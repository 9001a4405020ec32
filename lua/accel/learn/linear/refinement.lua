--- One step of iterative refinement. Where residuals are large, least squares loses digits in
--- proportion to the square of the condition number, and an accurate gradient wins them back.
local array = require "accel.array"
local ops = require("accel.native").ops
local reduce = require "accel.array.reduce"

local refinement = {}

--- Each column as a coarse part and the rest. Sums of products of coarse parts are exact.
---@param m accel.Algebra
---@param a accel.Array
---@return accel.Array, accel.Array
local function split(m, a)
  local pivots = m:map("multiply", m:along("max", m:map("abs", a), 1), 2 ^ 28 * math.sqrt(#a))
  local coarse = m:map("subtract", m:map("add", a, pivots), pivots)
  return coarse, m:map("subtract", a, coarse)
end

--- a' b, with about six more digits than a plain product.
---@param m accel.Algebra
---@param a accel.Array
---@param b accel.Array
---@return accel.Array
local function accurate_product(m, a, b)
  local a_coarse, a_rest = split(m, a)
  local b_coarse, b_rest = split(m, b)
  local rest = m:map("add", m:product(m:t(a_coarse), b_rest), m:product(m:t(a_rest), b))
  return m:map("add", m:product(m:t(a_coarse), b_coarse), rest)
end

--- Corrects a fit of f64 data of full rank.
---@param m accel.Algebra
---@param data accel.Data
---@param factor accel.Array the square triangle R of the centred X
---@param columns accel.Array
---@param means accel.Array of the columns of X and Y, which is corrected in place
---@return accel.Array columns
function refinement.step(m, data, factor, columns, means)
  local X, Y, d = m:like(data.X, factor), m:like(data.Y, factor), #columns
  local x_means, y_means = m:slice(means, { 1, d }), m:slice(means, { d + 1 })
  local residuals = m:map("subtract", Y, m:keep(ops.project(X, x_means, m:t(columns), y_means)))
  local weights = data.weights and m:column(m:like(data.weights, factor))
  if weights then residuals = m:map("multiply", residuals, weights) end
  local slopes = accurate_product(m, X, residuals)
  if data.centred then
    local totals =
      accurate_product(m, m:keep(array.full({ #X, 1 }, 1, X.dtype, X.device)), residuals)
    slopes = m:map("subtract", slopes, m:map("multiply", m:column(x_means), totals))
    local mass = weights and reduce.whole("sum", weights) or #X
    array.assign(y_means, m:map("add", y_means, m:map("divide", m:slice(totals, 1), mass)))
  end
  local function divide_by(triangle, right, lower)
    local solution = ops.solve_triangular(
      m:reshape(triangle, { 1, d, d }),
      m:reshape(right, { 1, d, right.shape[2] }),
      lower,
      false
    )
    return m:slice(m:keep(solution), 1)
  end
  return m:map("add", columns, divide_by(factor, divide_by(m:t(factor), slopes, true), false))
end

return refinement
