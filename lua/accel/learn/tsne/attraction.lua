--- The joint probabilities of pairs of rows, and the pull that they give points of the map.
local array = require "accel.array"
local distances = require "accel.learn.metrics.distances"
local elementwise = require "accel.array.elementwise"
local failure = require "accel.util.failure"
local graph = require "accel.learn.graph"
local metrics = require "accel.learn.graph.metrics"
local ops = require("accel.native").ops
local selection = require "accel.array.select"

local attraction = {}

--- Fills `pulls`, and `costs` if given, as ops.tsne_attract does.
---@alias accel.Attraction fun(y: accel.Array, pulls: accel.Array, costs: accel.Array?)

--- Each distance's chance under its bell of math/tsne_bell.h, divided by `divisor`.
---@param on accel.Workspace
---@param found accel.Array distances
---@param bells accel.Array its four rows each broadcast to `found`
---@param divisor number
---@return accel.Array
local function chances(on, found, bells, divisor)
  local inner <close> = on:nested()
  local nearest, farthest = inner:slice(bells, 1), inner:slice(bells, 2)
  local steepness, total = inner:slice(bells, 3), inner:slice(bells, 4)
  local result, sum = on:subtract(nearest, found), inner:add(nearest, found)
  for _, factor in ipairs { result, sum } do
    elementwise.binary("divide", factor, farthest, factor)
    elementwise.binary("multiply", factor, steepness, factor)
  end
  elementwise.unary("exp", elementwise.binary("multiply", result, sum, result), result)
  return elementwise.binary("divide", result, inner:multiply(total, divisor), result)
end

---@class accel.Renumbering
---@field rows accel.Array the row of X for each of the map
---@field places accel.Array the reverse

--- Each row's neighbours, three times as many as the perplexity, and half of its chance of each.
---@param on accel.Workspace
---@param X accel.Array
---@param perplexity number
---@param search accel.GraphSearch
---@param renumbering accel.Renumbering?
---@return accel.Array indices, accel.Array weights
local function nearest_chances(on, X, perplexity, search, renumbering)
  local inner <close> = on:nested()
  local n = #X
  local found, indices = graph.nearest(X, math.min(n - 1, math.floor(3 * perplexity + 1)), search)
  inner:keep(found)
  inner:keep(indices)
  if renumbering then
    local flat = inner:reshape(inner:take(indices, renumbering.rows), { found.size })
    found = inner:take(found, renumbering.rows)
    indices = inner:take(renumbering.places, flat)
  end
  local bells = inner:reshape(inner:keep(ops.tsne_calibrate(found, perplexity)), { 4, n, 1 })
  return on:reshape(indices, found.shape), chances(on, found, bells, 2 * n)
end

--- Between each row and its neighbours.
---@param on accel.Workspace holds the graph
---@param X accel.Array
---@param perplexity number
---@param search accel.GraphSearch
---@param renumbering accel.Renumbering? of the rows in the map
---@return accel.Attraction
function attraction.of_nearest(on, X, perplexity, search, renumbering)
  local inner <close> = on:nested()
  local links = graph.undirected(nearest_chances(inner, X, perplexity, search, renumbering))
  inner:keep(links.rows)
  local starts, columns, joint =
    on:keep(links.starts), on:keep(links.columns), on:keep(links.forward)
  elementwise.binary("add", joint, inner:keep(links.backward), joint)
  return function(y, pulls, costs) ops.tsne_attract(y, 1, starts, columns, joint, pulls, costs) end
end

--- A function for the distances from a range of rows to all, with each row's own as infinity.
---@param on accel.Workspace
---@param X accel.Array
---@param metric string
---@return fun(block: accel.Workspace, range: integer[]): accel.Array
local function measure_others(on, X, metric)
  local measure = distances.measure(on, X, metric)
  return function(block, range)
    local height = range[2] - range[1] + 1
    local found = measure(block, block:count_up(height, range[1]))
    local own = block:keep(array.count_up(height, range[1], #X + 1, X.device))
    selection.put(block:reshape(found, { found.size }), own, block:full({ 1 }, math.huge), 1)
    return found
  end
end

--- A function for the joint probabilities of a range of rows with all, as one vector.
---@param on accel.Workspace
---@param X accel.Array
---@param perplexity number
---@param metric string
---@return fun(block: accel.Workspace, range: integer[]): accel.Array
local function joint_rows(on, X, perplexity, metric)
  local n, measure = #X, measure_others(on, X, metric)
  local measure_back = metric == "precomputed" and measure_others(on, on:t(X), metric)
  local bells = on:full({ 4, n }, 0)
  for range in distances.blocks(1, n, n, X.device) do
    local block <close> = on:nested()
    local fitted = block:keep(ops.tsne_calibrate(measure(block, range), perplexity))
    array.assign(block:slice(bells, {}, range), fitted)
  end
  return function(block, range)
    local inner <close> = block:nested()
    local found = measure(inner, range)
    local own = inner:reshape(inner:slice(bells, {}, range), { 4, #found, 1 })
    local back = chances(inner, measure_back and measure_back(inner, range) or found, bells, 2 * n)
    local joint = chances(inner, found, own, 2 * n)
    return block:reshape(elementwise.binary("add", joint, back, joint), { joint.size })
  end
end

--- Between all pairs. Only the first block of rows is kept; the rest are worked out at each step.
---@param on accel.Workspace
---@param X accel.Array
---@param perplexity number
---@param search accel.GraphSearch
---@return accel.Attraction
function attraction.of_all(on, X, perplexity, search)
  local n, metric = #X, metrics.effective(search.metric --[[@as string]], search.p or 2)
  if metric == "precomputed" then distances.check_precomputed(X) end
  if metric == "minkowski" then
    failure.raise 'method "exact" takes the metric "minkowski" only with a p of 1, 2 or math.huge'
  end
  local joint_of = joint_rows(on, X, perplexity, metric)
  local first = distances.blocks(1, n, n, X.device)() --[[@as integer[] ]]
  local kept, columns = joint_of(on, first), on:full({ first[2], n }, 0, "i32")
  array.assign(columns, on:count_up(n))
  local starts = on:keep(array.count_up(first[2] + 1, 0, n, X.device))
  return function(y, pulls, costs)
    for range in distances.blocks(1, n, n, X.device) do
      local block <close> = on:nested()
      local joint = range[1] == 1 and kept or joint_of(block, range)
      local height = #joint // n
      ops.tsne_attract(
        y,
        range[1],
        block:slice(starts, { 1, height + 1 }),
        block:reshape(block:slice(columns, { 1, height }), { #joint }),
        joint,
        block:slice(pulls, range),
        costs and block:slice(costs, range)
      )
    end
  end
end

return attraction
