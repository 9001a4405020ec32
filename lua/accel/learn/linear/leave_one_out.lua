--- What a ridge fit would miss each row by if that row were left out, for any penalty, from one
--- decomposition. The misses are scaled by the square roots of the weights.
local algebra = require "accel.learn.algebra"
local array = require "accel.array"
local blocks = require "accel.learn.linear.blocks"
local factors = require "accel.linalg.factors"
local moments = require "accel.learn.moments"
local native = require "accel.native"
local rows = require "accel.learn.linear.rows"
local solvers = require "accel.learn.linear.solvers"
local view = require "accel.array.view"

local ops = native.ops

local leave_one_out = {}

--- Gets the misses of some rows, a column for each target, under the penalty of that number.
---@alias accel.TakeMisses fun(m: accel.Algebra, number: integer, range: integer[], misses: accel.Array)

--- Gives the fit for a penalty, or for a row of them with one for each target.
---@alias accel.FitWith fun(alpha: number|number[]): accel.Array, accel.Array

---@param m accel.Algebra
---@param along accel.Operand a row for each of `squares`
---@param squares accel.Array
---@param alpha number|number[]
---@return accel.Array
local function shrunk(m, along, squares, alpha)
  local penalty = type(alpha) == "table" and m:like(m:keep(array.from(alpha, "alphas")), squares)
    or alpha
  return m:map("divide", along, m:map("add", m:column(squares), penalty --[[@as accel.Operand]]))
end

--- The eigenvalues and vectors of the Gram matrix, and the targets' products along each.
---@param m accel.Algebra
---@param data accel.Data
---@param least_alpha number
---@return accel.Array squares, accel.Array vectors, accel.Array along, accel.Array means
local function decompose(m, data, least_alpha)
  local d = data.X.shape[2]
  local whole, means = moments.gram(m, data)
  local squares, vectors = m:keep(factors.eigh(m:slice(whole, { 1, d }, { 1, d }), true, true))
  local safe = solvers.WORST_CONDITION[data.X.dtype] * (view.slice(squares, 1) + least_alpha)
  if view.slice(squares, d) <= safe then
    return squares, vectors, m:product(m:t(vectors), m:slice(whole, { 1, d }, { d + 1 })), means
  end
  local factor = moments.factor(m, data)
  local u, values, vh = m:svd(m:slice(factor, {}, { 1, d }))
  local along =
    m:map("multiply", m:product(m:t(u), m:slice(factor, {}, { d + 1 })), m:column(values))
  return m:map("square", values), m:t(vh), along, means
end

---@param m accel.Algebra
---@param data accel.Data
---@param alphas number[]
---@param take accel.TakeMisses
---@return accel.FitWith
local function of_tall(m, data, alphas, take)
  local X, d = data.X, data.X.shape[2]
  local least_alpha = math.huge
  for _, alpha in ipairs(alphas) do
    least_alpha = math.min(least_alpha, alpha)
  end
  local squares, vectors, along, means = decompose(m, data, least_alpha)
  local function beside(a) return m:keep(array.ready(a, array.widest_real(X.device), X.device)) end
  local directions, x_means, y_means =
    beside(m:t(vectors)), beside(m:slice(means, { 1, d })), beside(m:slice(means, { d + 1 }))
  local own_share = data.centred and 1 / (data.weights and ops.weighted_sum(data.weights) or #X)
    or 0
  local inverses, fits = beside(shrunk(m, 1, squares, alphas)), {}
  for number, alpha in ipairs(alphas) do
    fits[number] = beside(shrunk(m, along, squares, alpha))
  end
  blocks.each(X, 1, function(block, own, range)
    local turned = block:keep(ops.project(own, x_means, directions, nil))
    local y = block:map("subtract", block:like(block:slice(assert(data.Y), range), own), y_means)
    local weights = data.weights and block:column(block:like(block:slice(data.weights, range), own))
      or 1
    local leverages =
      block:map("add", block:product(block:map("square", turned), inverses), own_share)
    local freedom = block:map("subtract", 1, block:map("multiply", leverages, weights))
    local factors_by_alpha = block:map("divide", block:map("sqrt", weights), freedom)
    for number, fit in ipairs(fits) do
      local one <close> = algebra.workspace()
      local residuals = one:map("subtract", y, one:product(turned, fit))
      take(
        one,
        number,
        range,
        one:map("multiply", residuals, one:slice(factors_by_alpha, {}, { number, number }))
      )
    end
  end)
  return function(alpha) return m:product(vectors, shrunk(m, along, squares, alpha)), means end
end

---@param m accel.Algebra
---@param data accel.Data
---@param alphas number[]
---@param take accel.TakeMisses
---@return accel.FitWith
local function of_wide(m, data, alphas, take)
  local found, n = rows.multiply(m, data), #data.X
  local squares, vectors = m:keep(factors.eigh(found.products, true, true))
  local kept = { 1, data.centred and n - 1 or n } -- the last direction is the intercept's
  squares, vectors = m:map("maximum", m:slice(squares, kept), 0), m:slice(vectors, {}, kept)
  local along, spread = m:product(m:t(vectors), found.Y), m:map("square", vectors)
  for number, alpha in ipairs(alphas) do
    local one <close> = algebra.workspace()
    local freedom =
      one:product(spread, one:column(one:map("divide", 1, one:map("add", squares, alpha))))
    local misses =
      one:map("divide", one:product(vectors, shrunk(one, along, squares, alpha)), freedom)
    take(one, number, { 1, n }, one:like(misses, found.roots))
  end
  return function(alpha)
    return rows.combine(m, data, found, m:product(vectors, shrunk(m, along, squares, alpha)))
  end
end

--- The misses that `take` gets are beside X, in the widest floats.
---@param m accel.Algebra
---@param data accel.Data
---@param alphas number[]
---@param take accel.TakeMisses
---@return accel.FitWith
function leave_one_out.run(m, data, alphas, take)
  return (#data.X > data.X.shape[2] + 1 and of_tall or of_wide)(m, data, alphas, take)
end

return leave_one_out
