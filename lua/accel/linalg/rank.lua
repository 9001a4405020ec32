--- The functions that decide which singular values count: lstsq, pinv and matrix_rank.
local arguments = require "accel.linalg.arguments"
local array = require "accel.array"
local calls = require "accel.linalg.calls"
local dtypes = require "accel.array.dtypes"
local elementwise = require "accel.array.elementwise"
local factors = require "accel.linalg.factors"
local failure = require "accel.util.failure"
local is = require "accel.util.constraints"
local lengths = require "accel.linalg.lengths"
local matmul = require "accel.array.matmul"
local native = require "accel.native"
local none = require "accel.util.none"
local options = require "accel.util.options"
local reduce = require "accel.array.reduce"
local stacks = require "accel.linalg.stacks"
local text = require "accel.util.text"
local view = require "accel.array.view"

local rank = {}

local EPSILON = { f32 = 2 ^ -23, c64 = 2 ^ -23, f64 = 2 ^ -52, c128 = 2 ^ -52 }

local tolerance = is.any_of(is.number { at_least = 0 }, is.none)

--- The relative size of a singular value that rounding alone could have made.
---@param a accel.Array
---@return number
local function noise_level(a) return EPSILON[a.dtype] * math.max(stacks.sides(a)) end

---@param value any
---@return number?
local function unless_none(value) return value ~= none and value or nil end

---@param a accel.Array
---@param b accel.Array
---@param x accel.Array
---@return accel.Array
local function squared_residuals(a, b, x)
  local fitted <close> = matmul.product(a, x, a.dtype, a.device)
  local errors <close> = elementwise.binary("subtract", b, fitted)
  local by_target <close> = view.transpose(errors)
  return lengths.sums_of_squares(by_target)
end

local lstsq_options = calls.schema { rcond = { is.any_of(is.number(), is.none) } }

---@param a_values accel.ArrayLike
---@param b_values accel.ArrayLike
---@param given { rcond: number?, device: string? }?
---@return accel.Array x, accel.Array residuals, integer rank, accel.Array singular_values
function rank.lstsq(a_values, b_values, given)
  local a, b = arguments.read(a_values, "a", b_values, "b")
  local _ <close> = a
  local _ <close> = b
  if a.ndim ~= 2 then failure.raise("a must be a matrix, got shape %s", text.shape(a.shape)) end
  if b.ndim > 2 or #b ~= #a then
    failure.raise(
      "b of shape %s does not fit a of shape %s",
      text.shape(b.shape),
      text.shape(a.shape)
    )
  end
  local wanted, m, n = options.read(lstsq_options, given), stacks.sides(a)
  local column <close> = b.ndim == 1 and view.insert_axis(b, 2)
  local call = { name = "lstsq", a = a, b = column or b, cost = 4, device = wanted.device }
  return calls.run(call, function(matrix, targets)
    local rcond = unless_none(wanted.rcond) or math.min(noise_level(matrix), 0.5)
    if rcond <= 0 or rcond >= 1 then rcond = EPSILON[matrix.dtype] / 2 end -- as LAPACK has it
    local flat_a <close> = stacks.flatten(matrix)
    local flat_b <close> = stacks.flatten(targets)
    local flat_x, values, found, failed =
      native.ops.least_squares(flat_a, flat_b, math.min(m, n), rcond)
    calls.check(failed, a, factors.SVD_FAILURE)
    local x <close> = stacks.unflatten(flat_x, {})
    values = stacks.unflatten(calls.real(values), {})
    local residuals = found == n and m > n and squared_residuals(matrix, targets, x)
      or native.empty({ 0 }, values.dtype, values.device)
    return view.reshape(x, column and { n } or x.shape), residuals, found, values
  end)
end

--- Which of each matrix's values exceed `absolute`, or else `relative` times its largest.
---@param values accel.Array not empty
---@param relative number
---@param absolute number?
---@return accel.Array mask with a row for each matrix
local function significant(values, relative, absolute)
  local count = values.shape[values.ndim]
  local rows <close> = array.reshape(values, { values.size // count, count })
  local sizes <close> = elementwise.unary("abs", rows)
  if absolute then return elementwise.binary("gt", sizes, absolute) end
  local largest <close> = reduce.along("max", sizes, 2)
  local column <close> = view.insert_axis(largest, 2)
  local cutoff <close> = elementwise.binary("multiply", column, relative)
  return elementwise.binary("gt", sizes, cutoff)
end

---@param a accel.Array
---@return accel.Array
local function adjoint(a)
  local conjugate <close> = dtypes.part[a.dtype] and elementwise.unary("conj", a)
  return stacks.transpose(conjugate or a)
end

--- v diag(1 / values) u*, over the values that count.
---@param v accel.Array
---@param values accel.Array
---@param u accel.Array
---@param rcond number
---@return accel.Array
local function compose_inverse(v, values, u, rcond)
  local mask <close> = significant(values, rcond)
  local kept <close> = view.reshape(mask, values.shape)
  local reciprocals <close> = elementwise.binary("divide", 1, values)
  local weights <close> = elementwise.where(kept, reciprocals, 0)
  local by_column <close> = view.insert_axis(weights, weights.ndim)
  local scaled <close> = elementwise.binary("multiply", v, by_column)
  local right <close> = adjoint(u)
  return matmul.product(scaled, right, u.dtype, u.device)
end

local pinv_options =
  calls.schema { rcond = { tolerance }, rtol = { tolerance }, hermitian = { is.boolean } }

---@param values accel.ArrayLike
---@param given { rcond: number?, rtol: number?, hermitian: boolean?, device: string? }?
---@return accel.Array
function rank.pinv(values, given)
  local a <close> = calls.matrices(values)
  local wanted = options.read(pinv_options, given)
  if unless_none(wanted.rcond) and wanted.rtol then failure.raise "give rcond or rtol, not both" end
  calls.check_matrices(a, wanted.hermitian)
  return calls.run({ name = "pinv", a = a, cost = 14, device = wanted.device }, function(ready)
    if ready.size == 0 then return stacks.transpose(array.copy(ready)) end
    local rcond = unless_none(wanted.rcond)
      or wanted.rtol == none and noise_level(ready)
      or wanted.rtol
      or 1e-15
    if wanted.hermitian then
      local eigenvalues, vectors = factors.eigh(ready, true, true)
      local _ <close> = vectors
      return compose_inverse(vectors, eigenvalues, vectors, rcond)
    end
    local u <close>, singular_values, vh = factors.svd(ready, "thin")
    local _ <close> = vh
    local v <close> = adjoint(vh)
    return compose_inverse(v, singular_values, u, rcond)
  end)
end

local rank_options =
  calls.schema { tol = { tolerance }, rtol = { tolerance }, hermitian = { is.boolean } }

--- A vector counts as one row.
---@param values accel.ArrayLike
---@param given { tol: number?, rtol: number?, hermitian: boolean?, device: string? }?
---@return integer|accel.Array
function rank.matrix_rank(values, given)
  local source <close> = array.from(values, "a")
  local row <close> = source.ndim == 1 and view.insert_axis(source, 1)
  local a, wanted = row or source, options.read(rank_options, given)
  local tol, rtol = unless_none(wanted.tol), unless_none(wanted.rtol)
  if tol and rtol then failure.raise "give tol or rtol, not both" end
  calls.check_matrices(a, wanted.hermitian)
  local leading = stacks.leading(a.shape)
  return calls.run(
    { name = "matrix_rank", a = a, cost = 4, device = wanted.device },
    function(ready)
      if ready.size == 0 then
        return #leading > 0 and array.full(leading, 0, "i64", ready.device) or 0
      end
      local spectrum <close> = wanted.hermitian and factors.eigh(ready, true, false)
        or factors.singular_values(ready)
      local mask <close> = significant(spectrum, rtol or noise_level(ready), tol)
      return stacks.unflatten(reduce.along("sum", mask, 2), leading)
    end
  )
end

return rank
