--- Minimises a small quadratic plus weighted absolute values.
local algebra = require "accel.learn.algebra"
local array = require "accel.array"
local definite = require "accel.learn.definite"
local lu = require "accel.linalg.lu"
local ops = require("accel.native").ops
local reduce = require "accel.array.reduce"
local selection = require "accel.array.select"

local dot = ops.weighted_sum

local descent = {}

--- Descent crawls along correlated columns. This heads straight for the best point at which the
--- coefficients in use keep their signs, and each stops if it reaches 0.
---@param gram accel.Array
---@param w accel.Array
---@param slopes accel.Array
---@param l1 accel.Array
---@param positive boolean
---@return boolean? stopped it moved, but not the whole way
local function leap(gram, w, slopes, l1, positive)
  local m <close> = algebra.workspace()
  local used = m:keep(selection.true_positions(w))
  if #used == 0 then return end
  local from, rows = m:keep(array.take(w, used)), m:keep(array.take(gram, used))
  local weights = m:keep(array.take(l1, used))
  local pull = m:map("add", m:keep(array.take(slopes, used)), m:map("copysign", weights, from))
  local square = m:keep(selection.take(rows, used, 2))
  local diagonal = m:diagonal(square) -- raised, since more columns than rows may be in use
  ops.map(diagonal, "multiply", square.dtype, diagonal, 1 + 1e3 * algebra.EPSILON[square.dtype])
  local lower, right = #used > 128 and definite.factor(m, square, true), m:column(pull) -- half the work
  local solved = lower and definite.solve(m, lower, right) or m:keep((lu.solve(square, right)))
  local retreat = m:reshape(solved, { #used })
  local rates = m:where(m:map("logical_or", weights, positive), m:map("divide", retreat, from), 0)
  local fastest, shortening = reduce.whole("max", rates), 1
  for trial = 1, 4 do
    local stops = m:map("ge", rates, shortening)
    local to = m:where(stops, 0, m:map("subtract", from, m:map("divide", retreat, shortening)))
    local step = m:map("subtract", to, from)
    local change = m:reshape(m:product(m:t(m:column(step)), rows), { #w })
    if dot(step, pull) + dot(step, m:keep(array.take(change, used))) / 2 < 0 then
      selection.put(w, used, to, 1)
      ops.map(slopes, "add", slopes.dtype, slopes, change)
      return fastest > 1
    end
    if shortening >= fastest then return end
    shortening = fastest ^ (trial / 3) -- in the end, only as far as the first to stop
  end
end

--- Improves `w`, and keeps the quadratic's `slopes` up to date. The work is bounded, so a hard
--- problem needs several calls.
---@param gram accel.Array
---@param w accel.Array
---@param slopes accel.Array
---@param l1 accel.Array
---@param positive boolean
---@param least_gain number of a step that is worth another sweep
function descent.improve(gram, w, slopes, l1, positive, least_gain)
  local sweeps = math.max(20, #w // 64) -- which cost about as much as a leap
  local leaps = math.min(4 * #w, 4096 // #w + 2)
  for turn = 1, 10 do
    local settled = ops.coordinate_descent(w, slopes, gram, l1, positive, least_gain, sweeps) == 1
    if settled and turn == 1 then return end
    repeat
      leaps = leaps - 1
    until not leap(gram, w, slopes, l1, positive) or leaps == 0
    if settled or leaps == 0 then return end
  end
end

return descent
