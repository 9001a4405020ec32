--- Inverses, determinants and systems by LU, for accel's own code. Each takes square matrices or
--- stacks of one floating type, works where they lie, and checks and logs nothing.
local calls = require "accel.linalg.calls"
local ops = require("accel.native").ops
local stacks = require "accel.linalg.stacks"

local lu = {}

---@param a accel.Array
---@return accel.Array inverse meaningless if there is a singular matrix
---@return integer singular the position of the first matrix with a pivot of exactly 0, or 0
function lu.inverse(a)
  local flat <close> = stacks.flatten(a)
  local inverse, singular = ops.matrix_inverse(flat)
  return stacks.unflatten(inverse, stacks.leading(a.shape)), singular
end

---@param a accel.Array
---@param b accel.Array columns of right-hand sides, whose leading axes broadcast with a's
---@return accel.Array x
---@return integer singular as for `inverse`
function lu.solve(a, b)
  local leading = assert(stacks.common(a.shape, b.shape))
  local flat_a <close> = stacks.flatten(a, leading)
  local flat_b <close> = stacks.flatten(b, leading)
  local x, singular = ops.solve(flat_a, flat_b)
  return stacks.unflatten(x, leading), singular
end

--- Each result is a scalar for one matrix, and an array for a stack.
---@param a accel.Array
---@return any determinant, any sign, any log_magnitude
function lu.determinant(a)
  local flat <close> = stacks.flatten(a)
  local pivots <close> = ops.lu_pivots(flat)
  local product, sign, log_magnitude = ops.pivot_product(pivots)
  local leading = stacks.leading(a.shape)
  return stacks.unflatten(product, leading),
    stacks.unflatten(sign, leading),
    stacks.unflatten(calls.real(log_magnitude), leading)
end

return lu
