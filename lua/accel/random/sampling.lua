--- Drawing indices from 1..n: with replacement or without, evenly or by weight.
local array = require "accel.array"
local elementwise = require "accel.array.elementwise"
local failure = require "accel.util.failure"
local generator = require "accel.random.generator"
local native = require "accel.native"
local order = require "accel.array.order"
local reduce = require "accel.array.reduce"
local scope = require "accel.array.scope"
local selection = require "accel.array.select"
local text = require "accel.util.text"
local view = require "accel.array.view"

local ops = native.ops

local sampling = {}

---@param rng accel.Generator
---@param count integer
---@param low integer
---@param high integer
---@param device string
---@return accel.Array
local function integers(rng, count, low, high, device)
  return generator.fill(rng, ops.random_integers, native.empty({ count }, "i64", device), low, high)
end

---@param rng accel.Generator
---@param count integer
---@param high number
---@param device string
---@return accel.Array
local function reals(rng, count, high, device)
  local target = native.empty({ count }, array.widest_real(device), device)
  return generator.fill(rng, ops.random_uniform, target, 0, high)
end

--- Where the `count` least keys are, least first.
---@param keys accel.Array which is closed
---@param count integer
---@return accel.Array
local function least(keys, count)
  local _ <close> = keys
  return (select(2, order.rank(keys, 1, { indices = true, k = count })))
end

--- The first `count` different values among even draws, which needs no array of n.
---@param rng accel.Generator
---@param n integer
---@param count integer
---@param device string
---@return accel.Array?
local function first_different(rng, n, count, device)
  local held <close> = scope.new()
  local draws = held:keep(integers(rng, count + count // 4 + 16, 1, n, device))
  local sorted, sources = order.rank(draws, 1, { values = true, indices = true })
  local firsts = held:keep(
    selection.take(held:keep(sources), held:keep(order.first_of_each(held:keep(sorted))), 1)
  )
  if #firsts < count then return nil end
  return array.take(draws, held:keep(view.stretch(held:keep(order.sort(firsts, 1)), 1, 1, count)))
end

---@param rng accel.Generator
---@param n integer
---@param count integer
---@param replace boolean
---@param device string
---@return accel.Array
function sampling.even(rng, n, count, replace, device)
  if replace then return integers(rng, count, 1, n, device) end
  local few = count < n // 8 and first_different(rng, n, count, device)
  while few == nil do
    few = first_different(rng, n, count, device)
  end
  return few or least(integers(rng, n, math.mininteger, math.maxinteger, device), count)
end

--- Those with no weight are set aside first, so that no rounding can pick one.
---@param rng accel.Generator
---@param p accel.Array
---@param count integer
---@param replace boolean
---@return accel.Array
function sampling.weighted(rng, p, count, replace)
  local held <close> = scope.new()
  local bad, lowest, highest = ops.value_range(p)
  if bad > 0 or lowest < 0 or highest <= 0 then
    failure.raise "p must hold finite numbers >= 0, and at least one above 0"
  end
  local candidates = held:keep(selection.true_positions(p))
  local weights = held:keep(array.take(p, candidates))
  elementwise.binary("divide", weights, highest, weights)
  if replace then
    local ends = held:keep(reduce.running("sum", weights, 1))
    local points = held:keep(reals(rng, count, view.slice(ends, -1), p.device))
    return array.take(candidates, held:keep(ops.search_sorted(ends, points, true)))
  end
  if count > #candidates then
    failure.raise(
      "cannot draw %d without replacement when p has %s above 0",
      count,
      text.count(#candidates, "value")
    )
  end
  -- Each gets an exponential waiting time at the rate of its weight, and the earliest are drawn.
  local waits = reals(rng, #candidates, 1, p.device)
  elementwise.binary("divide", elementwise.unary("log", waits, waits), weights, waits)
  return array.take(
    candidates,
    held:keep(least(elementwise.unary("negative", waits, waits), count))
  )
end

return sampling
