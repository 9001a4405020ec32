-- Plain arithmetic for references. A matrix here has elements that are all {re, im}.
local tensor = require "spec.ops.tensor"

local algebra = {}

local function pair(value) return type(value) == "table" and value or { value, 0 } end

function algebra.new(rows, columns, cell)
  local made = { rows = rows, columns = columns }
  for i = 1, rows do
    made[i] = {}
    for j = 1, columns do
      made[i][j] = pair(cell(i, j))
    end
  end
  return made
end

-- Matrix `index` of a tensor or an array whose last two axes are its rows and columns.
function algebra.of(stack, index)
  local rows, columns = table.unpack(stack.shape, #stack.shape - 1)
  local flat = type(stack) == "table" and stack or stack:to("cpu"):reshape(-1):totable()
  local first = ((index or 1) - 1) * rows * columns
  return algebra.new(rows, columns, function(i, j) return flat[first + (i - 1) * columns + j] end)
end

function algebra.multiply(x, y)
  x, y = pair(x), pair(y)
  return { x[1] * y[1] - x[2] * y[2], x[1] * y[2] + x[2] * y[1] }
end

-- total + x y, for elements of any one type. No total is 0.
function algebra.add_product(total, x, y)
  if type(x) == "boolean" then return total or x and y end
  if type(x) == "number" then return (total or 0) + x * y end
  total = total or { 0, 0 }
  return { total[1] + x[1] * y[1] - x[2] * y[2], total[2] + x[1] * y[2] + x[2] * y[1] }
end

function algebra.wrapped(value, dtype)
  if dtype == "i32" then return (value + (1 << 31)) % (1 << 32) - (1 << 31) end
  return dtype == "u8" and value % 256 or value
end

-- Elements whose sums of products are exact: coarse fractions, or integers of the whole range.
function algebra.exact(shape, dtype)
  return tensor.new(shape, dtype, function()
    if dtype:find "^[fc]" then return { math.random(-8, 8) / 4, math.random(-8, 8) / 4 } end
    return dtype == "bool" and math.random(0, 4) // 4 or algebra.wrapped(math.random(0), dtype)
  end)
end

function algebra.product(a, b, ...)
  if not b then return a end
  assert(a.columns == b.rows)
  local product = algebra.new(a.rows, b.columns, function(i, j)
    local total
    for k = 1, a.columns do
      total = algebra.add_product(total, a[i][k], b[k][j])
    end
    return total or 0
  end)
  return algebra.product(product, ...)
end

function algebra.adjoint(a)
  return algebra.new(a.columns, a.rows, function(i, j) return { a[j][i][1], -a[j][i][2] } end)
end

-- Without `values`, the identity.
function algebra.diagonal(rows, columns, values)
  return algebra.new(
    rows,
    columns,
    function(i, j) return i ~= j and 0 or values and values[i] or 1 end
  )
end

function algebra.triangle(a, lower, unit_diagonal)
  return algebra.new(a.rows, a.columns, function(i, j)
    if i == j then return unit_diagonal and 1 or a[i][j] end
    return (i > j) == lower and a[i][j] or 0
  end)
end

-- The Hermitian matrix that one triangle of `a` stands for.
function algebra.hermitian(a, lower)
  local mirror = algebra.adjoint(a)
  return algebra.new(a.rows, a.rows, function(i, j)
    if i == j then return a[i][i][1] end
    return (i > j) == lower and a[i][j] or mirror[i][j]
  end)
end

-- By expansion along the first row, so only for a few rows.
function algebra.determinant(a)
  local total = { a.rows == 0 and 1 or 0, 0 }
  for column = 1, a.rows do
    local minor = algebra.new(
      a.rows - 1,
      a.rows - 1,
      function(i, j) return a[i + 1][j < column and j or j + 1] end
    )
    local term, sign =
      algebra.multiply(a[1][column], algebra.determinant(minor)), column % 2 * 2 - 1
    total = { total[1] + sign * term[1], total[2] + sign * term[2] }
  end
  return total
end

return algebra
