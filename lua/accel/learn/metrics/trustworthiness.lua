--- trustworthiness: how far the neighbours in an embedding were from being neighbours before it.
local arguments = require "accel.learn.metrics.arguments"
local distances = require "accel.learn.metrics.distances"
local failure = require "accel.util.failure"
local is = require "accel.util.constraints"
local native = require "accel.native"
local reduce = require "accel.array.reduce"
local selection = require "accel.array.select"

--- Up to this many neighbours, a pass over the distances for each is quicker than sorting them.
local MOST_COUNTED <const> = 16

--- For each row, how many columns come before its `neighbor`: the nearer, and the equal but lower.
---@param on accel.Workspace
---@param found accel.Array
---@param neighbor accel.Array
---@return accel.Array
local function count_before(on, found, neighbor)
  local own = on:column(on:pick(found, neighbor))
  local before, equal = on:lt(found, own), on:eq(found, own)
  if reduce.whole("count_nonzero", equal) > #found then
    local lower = on:lt(on:count_up(found.shape[2]), on:column(neighbor))
    before = on:bitwise_or(before, on:bitwise_and(equal, lower))
  end
  return on:along("count_nonzero", before, 2)
end

--- The total of the places by which the `neighbors` of some rows miss being among their k nearest.
---@param on accel.Workspace
---@param found accel.Array the rows' distances, which are changed
---@param rows accel.Array
---@param neighbors accel.Array
---@return integer
local function penalty(on, found, rows, neighbors)
  local k, n = neighbors.shape[2], found.shape[2]
  local starts = on:multiply(on:count_up(#rows, 0), n)
  -- Each row comes first in its own order, so what comes before a neighbour is its rank from 1.
  selection.put(on:reshape(found, { found.size }), on:add(starts, rows), on:full({ 1 }, -1), 1)
  local function excess(ranks) return reduce.whole("sum", on:maximum(on:subtract(ranks, k), 0)) end
  if k > MOST_COUNTED then
    local _, sources = on:sort(found)
    local places = on:reshape(on:add(sources, on:column(starts)), { found.size })
    local ranks = on:scatter(on:remainder(on:count_up(found.size, 0), n), places, found.size)
    return excess(on:pick(on:reshape(ranks, found.shape), neighbors))
  end
  local total = 0
  for j = 1, k do
    local one <close> = on:nested()
    total = total + excess(count_before(one, found, one:slice(neighbors, {}, j)))
  end
  return total
end

---@param on accel.Workspace
---@param wanted table
---@param X accel.Array
---@param embedded accel.Array
---@return number
local function trustworthiness(on, wanted, X, embedded)
  local n, k = #X, wanted.n_neighbors
  if k >= n / 2 then
    failure.raise("n_neighbors is %d, but must be less than half of the %d rows", k, n)
  end
  if wanted.metric == "precomputed" then distances.check_precomputed(X) end
  local gaps, neighbors = native.ops.nearest_neighbors(embedded, embedded, "euclidean", 2, true, k)
  on:keep(gaps)
  on:keep(neighbors)
  local measure, total = distances.measure(on, X, wanted.metric), 0.0
  for range in distances.blocks(1, n, n, on.device) do
    local block <close> = on:nested()
    local rows = block:count_up(range[2] - range[1] + 1, range[1])
    total = total + penalty(block, measure(block, rows), rows, block:slice(neighbors, range))
  end
  return 1 - 2 * total / ((2.0 * n - 3 * k - 1) * n * k)
end

---@type table<string, accel.Metric>
return {
  trustworthiness = {
    { "X", arguments.points },
    { "X_embedded", arguments.points },
    options = { n_neighbors = { is.integer(1), default = 5 }, metric = distances.option },
    work = distances.work,
    run = trustworthiness,
  },
}
