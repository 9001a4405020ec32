--- Positive definite matrices, by way of their Cholesky factors.
local array = require "accel.array"
local ops = require("accel.native").ops
local reduce = require "accel.array.reduce"
local view = require "accel.array.view"

local definite = {}

--- Nil if the matrix is not positive definite.
---@param m accel.Algebra
---@param matrix accel.Array
---@param lower boolean
---@return accel.Array?
function definite.factor(m, matrix, lower)
  local factor, failed = ops.cholesky(m:keep(view.insert_axis(matrix, 1)), lower)
  m:keep(factor)
  return failed == 0 and m:slice(factor, 1) or nil
end

--- Solves a triangular system.
---@param m accel.Algebra
---@param triangle accel.Array
---@param right accel.Array
---@param lower boolean
---@return accel.Array
function definite.substitute(m, triangle, right, lower)
  local function stacked(a) return m:keep(view.insert_axis(a, 1)) end
  local solution = ops.solve_triangular(stacked(triangle), stacked(right), lower, false)
  return m:slice(m:keep(solution), 1)
end

---@param m accel.Algebra
---@param lower accel.Array the factor
---@param right accel.Array
---@return accel.Array
function definite.solve(m, lower, right)
  return definite.substitute(m, m:t(lower), definite.substitute(m, lower, right, true), false)
end

--- Roughly, by inverse iteration from a start that has no pattern.
---@param m accel.Algebra
---@param lower accel.Array the factor
---@return number
function definite.least_eigenvalue(m, lower)
  local places = m:like(m:keep(array.count_up(#lower, 1, 1, "cpu")), lower)
  local column, growth = m:column(m:map("sin", m:map("square", places))), 1
  for _ = 1, 3 do
    column = definite.solve(m, lower, m:map("divide", column, growth))
    growth = reduce.whole("max", m:map("abs", column))
  end
  return 1 / growth
end

return definite
