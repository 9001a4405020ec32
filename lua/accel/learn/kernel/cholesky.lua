--- Solves a positive definite system that is made a strip at a time, so that only its factor is
--- held. Nearly all the work is in products, which use every thread and still give the same bits.
local algebra = require "accel.learn.algebra"
local array = require "accel.array"
local definite = require "accel.learn.definite"
local elementwise = require "accel.array.elementwise"
local native = require "accel.native"

local cholesky = {}

local STRIP_ROWS <const> = 256

--- Fills rows `first` to `last` of U, where U'U is the matrix. The columns that follow U hold the
--- right-hand sides, which are solved for along with it.
---@param upper accel.Array
---@param strip accel.Array those rows of the matrix, from the diagonal on
---@param right accel.Array
---@param first integer
---@return boolean is_definite
local function factor_strip(upper, strip, right, first)
  local m <close> = algebra.workspace()
  local height, width = table.unpack(strip.shape)
  local rows = { first, first + height - 1 }
  local own = m:slice(upper, rows, { first })
  array.assign(m:slice(own, {}, { 1, width }), strip)
  array.assign(m:slice(own, {}, { width + 1 }), m:slice(right, rows))
  if first > 1 then
    local above = m:slice(upper, { 1, first - 1 }, { first })
    local known = m:product(m:t(m:slice(above, {}, { 1, height })), above)
    elementwise.binary("subtract", own, known, own)
  end
  local corner, rest = m:slice(own, {}, { 1, height }), m:slice(own, {}, { height + 1 })
  local factor = definite.factor(m, corner, false)
  if not factor then return false end
  array.assign(corner, factor)
  array.assign(rest, definite.substitute(m, m:t(factor), rest, true))
  return true
end

--- Nil if the matrix is not positive definite.
---@param strip_of fun(m: accel.Algebra, first: integer, last: integer): accel.Array
---@param right accel.Array a column for each right-hand side
---@param report fun(done: number)
---@return accel.Array?
function cholesky.solve(strip_of, right, report)
  local n, targets = table.unpack(right.shape)
  local upper <close> = native.empty({ n, n + targets }, right.dtype, right.device)
  for first = 1, n, STRIP_ROWS do
    local m <close> = algebra.workspace()
    local last = math.min(first + STRIP_ROWS - 1, n)
    if not factor_strip(upper, strip_of(m, first, last), right, first) then return nil end
    report((last / n) ^ 2 * (3 - 2 * last / n))
  end
  local solution = native.empty(right.shape, right.dtype, right.device)
  for first = n - (n - 1) % STRIP_ROWS, 1, -STRIP_ROWS do
    local m <close> = algebra.workspace()
    local rows = { first, math.min(first + STRIP_ROWS - 1, n) }
    local left, later = m:slice(upper, rows, { n + 1 }), { rows[2] + 1, n }
    if rows[2] < n then
      left =
        m:map("subtract", left, m:product(m:slice(upper, rows, later), m:slice(solution, later)))
    end
    array.assign(m:slice(solution, rows), definite.substitute(m, m:slice(upper, rows, rows), left, false))
  end
  return solution
end

return cholesky
