--- Products, powers and inverses of arrays. Each gives a new handle on its input's device.
local array = require "accel.array"
local failure = require "accel.util.failure"
local native = require "accel.native"
local numbers = require "accel.adapters.numbers"
local view = require "accel.array.view"

local ops = native.ops

local dense = {}

--- Up to here a float holds every integer, so BLAS gives what integer arithmetic would.
dense.EXACT_INTEGERS = 2 ^ 53

--- Below this many rows the library's own elimination is as fast as LAPACK's.
local LEAST_FOR_LAPACK <const> = 32

--- From this bound on its condition number, a matrix may be singular to the library.
local NEARLY_SINGULAR <const> = 1e12

--- The library compares pivots by their squares, which far from 1 overflow or vanish.
local SAFE_MAGNITUDE <const> = 1e100

---@param a accel.Array contiguous
---@return accel.Array
local function as_stack(a)
  local rows, columns = table.unpack(a.shape)
  return native.view(a, (native.layout(a)), { 1, rows, columns }, { rows * columns, columns, 1 })
end

---@param stack accel.Array of one matrix
---@return accel.Array
local function only_matrix(stack)
  local _, rows, columns = table.unpack(stack.shape)
  return native.view(stack, 0, { rows, columns }, { columns, 1 })
end

--- Of two of one type. Integers wrap.
---@param a accel.Array
---@param b accel.Array
---@return accel.Array
function dense.multiply(a, b)
  if a.dtype == "i64" then
    local x <close> = array.ready(a, "f64")
    local y <close> = array.ready(b, "f64")
    if numbers.largest(x) * numbers.largest(y) * #b < dense.EXACT_INTEGERS then
      local product <close> = dense.multiply(x, y)
      return array.ready(product, "i64")
    end
  end
  local left <close> = as_stack(a)
  local right <close> = as_stack(b)
  local product <close> = ops.matmul(left, right)
  return only_matrix(product)
end

---@param a accel.Array
---@param exponent integer at least 1
---@return accel.Array
function dense.power(a, exponent)
  if exponent == 1 then return view.alias(a) end
  local half <close> = dense.power(a, exponent // 2)
  local square <close> = dense.multiply(half, half)
  return exponent % 2 == 0 and view.alias(square) or dense.multiply(square, a)
end

---@param a accel.Array
---@return accel.Array? nil unless it is far from singular
function dense.invert_by_lapack(a)
  local floats <close> = array.ready(a, "f64")
  local largest = numbers.largest(floats)
  if largest > SAFE_MAGNITUDE or largest < 1 / SAFE_MAGNITUDE then return nil end
  local stack <close> = as_stack(floats)
  local inverse <close>, failed = ops.matrix_inverse(stack)
  if failed ~= 0 or #a * largest * numbers.largest(inverse) > NEARLY_SINGULAR then return nil end
  return only_matrix(inverse)
end

--- Whether a matrix is singular is for the library's own elimination to say.
---@param a accel.Array square
---@param mask accel.Array? of its integers
---@return accel.Array? inverse
---@return integer? rank if there is none
function dense.invert(a, mask)
  local n = #a
  local inverse = n >= LEAST_FOR_LAPACK and dense.invert_by_lapack(a)
  if inverse then return inverse end
  local on_host <close> = array.to(a, "cpu")
  local reduced <close>, integers, order, rank = native.reduce_rows(on_host, mask, true)
  native.release(integers)
  native.release(order)
  if rank < n then return nil, rank end
  local right_half <close> = native.view(reduced, n, { n, n }, { 2 * n, 1 })
  return array.ready(right_half, "f64", a.device)
end

---@param rows any
---@return accel.Numbers
function dense.read_square(rows)
  local held = numbers.read_rows(rows)
  if #held.values ~= held.values.shape[2] then failure.raise "the matrix is not square" end
  return held
end

---@param a accel.Array on any device
---@return table
function dense.write(a)
  local on_host <close> = a.device ~= "cpu" and array.to(a, "cpu")
  return native.write_numbers(on_host or a)
end

return dense
