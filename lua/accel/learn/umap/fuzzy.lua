--- The weighted graph of neighbours that UMAP lays out.
local graph = require "accel.learn.graph"
local ops = require("accel.native").ops
local sparse = require "accel.learn.spectral.sparse"

local fuzzy = {}

---@class accel.UmapSearch: accel.GraphSearch
---@field connectivity number
---@field limit number neighbours at this distance or more do not count

--- The rows to search among and the way to do it, since correlation is the cosine of centred rows.
---@param on accel.Workspace
---@param X accel.Array
---@param search accel.UmapSearch
---@return accel.Array, accel.GraphSearch
function fuzzy.searchable(on, X, search)
  if search.metric ~= "correlation" then return X, search end
  local from_first = on:subtract(X, on:slice(X, {}, { 1, 1 })) -- so a constant row is exactly 0
  local centred = on:subtract(from_first, on:column(on:along("mean", from_first, 2)))
  return centred, { metric = "cosine", generator = search.generator }
end

--- Each neighbour's weight.
---@param on accel.Workspace
---@param distances accel.Array
---@param search accel.UmapSearch
---@param from_outside boolean
---@return accel.Array
function fuzzy.memberships(on, distances, search, from_outside)
  if search.limit < math.huge then
    distances = on:where(on:lt(distances, search.limit), distances, math.huge)
  end
  return on:keep(ops.umap_memberships(distances, search.connectivity, from_outside))
end

--- The weights each way between each row and its k nearest others.
---@param on accel.Workspace
---@param X accel.Array
---@param k integer
---@param search accel.UmapSearch
---@return accel.Links
function fuzzy.links(on, X, k, search)
  local inner <close> = on:nested()
  local rows, plain_search = fuzzy.searchable(inner, X, search)
  local distances, indices = graph.nearest(rows, k, plain_search)
  local weights = fuzzy.memberships(inner, inner:keep(distances), search, false)
  return sparse.adopt(on, graph.undirected(inner:keep(indices), weights))
end

--- A symmetric graph: the fuzzy union of the two directions, mixed with their intersection.
---@param on accel.Workspace
---@param links accel.Links
---@param union_share number
---@return accel.Sparse
function fuzzy.combine(on, links, union_share)
  local inner <close> = on:nested()
  local both = inner:multiply(links.forward, links.backward)
  local weights = inner:subtract(inner:add(links.forward, links.backward), both)
  if union_share < 1 then
    weights = inner:add(inner:multiply(weights, union_share), inner:multiply(both, 1 - union_share))
  end
  return sparse.above(on, sparse.with_weights(links, weights), 0)
end

return fuzzy
