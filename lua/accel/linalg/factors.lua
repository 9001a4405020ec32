--- Factorisations of matrices or stacks of a floating type, worked out where they lie.
local calls = require "accel.linalg.calls"
local ops = require("accel.native").ops
local stacks = require "accel.linalg.stacks"

local factors = {}

---@param a accel.Array
---@param lower boolean
---@return accel.Array
function factors.cholesky(a, lower)
  local flat <close> = stacks.flatten(a)
  local factor, failed = ops.cholesky(flat, lower)
  calls.check(failed, a, "is not positive definite")
  return stacks.unflatten(factor, stacks.leading(a.shape))
end

--- In mode "r", q has no columns.
---@param a accel.Array
---@param mode "reduced"|"complete"|"r"
---@return accel.Array q, accel.Array r
function factors.qr(a, mode)
  local flat <close> = stacks.flatten(a)
  local m, n = stacks.sides(a)
  local inner, leading = mode == "complete" and m or math.min(m, n), stacks.leading(a.shape)
  local q, r = ops.qr(flat, inner, mode == "r" and 0 or inner)
  return stacks.unflatten(q, leading), stacks.unflatten(r, leading)
end

---@param a accel.Array
---@param lower boolean
---@param with_vectors boolean
---@return accel.Array values, accel.Array vectors
function factors.eigh(a, lower, with_vectors)
  local flat <close> = stacks.flatten(a)
  local values, vectors, failed = ops.eigh(flat, lower, with_vectors and flat.shape[2] or 0)
  calls.check(failed, a, "has eigenvalues that did not converge")
  local leading = stacks.leading(a.shape)
  return stacks.unflatten(calls.real(values), leading), stacks.unflatten(vectors, leading)
end

factors.SVD_FAILURE = "has singular values that did not converge"

---@param a accel.Array
---@param vectors "none"|"thin"|"full"
---@return accel.Array u, accel.Array values, accel.Array vh
function factors.svd(a, vectors)
  local flat <close> = stacks.flatten(a)
  local m, n = stacks.sides(a)
  local k, leading = math.min(m, n), stacks.leading(a.shape)
  local counts = ({ none = { 0, 0 }, thin = { k, k }, full = { m, n } })[vectors]
  local u, values, vh, failed = ops.svd(flat, k, counts[1], counts[2])
  calls.check(failed, a, factors.SVD_FAILURE)
  return stacks.unflatten(u, leading),
    stacks.unflatten(calls.real(values), leading),
    stacks.unflatten(vh, leading)
end

---@param a accel.Array
---@return accel.Array
function factors.singular_values(a) return (select(2, factors.svd(a, "none"))) end

return factors
