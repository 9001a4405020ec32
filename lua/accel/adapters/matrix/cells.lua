--- lua-matrix's functions that visit each cell once. All give the original's results to the bit.
local failure = require "accel.util.failure"
local native = require "accel.native"
local numbers = require "accel.adapters.numbers"

local map = numbers.map

---@type table<string, fun(call: accel.AdaptedCall, m: any, ...: any): any>
local cells = {}

for name, operator in pairs { add = "+", sub = "-", mulnum = "*", divnum = "/" } do
  local wanted = name:find "num$" and "number" or "table"
  cells[name] = function(call, m, other)
    if type(other) ~= wanted then call.decline "an argument is of another kind" end
    return native.combine_cells(m, operator, other)
  end
end

function cells.round(call, m, digits)
  if digits and type(digits) ~= "number" then call.decline "an argument is of another kind" end
  local held <close> = numbers.read_own_rows(m)
  local scale = 10 ^ (digits or 0)
  local x <close> = map("multiply", held.values, scale)
  map("divide", map("floor", map("add", x, 0.5, x), nil, x), scale, x)
  return native.write_numbers(x, nil, m)
end

function cells.normf(_, m)
  local held <close> = numbers.read_rows(m)
  return math.sqrt(native.sum_powers(held.values, 0, 2))
end

--- Gives the first of the largest, in its own subtype.
function cells.normmax(call, m)
  local held <close> = numbers.read_rows(m)
  local sizes <close> = held.values
  native.ops.map(sizes, "abs", sizes.dtype, sizes)
  local at, columns = select(2, native.find_extremes(sizes)) - 1, sizes.shape[2]
  local largest = math.abs(m[at // columns + 1][at % columns + 1])
  if largest ~= largest then call.decline "an element is NaN" end
  return largest > 0 and largest or 0
end

--- Columns become rows, read from the right or from the bottom if so asked.
---@param from_right boolean
---@param from_bottom boolean
---@return fun(call: accel.AdaptedCall, m: table): table
local function turn(from_right, from_bottom)
  return function(_, m)
    local held <close> = numbers.read_rows(m)
    local rows, columns = table.unpack(held.values.shape)
    local corner = (from_right and columns - 1 or 0) + (from_bottom and (rows - 1) * columns or 0)
    local steps = { from_right and -1 or 1, from_bottom and -columns or columns }
    local turned <close> = numbers.arrange(
      held,
      function(a) return native.view(a, corner, { columns, rows }, steps) end
    )
    return numbers.write(turned)
  end
end

cells.transpose, cells.rotl, cells.rotr = turn(false, false), turn(true, false), turn(false, true)

--- The rest only move cells, as the original does with any cell if the first is a number.
---@param m any
---@return integer rows, integer columns
local function measure(m)
  if native.count_cells(m) == 0 or type(m[1][1]) ~= "number" then
    failure.raise "an element is not a number"
  end
  return #m, #m[1]
end

--- Copies `count` cells of a row, from `first` on, to `target` from `at` on.
---@param row any
---@param first integer
---@param count integer
---@param target table
---@param at integer
---@return table target
local function move(row, first, count, target, at)
  if type(row) ~= "table" or first < 1 or first + count - 1 > #row then
    failure.raise "the shapes do not match"
  end
  return table.move(row, first, first + count - 1, at, target)
end

--- Adds a block of `m` to the end of `rows`, leaving room for `spare` more columns.
---@param rows table
---@param m table
---@param top integer
---@param bottom integer
---@param left integer
---@param columns integer
---@param spare integer?
---@return table rows
local function append_block(rows, m, top, bottom, left, columns, spare)
  for i = top, bottom do
    rows[#rows + 1] = move(m[i], left, columns, native.new_list(columns + (spare or 0)), 1)
  end
  return rows
end

function cells.copy(call, m)
  local rows, columns = measure(m)
  -- The original confuses the two sides.
  if rows ~= columns then call.decline "the matrix is not square" end
  return append_block({}, m, 1, rows, 1, columns)
end

function cells.subm(call, m, ...)
  local _, columns = measure(m)
  for i = 1, 4 do
    if math.type((select(i, ...))) ~= "integer" then
      call.decline "an argument is of another kind"
    end
  end
  local top, left, bottom, right = ...
  if left < 1 or left > right or right > columns then call.decline "the shapes do not match" end
  return append_block({}, m, top, bottom, left, right - left + 1)
end

function cells.concatv(call, a, b)
  local rows, columns = measure(a)
  local more_rows, b_columns = measure(b)
  if columns ~= b_columns then call.decline "the shapes do not match" end
  return append_block(append_block({}, a, 1, rows, 1, columns), b, 1, more_rows, 1, columns)
end

function cells.concath(call, a, b)
  local rows, columns = measure(a)
  local b_rows, more_columns = measure(b)
  if rows ~= b_rows then call.decline "the shapes do not match" end
  local joined = append_block({}, a, 1, rows, 1, columns, more_columns)
  for i = 1, rows do
    move(b[i], 1, more_columns, joined[i], columns + 1)
  end
  return joined
end

return cells
