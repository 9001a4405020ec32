--- lua-matrix's mul, div and pow.
local array = require "accel.array"
local dense = require "accel.adapters.matrix.dense"
local failure = require "accel.util.failure"
local native = require "accel.native"
local numbers = require "accel.adapters.numbers"

local products = {}

--- The numbers 1 to `count` for which element(number, n) is an integer at every n.
---@param count integer
---@param inner integer
---@param element fun(number: integer, n: integer): number
---@return integer[]
local function integer_lines(count, inner, element)
  local lines = {}
  for number = 1, count do
    local n = 1
    while n <= inner and math.type(element(number, n)) == "integer" do
      n = n + 1
    end
    if n > inner then lines[#lines + 1] = number end
  end
  return lines
end

--- An element of the product is an integer just where its row and its column hold nothing else.
---@param product table
---@param a table
---@param b table
local function restore_integers(product, a, b)
  local rows = integer_lines(#a, #b, function(i, n) return a[i][n] end)
  if #rows == 0 then return end
  local columns = integer_lines(#b[1], #b, function(j, n) return b[n][j] end)
  for _, i in ipairs(rows) do
    local row = product[i]
    for _, j in ipairs(columns) do
      row[j] = math.tointeger(row[j])
    end
  end
end

--- The largest magnitude of its integers, or 0 without any.
---@param held accel.Numbers
---@return number
local function largest_integer(held)
  if not held.mask and held.values.dtype ~= "i64" then return 0 end
  local only_integers <close> = array.copy(held.values, "f64")
  if held.mask then native.ops.map(only_integers, "where", "f64", held.mask, held.values, 0) end
  return numbers.largest(only_integers)
end

--- Among floats the original still multiplies two integers as integers, which may wrap.
---@param bound number on any sum of such products
local function require_exact(bound)
  if bound >= dense.EXACT_INTEGERS then failure.raise "the integers are too large for floats" end
end

---@param call accel.AdaptedCall
---@param a table
---@param b table
---@return table
function products.mul(call, a, b)
  local left <close> = numbers.read_rows(a)
  local right <close> = numbers.read_rows(b)
  if #a[1] ~= #b then call.decline "the shapes do not match" end
  local dtype = left.values.dtype == right.values.dtype and left.values.dtype or "f64"
  local is_mixed = left.mask or right.mask
  if is_mixed then require_exact(largest_integer(left) * largest_integer(right) * #b) end
  local x, y = numbers.place(left, call.device, dtype), numbers.place(right, call.device, dtype)
  local product <close> = dense.multiply(x, y)
  local rows = dense.write(product)
  if is_mixed then restore_integers(rows, a, b) end
  return rows
end

---@param call accel.AdaptedCall
---@param a table
---@param b table
---@return table?, integer?
function products.div(call, a, b)
  local left <close> = numbers.read_rows(a)
  local right <close> = dense.read_square(b)
  if #a[1] ~= #b then call.decline "the shapes do not match" end
  local inverse <close>, rank = dense.invert(numbers.place(right, call.device), right.mask)
  if not inverse then return nil, rank end
  local quotient <close> = dense.multiply(numbers.place(left, call.device, "f64"), inverse)
  return dense.write(quotient)
end

--- By squaring, where the original multiplies once for each step of the exponent.
---@param call accel.AdaptedCall
---@param m table
---@param given any
---@return table?, integer?
function products.pow(call, m, given)
  local exponent = type(given) == "number" and math.tointeger(given) or 0
  if exponent == 0 or exponent == 1 or exponent == math.mininteger then
    call.decline "an argument is out of range"
  end
  local held <close> = dense.read_square(m)
  -- From the fourth power on, a matrix with a float in it has no integer left to multiply.
  if held.mask and exponent > 0 then
    require_exact((largest_integer(held) * #m) ^ math.min(exponent, 3))
  end
  local placed = numbers.place(held, call.device)
  local inverse, rank
  if exponent < 0 then
    inverse, rank = dense.invert(placed, held.mask)
  end
  if rank then return nil, rank end
  local _ <close> = inverse
  local power <close> = dense.power(inverse or placed, math.abs(exponent))
  -- Infinity and NaN would spread differently through other products.
  if power.dtype == "f64" and numbers.largest(power) == math.huge then
    call.decline "a value is not finite"
  end
  local rows = dense.write(power)
  if held.mask and exponent == 2 then restore_integers(rows, m, m) end
  return rows
end

return products
