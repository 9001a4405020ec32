--- davidm/lua-matrix, whose matrices are lists of rows.
local array = require "accel.array"
local failure = require "accel.util.failure"
local log = require "accel.install.log"
local matmul = require "accel.array.matmul"
local native = require "accel.native"
local placement = require "accel.install.placement"

--- Multiplications below which the library's own loops are as fast.
local LEAST_WORK <const> = 500

--- Up to here a float holds every integer, so BLAS gives what integer arithmetic would.
local EXACT_INTEGERS <const> = 2 ^ 53

---@class accel.MatrixOperand
---@field values accel.Array
---@field integers integer how many elements are

---@param rows table
---@return accel.MatrixOperand
local function read_operand(rows)
  local ok, values, integers, booleans = pcall(native.from_table, rows, "matrix", "f64")
  if not ok and (not failure.is(values) or failure.is_device_trouble(values)) then
    error(values, 0)
  end
  if not ok and tostring(values):find "has length" then
    failure.raise "the rows differ in length"
  end
  if not ok or booleans > 0 or values.ndim ~= 2 then failure.raise "an element is not a number" end
  return { values = values, integers = integers }
end

---@param operand accel.MatrixOperand
---@return number
local function largest(operand)
  local first_bad, lowest, highest = native.ops.value_range(operand.values)
  return first_bad > 0 and math.huge or math.max(-lowest, highest)
end

---@param a table
---@param b table
---@return accel.MatrixOperand, accel.MatrixOperand
local function read_operands(a, b)
  local left, right = read_operand(a), read_operand(b)
  if #a[1] ~= #b then failure.raise "the shapes do not match" end
  local multiplies_integers = left.integers > 0 and right.integers > 0
  if multiplies_integers and (largest(left) + 1) * (largest(right) + 1) * #b >= EXACT_INTEGERS then
    failure.raise "the integers are too large for floats to hold their products"
  end
  return left, right
end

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

---@param a table
---@param b table
---@return table
local function multiply(a, b)
  local started = native.now()
  local left, right = read_operands(a, b)
  local x <close> = left.values
  local y <close> = right.values
  local all_integers = left.integers == x.size and right.integers == y.size
  return placement.run({
    name = "matrix.mul",
    shape = x.shape,
    dtype = "f64",
    work = 2.0 * x.size * y.shape[2],
    home = "cpu",
    started = started,
  }, function(device)
    local product <close> = matmul.product(x, y, "f64", device)
    local typed <close> = array.ready(product, all_integers and "i64" or "f64", "cpu")
    local rows = native.to_table(typed)
    if not all_integers then restore_integers(rows, a, b) end
    return rows
  end)
end

---@param a any
---@param b any
---@return boolean
local function is_large(a, b)
  local first_row = type(a) == "table" and type(b) == "table" and type(a[1]) == "table" and b[1]
  return type(first_row) == "table" and #a * #b * #first_row >= LEAST_WORK
end

---@param library table
---@return table
local function matrix_metatable(library) return getmetatable(library.new(library, 1, 1)) end

---@param original function
---@param library table
---@return function
local function accelerate_mul(original, library)
  local metatable = matrix_metatable(library)
  return function(a, b)
    if not is_large(a, b) then
      if log.enabled.info then
        log.info "matrix.mul fell back to the original: too small to gain"
      end
      return original(a, b)
    end
    local ok, result = pcall(multiply, a, b)
    if ok then return setmetatable(result, metatable) end
    if not failure.is(result) then error(result, 0) end
    if placement.policy.strict then error("matrix.mul: " .. result.message, 2) end
    log.info("matrix.mul fell back to the original: %s", result.message)
    return original(a, b)
  end
end

---@type accel.Adapter
return {
  module = "matrix",
  recognise = function(library)
    for _, name in ipairs { "new", "mul", "mulnum", "dogauss", "concath" } do
      if type(rawget(library, name)) ~= "function" then return false end
    end
    return true
  end,
  -- Its methods sit in a separate copy of the module's table.
  homes = function(library) return { library, matrix_metatable(library).__index } end,
  functions = { mul = accelerate_mul },
}
