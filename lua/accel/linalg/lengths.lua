--- Vector norms along the last axis of a floating array with at least two.
local array = require "accel.array"
local dtypes = require "accel.array.dtypes"
local elementwise = require "accel.array.elementwise"
local native = require "accel.native"
local reduce = require "accel.array.reduce"
local view = require "accel.array.view"

local lengths = {}

--- Squares that underflowed cannot matter to a sum above this.
local SAFE_SUM = { f32 = 2 ^ -80, f64 = 2 ^ -900 }

--- `x` with its last axis moved to where that makes it contiguous, if anywhere, and that place.
---@param x accel.Array
---@return accel.Array, integer
local function as_stored(x)
  for axis = x.ndim, 1, -1 do
    local moved <close> = view.move_axis(x, x.ndim, axis)
    if select(3, native.layout(moved)) then return view.alias(moved), axis end
  end
  return view.alias(x), x.ndim
end

---@param x accel.Array
---@return accel.Array
function lengths.sums_of_squares(x)
  local offset, _, contiguous = native.layout(x)
  local part = dtypes.part[x.dtype]
  if not contiguous or x.size == 0 then
    local stored <close>, axis = as_stored(x)
    local sizes <close> = part and elementwise.unary("abs", stored)
    local squares <close> = elementwise.binary("multiply", sizes or stored, sizes or stored)
    return reduce.along("sum", squares, axis)
  end
  -- Each row's product with itself needs no temporary.
  local shape, parts = x.shape, part and 2 or 1
  local n = table.remove(shape) * parts
  local count = x.size * parts // n
  local rows <close> = native.view(x, offset * parts, { count, 1, n }, { n, n, 1 }, part)
  local columns <close> = view.permute(rows, { 1, 3, 2 })
  local sums <close> = native.ops.matmul(rows, columns)
  return view.reshape(sums, shape)
end

--- Divides by each row's dominant element first, so that no power overflows or underflows.
---@param sizes accel.Array
---@param axis integer
---@param p number
---@return accel.Array
local function scaled_norms(sizes, axis, p)
  local dominant <close> = reduce.along(p > 0 and "max" or "min", sizes, axis)
  local finite <close> = elementwise.unary("isfinite", dominant)
  local bounded <close> = elementwise.where(finite, dominant, 1)
  local positive <close> = elementwise.binary("gt", bounded, 0)
  local scales <close> = elementwise.where(positive, bounded, 1)
  local by_row <close> = view.insert_axis(scales, axis)
  local scaled <close> = elementwise.binary("divide", sizes, by_row)
  local powers <close> = elementwise.binary("power", scaled, p)
  local sums <close> = reduce.along("sum", powers, axis)
  local roots <close> = elementwise.binary("power", sums, 1 / p)
  return elementwise.binary("multiply", roots, scales)
end

local reduction_for = { [math.huge] = "max", [-math.huge] = "min", [1] = "sum" }

---@param x accel.Array not empty
---@param p number
---@return accel.Array
function lengths.norms(x, p)
  if p == 2 then
    local sums <close> = lengths.sums_of_squares(x)
    local first_bad, lowest = native.ops.value_range(sums)
    if first_bad == 0 and lowest > SAFE_SUM[sums.dtype] then
      return elementwise.unary("sqrt", sums)
    end
  end
  local stored <close>, axis = as_stored(x)
  if p == 0 then
    local counts <close> = reduce.along("count_nonzero", stored, axis)
    return array.copy(counts, dtypes.part[x.dtype] or x.dtype)
  end
  local sizes <close> = elementwise.unary("abs", stored)
  if reduction_for[p] then return reduce.along(reduction_for[p], sizes, axis) end
  return scaled_norms(sizes, axis, p)
end

return lengths
