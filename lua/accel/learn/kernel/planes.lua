--- With a linear kernel, each of a machine's decisions is a plane.
local algebra = require "accel.learn.algebra"
local array = require "accel.array"
local native = require "accel.native"
local reduce = require "accel.array.reduce"

local planes = {}

--- Rows are centred once their mean's square is this many times their variance.
local FAR <const> = 16

--- The rows to solve with, and their origin if that is not 0. Since the duals sum to 0, a shift
--- changes only the intercept; but far from the origin, products of rows would lose their digits.
---@param m accel.Algebra
---@param kernel accel.Kernel
---@param X accel.Array
---@return accel.Array, accel.Array?
function planes.centre(m, kernel, X)
  if kernel._kernel ~= "linear" then return X end
  local mean = m:along("mean", X, 1)
  local spread = reduce.whole("sum", m:along("var", X, 1))
  if reduce.whole("sum", m:map("square", mean)) <= FAR * spread then return X end
  return m:map("subtract", X, mean), mean
end

--- For each group of support vectors, their sums under each row of the duals.
---@param m accel.Algebra
---@param fit table
---@param origin accel.Array?
---@return accel.Array[]
local function group_sums(m, fit, origin)
  local vectors, duals = fit.support_vectors_, fit.dual_coef_
  local wide, sums, last = array.widest_real(vectors.device), {}, 0
  for group, count in ipairs(array.totable(fit.n_support_)) do
    local own <close> = algebra.workspace()
    local range = { last + 1, last + count }
    if count > 0 then
      local rows = own:keep(array.ready(own:slice(vectors, range), wide))
      local weights = own:keep(array.ready(own:slice(duals, {}, range), wide))
      local sum = own:product(weights, origin and own:map("subtract", rows, origin) or rows)
      sums[group] = m:keep(array.copy(sum))
    else
      sums[group] = m:keep(array.full({ #duals, vectors.shape[2] }, 0, wide, vectors.device))
    end
    last = last + count
  end
  return sums
end

--- Gives a fit its coef_, and moves its intercept_ back from the origin that it was solved about.
---@param fit table
---@param origin accel.Array?
function planes.add(fit, origin)
  local m <close> = algebra.workspace()
  local sums, intercepts, pair = group_sums(m, fit, origin), fit.intercept_, 0
  local normals =
    native.empty({ #intercepts, sums[1].shape[2] }, intercepts.dtype, intercepts.device)
  if #sums == 1 then array.assign(normals, sums[1]) end
  for first = 1, #sums do
    for second = first + 1, #sums do
      pair = pair + 1
      local normal = m:map("add", m:slice(sums[first], second - 1), m:slice(sums[second], first))
      array.assign(m:slice(normals, pair), normal)
    end
  end
  fit.coef_ = normals
  if not origin then return end
  local at_origin = m:along("sum", m:map("multiply", m:like(normals, sums[1]), origin), 2)
  array.assign(intercepts, m:map("subtract", intercepts, at_origin))
end

return planes
