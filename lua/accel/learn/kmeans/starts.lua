--- The ways to pick k-means's first centres.
local array = require "accel.array"
local generator = require "accel.random.generator"
local native = require "accel.native"
local view = require "accel.array.view"

local ops = native.ops

local starts = {}

--- Row indices, drawn in proportion to odds * weights.
---@param rng accel.Generator
---@param odds accel.Array
---@param weights accel.Array?
---@param count integer
---@return accel.Array
local function draw_rows(rng, odds, weights, count)
  local seed, stream = generator.next_stream(rng)
  return ops.random_choice(odds, weights, seed, stream, count)
end

---@param totals accel.Array
---@return integer
local function position_of_least(totals)
  local values, best = array.totable(totals), 1
  for i, value in ipairs(values) do
    if value < values[best] then best = i end
  end
  return best
end

---@param centers accel.Array
---@param index integer
---@param row accel.Array
local function set_center(centers, index, row)
  local center <close> = view.slice(centers, index)
  ops.copy(center, row)
end

--- Greedy k-means++ (Arthur and Vassilvitskii, 2007): each centre is the best of a few rows, drawn in
--- proportion to their squared distance from the centres so far.
---@param X accel.Array
---@param weights accel.Array?
---@param k integer
---@param rng accel.Generator
---@return accel.Array
starts["k-means++"] = function(X, weights, k, rng)
  local centers = native.empty({ k, X.shape[2] }, X.dtype, X.device)
  local costs <close> = array.full({ #X }, 1, X.dtype, X.device)
  for index = 1, k do
    local trials = index == 1 and 1 or 2 + math.floor(math.log(k))
    local rows <close> = draw_rows(rng, costs, weights, trials)
    local seeds <close> = ops.take(X, rows)
    local totals <close> = trials > 1 and ops.kmeans_try_seeds(X, seeds, weights, costs) or nil
    local seed <close> = view.slice(seeds, totals and position_of_least(totals) or 1)
    set_center(centers, index, seed)
    if index == 1 then array.assign(costs, math.huge) end
    if index < k then ops.kmeans_add_seed(X, seed, costs) end
  end
  return centers
end

--- Different rows, in proportion to their weights.
---@param X accel.Array
---@param weights accel.Array?
---@param k integer
---@param rng accel.Generator
---@return accel.Array
function starts.random(X, weights, k, rng)
  local unused <close> = array.full({ #X }, 1, X.dtype, X.device)
  local chosen = {}
  for index = 1, k do
    local row <close> = draw_rows(rng, unused, weights, 1)
    chosen[index] = view.slice(row, 1)
    local odds <close> = view.slice(unused, { chosen[index], chosen[index] })
    array.assign(odds, 0)
  end
  local rows <close> = array.ready(array.from(chosen, "rows", "i64"), "i64", X.device)
  return ops.take(X, rows)
end

return starts
