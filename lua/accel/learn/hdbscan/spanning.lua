--- Core distances, and the minimum spanning tree of mutual reachability by Boruvka's rounds.
local failure = require "accel.util.failure"
local ops = require("accel.native").ops
local progress = require "accel.progress"
local selection = require "accel.array.select"
local space = require "accel.learn.hdbscan.space"

local spanning = {}

--- A few neighbours past the core distance settle most early links with no search.
local SPARE_NEIGHBORS <const>, MOST_KEPT <const> = 4, 32

--- Bounds on a batch of queries: the neighbours that it returns, and by brute force its differences.
local BATCH_NEIGHBORS <const>, BATCH_WORK <const>, LEAST_BATCH <const> = 1 << 20, 2 ^ 34, 1024

--- The share of a fit that finding neighbours takes, roughly.
local NEIGHBORS_SHARE <const> = 0.5

--- How many rows to search from between two reports of progress.
---@param among accel.Space
---@return integer
local function sweep_batch(among)
  local work = among.rows.device == "cpu" and BATCH_WORK or 64 * BATCH_WORK
  return math.max(math.floor(work / among.rows.size), LEAST_BATCH)
end

---@class accel.Neighborhoods
---@field distances accel.Array to each row's first few neighbours, itself among them
---@field rows accel.Array those neighbours
---@field cores accel.Array
---@field next_cores accel.Array what each core distance would be with one more row inside it

--- In batches, so that memory does not grow with `min_samples`.
---@param on accel.Workspace
---@param among accel.Space
---@param min_samples integer
---@return accel.Neighborhoods
function spanning.neighborhoods(on, among, min_samples)
  local n = #among.rows
  local k = math.min(min_samples + SPARE_NEIGHBORS, n)
  among = space.for_nearest(among, among.rows, k)
  local kept = math.min(k, MOST_KEPT)
  local near = {
    distances = on:full({ n, kept }, 0),
    rows = on:full({ n, kept }, 0, "i64"),
    cores = on:full({ n }, 0),
    next_cores = on:full({ n }, 0),
  }
  local width = math.max(k, among.metric == "precomputed" and n or 0)
  local batch = math.max(BATCH_NEIGHBORS * (on.device == "cpu" and 1 or 8) // width, 1)
  if not among.tree then batch = math.min(batch, sweep_batch(among)) end
  -- In the tree's order, each query finds in the cache what the one before it needed.
  local turns = among.tree and on:reshape(among.tree.order, { among.tree.order.size })
    or on:count_up(n)
  for first = 1, n, batch do
    local inner <close> = on:nested()
    local rows = inner:slice(turns, { first, math.min(first + batch - 1, n) })
    local distances, indices = space.nearest(among, inner:take(among.rows, rows), k)
    local function put(target, found, columns)
      selection.put(target, rows, inner:slice(inner:keep(found), {}, columns), 1)
    end
    put(near.rows, indices, { 1, kept })
    put(near.distances, distances, { 1, kept })
    put(near.cores, distances, min_samples)
    put(near.next_cores, distances, math.max(min_samples - 1, 1))
    progress.report(NEIGHBORS_SHARE * (first + #rows - 1) / n)
  end
  return near
end

--- The ends and the lengths of the tree's n - 1 edges.
---@param on accel.Workspace
---@param among accel.Space
---@param near accel.Neighborhoods
---@param alpha number
---@return accel.Array ends, accel.Array lengths
function spanning.edges(on, among, near, alpha)
  local n, cores = #among.rows, near.cores
  local components, links = on:count_up(n), on:full({ n }, 0, "i64")
  local weights, floors = on:full({ n }, math.huge), on:full({ n }, 0)
  local ends, lengths = on:full({ n, 2 }, 0, "i64"), on:full({ n }, 0)
  local left = n
  local function find_links(within, rows)
    space.find_links(within, alpha, rows, cores, components, links, weights, floors)
  end
  -- Each round at least halves the components that are left.
  local function report(components_left)
    progress.report(1 - (1 - NEIGHBORS_SHARE) * math.log(components_left, n))
  end
  while left > 1 do
    local inner <close> = on:nested()
    local is_open <close> = ops.spanning_review(
      near.distances,
      near.rows,
      alpha,
      cores,
      components,
      links,
      weights,
      floors
    )
    local open <close> = selection.true_positions(is_open)
    local within = space.faster(among, open, find_links)
    local batch = within.tree and n or sweep_batch(within)
    for first = 1, #open, batch do
      local last = math.min(first + batch - 1, #open)
      find_links(within, inner:slice(open, { first, last }))
      report(left / (1 + last / #open))
    end
    local joined = ops.spanning_merge(components, links, weights, ends, lengths)
    if joined == 0 then failure.raise("distances between rows of X overflow %s", on.dtype) end
    left = left - joined
    report(left)
  end
  local was_joined = on:gt(on:slice(ends, {}, 1), 0)
  return on:take(ends, was_joined), on:take(lengths, was_joined)
end

return spanning
