--- Least squares with a penalty on the squared coefficients.
local algebra = require "accel.learn.algebra"
local array = require "accel.array"
local failure = require "accel.util.failure"
local is = require "accel.util.constraints"
local moments = require "accel.learn.moments"
local regressor = require "accel.learn.linear.regressor"
local solvers = require "accel.learn.linear.solvers"
local text = require "accel.util.text"

--- Solves for all targets at once, or each with a penalty of its own; nil if any of them fails.
---@param m accel.Algebra
---@param alpha number|number[]
---@param right accel.Array a column for each target
---@param solve fun(right: accel.Array, alpha: number): accel.Array?
---@return accel.Array?
local function by_target(m, alpha, right, solve)
  if type(alpha) == "number" then return solve(right, alpha) end
  local all
  for target, own in ipairs(alpha) do
    local range = { target, target }
    local column = solve(m:slice(right, {}, range), own)
    if not column then return nil end
    all = all or m:keep(array.full({ #column, #alpha }, 0, column.dtype, column.device))
    array.assign(m:slice(all, {}, range), column)
  end
  return all
end

---@param m accel.Algebra
---@param parameters table
---@param data accel.Data
---@return accel.Array, accel.Array
local function solve(m, parameters, data)
  local n, d = table.unpack(data.X.shape)
  local alpha, dtype, targets = parameters.alpha, data.X.dtype, data.Y and data.Y.shape[2]
  if type(alpha) == "table" and #alpha == 1 then alpha = alpha[1] end
  if type(alpha) == "table" and #alpha ~= targets then
    failure.raise("alpha has %s, but y has %d", text.count(#alpha, "value"), targets)
  end
  if parameters.positive or (n >= d and parameters.solver ~= "svd") then
    local whole, means = moments.gram(m, data)
    local gram = m:slice(whole, { 1, d }, { 1, d })
    local method = parameters.positive and solvers.positive or solvers.normal_equations
    local columns = by_target(
      m,
      alpha,
      m:slice(whole, { 1, d }, { d + 1 }),
      function(right, own) return method(m, gram, right, own, dtype) end
    )
    if columns then return columns, means end
  end
  local factor, means = moments.factor(m, data)
  local a, epsilon = m:slice(factor, {}, { 1, d }), algebra.EPSILON[dtype]
  local columns = by_target(
    m,
    alpha,
    m:slice(factor, {}, { d + 1 }),
    function(right, own) return solvers.penalised(m, a, right, own, epsilon) end
  )
  return assert(columns), means
end

local penalty = is.number { at_least = 0 }

return regressor.define {
  name = "Ridge",
  parameters = {
    alpha = { is.any_of(penalty, is.list_of(penalty)), default = 1 },
    positive = { is.boolean, default = false },
    solver = { is.one_of { "auto", "cholesky", "svd" }, default = "auto" },
  },
  solve = solve,
}
