--- Approximate neighbours by NN-descent (Dong, Charikar and Li, 2011): the neighbours of a row's
--- neighbours are likely to be its own. One seed gives one answer, at any thread count.
local array = require "accel.array"
local generator = require "accel.random.generator"
local ops = require("accel.native").ops
local progress = require "accel.progress"
local reduce = require "accel.array.reduce"
local sampling = require "accel.random.sampling"
local workspace = require "accel.learn.workspace"

local descent = {}

local GROUP_ROWS <const> = 64
local EMPTY_KEY <const> = math.maxinteger
local ROWS_PER_PIVOT <const>, MOST_PIVOTS <const> = 256, 1024
local STARTS <const> = 4
local LEAST_LIST <const> = 20 -- with fewer links the descent stalls early
local MOST_ROUNDS <const> = 30
local SETTLED <const> = 0.01 -- the share of links that may be left fresh

--- Whether it is at least twice as fast as brute force, whose answer is exact. Measured on the CPU
--- from 4 to 400 columns, and the same on every device, so that a seed means one method.
---@param X accel.Array
---@param metric string
---@param k integer
---@return boolean
function descent.pays(X, metric, k)
  return #X > 40000 * math.max(k / LEAST_LIST, 1) ^ 1.25
    and metric ~= "minkowski"
    and array.widest_real(X.device) == "f64" -- such a device also has 64-bit atomics
end

--- An order of the rows that keeps near ones together: by their three nearest of some random rows.
---@param on accel.Workspace
---@param X accel.Array
---@param metric string
---@param rng accel.Generator
---@return accel.Array
local function local_order(on, X, metric, rng)
  local inner <close> = on:nested()
  local count = math.min(#X // ROWS_PER_PIVOT + 3, MOST_PIVOTS)
  local pivots = inner:take(X, inner:keep(sampling.even(rng, #X, count, true, X.device)))
  local distances, nearest = ops.nearest_neighbors(pivots, X, metric, 2, false, 3)
  inner:keep(distances)
  local places = inner:ready({ (count + 1) * (count + 1), count + 1, 1 }, "i64")
  local keys = inner:along("sum", inner:multiply(inner:keep(nearest), places), 2)
  return on:keep(array.copy((select(2, inner:sort(keys)))))
end

--- Compares each row with those round it in an order.
---@param on accel.Workspace
---@param X accel.Array
---@param metric string
---@param order accel.Array
---@param lists accel.Array
local function join_along(on, X, metric, order, lists)
  local inner <close> = on:nested()
  local step = GROUP_ROWS // 2
  local firsts = inner:keep(array.count_up((#X + step - 1) // step, 0, step, X.device))
  local places = inner:add(inner:column(firsts), inner:count_up(GROUP_ROWS))
  local members = inner:take(order, inner:reshape(places, { places.size }))
  ops.descent_join(X, metric, inner:ready(inner:reshape(members, places.shape), "i32"), lists)
end

---@param lists accel.Array
---@return number
local function fresh_share(lists)
  local on <close> = workspace.new(lists.device, "i64")
  local sample = on:slice(lists, { 1, #lists, #lists // 4096 + 1 })
  return reduce.whole("sum", on:bitwise_and(sample, 1)) / sample.size
end

--- The k nearest that are found for each row, as indices, with 0 or more than #X for none.
---@param X accel.Array whose near rows mostly lie together, for the sake of the caches
---@param metric string
---@param k integer
---@param rng accel.Generator
---@return accel.Array
local function find(X, metric, k, rng)
  local on <close> = workspace.new(X.device, X.dtype)
  local lists = on:full({ #X, math.max(k, LEAST_LIST) }, EMPTY_KEY, "i64")
  for start = 1, STARTS do
    local inner <close> = on:nested()
    local order = start == 1 and inner:count_up(#X) or local_order(inner, X, metric, rng)
    join_along(inner, X, metric, order, lists)
  end
  local groups = on:full({ #X, GROUP_ROWS }, 0, "i32")
  for _ = 1, MOST_ROUNDS do
    local seed, stream = generator.next_stream(rng)
    ops.descent_sample(lists, (seed + stream) & 0xffffffff, groups)
    ops.descent_join(X, metric, groups, lists)
    progress.report(0) -- lets the host cancel; the share done is the caller's to say
    if fresh_share(lists) <= SETTLED then break end
  end
  local rows = on:bitwise_and(on:right_shift(on:slice(lists, {}, { 1, k }), 1), 0x7fffffff)
  return array.copy(on:add(rows, 1))
end

--- As `ops.nearest_neighbors` for the rows themselves, but some of the nearest may be missed.
---@param X accel.Array
---@param metric string any of the operations' but minkowski
---@param k integer
---@param rng accel.Generator
---@return accel.Array distances, accel.Array indices
function descent.nearest(X, metric, k, rng)
  local on <close> = workspace.new(X.device, X.dtype)
  local order = local_order(on, X, metric, rng)
  local candidates
  do
    local inner <close> = on:nested()
    local found = inner:keep(find(inner:take(X, order), metric, k, rng))
    local originals =
      inner:reshape(inner:take(order, inner:reshape(found, { found.size })), found.shape)
    candidates = on:take(originals, inner:scatter(inner:count_up(#X), order, #X))
  end
  return ops.measure_neighbors(X, metric, candidates)
end

return descent
