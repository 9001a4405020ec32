--- UMAP's fit: the graph, a start, and the layout.
local array = require "accel.array"
local curve = require "accel.learn.umap.curve"
local failure = require "accel.util.failure"
local fuzzy = require "accel.learn.umap.fuzzy"
local layout = require "accel.learn.umap.layout"
local none = require "accel.util.none"
local progress = require "accel.progress"
local reduce = require "accel.array.reduce"
local sparse = require "accel.learn.spectral.sparse"
local starts = require "accel.learn.umap.starts"
local supervision = require "accel.learn.umap.supervision"
local text = require "accel.util.text"
local workspace = require "accel.learn.workspace"

--- The metrics that have a greatest distance, at which rows have nothing in common.
local FARTHEST = { cosine = 2, correlation = 2 }

--- With so few epochs or fewer, edges are kept as for the default number.
local FEW_EPOCHS <const> = 10

---@param rows integer
---@return integer
local function default_epochs(rows) return rows <= 10000 and 500 or 200 end

---@param parameters table
---@return number a, number b
local function curve_of(parameters)
  local a, b, spread = parameters.a, parameters.b, parameters.spread
  if (a == none) ~= (b == none) then failure.raise "a and b must be given together" end
  if a ~= none then return a, b end
  if parameters.min_dist > spread then
    local min_dist = text.show(parameters.min_dist)
    failure.raise("min_dist is %s, but must not exceed spread (%s)", min_dist, text.show(spread))
  end
  return curve.fit(spread, parameters.min_dist)
end

---@param parameters table
---@param rng accel.Generator
---@return accel.UmapSearch
local function search_of(parameters, rng)
  local metric, limit = parameters.metric, parameters.disconnection_distance
  local p = parameters.metric_kwds ~= none and parameters.metric_kwds.p
  if p and metric ~= "minkowski" then
    failure.raise('metric_kwds has p, which is for metric "minkowski", not %s', text.show(metric))
  end
  return {
    metric = metric,
    p = p or 2,
    generator = rng,
    connectivity = parameters.local_connectivity,
    limit = limit ~= none and limit or FARTHEST[metric] or math.huge,
  }
end

--- A row is the first of its own `count` neighbours.
---@param on accel.Workspace
---@param X accel.Array
---@param count integer
---@param search accel.UmapSearch
---@param union_share number
---@return accel.Sparse
local function neighbor_graph(on, X, count, search, union_share)
  local inner <close> = on:nested()
  return fuzzy.combine(on, fuzzy.links(inner, X, count - 1, search), union_share)
end

--- Without the edges that are too weak to be drawn once.
---@param on accel.Workspace
---@param matrix accel.Sparse
---@param epochs integer
---@return accel.Sparse
local function drawn_edges(on, matrix, epochs)
  if #matrix.weights == 0 then return matrix end
  local chances = epochs > FEW_EPOCHS and epochs or default_epochs(#matrix.starts - 1)
  return sparse.above(on, matrix, reduce.whole("max", matrix.weights) / chances)
end

--- A row with no edge has no place.
---@param on accel.Workspace
---@param points accel.Array
---@param matrix accel.Sparse
---@return accel.Array
local function without_isolated(on, points, matrix)
  local isolated = on:eq(on:slice(matrix.starts, { 1, -2 }), on:slice(matrix.starts, { 2 }))
  local count = reduce.whole("count_nonzero", isolated)
  if count == 0 then return points end
  on:warn("the embedding is NaN for %s with no neighbours left", text.count(count, "row"))
  return on:where(on:column(isolated), 0 / 0, points)
end

---@param parameters table
---@param X accel.Array
---@param context accel.FitContext
---@return table fitted
---@return string? warning
return function(parameters, X, context)
  if #X < 2 then failure.raise "X has 1 row, and a graph needs 2" end
  local on <close> = workspace.new(X.device, X.dtype)
  local rng, count = context.rng, parameters.n_neighbors
  local search, a, b = search_of(parameters, rng), curve_of(parameters)
  local init = starts.read(on, parameters.init, X, parameters.n_components)
  local y = supervision.read(context.given_y, #X)
  on:keep(y and y.values)
  if count >= #X then
    count = math.max(#X - 1, 2)
    on:warn("n_neighbors is cut to %d, since X has only %d rows", count, #X)
  end

  progress.stage(1, 2)
  local matrix = neighbor_graph(on, X, count, search, parameters.set_op_mix_ratio)
  if y then matrix = supervision.apply(on, matrix, y, parameters, { k = count - 1, rng = rng }) end
  local epochs = parameters.n_epochs ~= none and parameters.n_epochs or default_epochs(#X)
  local drawn = drawn_edges(on, matrix, epochs)
  local start = starts.find(on, init, X, drawn, { count = parameters.n_components, rng = rng })

  progress.stage(2, 2)
  local points = layout.of_graph(on, start, drawn, {
    a = a,
    b = b,
    repulsion = parameters.repulsion_strength,
    pushes = parameters.negative_sample_rate,
    step = parameters.learning_rate,
    epochs = epochs,
  }, rng)
  local fields = {
    embedding_ = array.copy(without_isolated(on, points, matrix)),
    a_ = a,
    b_ = b,
    _rows = search.metric ~= "precomputed" and array.copy(X) or nil,
    _n_neighbors = count,
    _metric = search.metric,
    _p = search.p,
    _limit = search.limit,
  }
  sparse.store(fields, matrix)
  return fields, on.warnings[1] and table.concat(on.warnings, "; ")
end
