--- Places new rows in a fitted UMAP embedding.
local array = require "accel.array"
local fuzzy = require "accel.learn.umap.fuzzy"
local generator = require "accel.random.generator"
local graph = require "accel.learn.graph"
local layout = require "accel.learn.umap.layout"
local none = require "accel.util.none"
local progress = require "accel.progress"
local workspace = require "accel.learn.workspace"

local DEFAULT_EPOCHS <const> = 100

---@param on accel.Workspace
---@param model table
---@param X accel.Array
---@param search accel.UmapSearch
---@return accel.Array distances, accel.Array indices
local function nearest_fitted(on, model, X, search)
  local queries, plain_search = fuzzy.searchable(on, X, search)
  local rows = model._rows and fuzzy.searchable(on, model._rows, search) or model.embedding_
  local distances, indices = graph.nearest_to(rows, queries, model._n_neighbors, plain_search)
  return on:keep(distances), on:keep(indices)
end

--- A row that equals one of the fit's takes its place, so the fit's own rows give `embedding_`.
---@param model table
---@param X accel.Array
---@return accel.Array
return function(model, X)
  local _ <close> = progress.begin "UMAP:transform"
  local on <close> = workspace.new(X.device, X.dtype)
  local fixed = on:ready(model.embedding_)
  local search = {
    metric = model._metric,
    p = model._p,
    connectivity = math.max(model.local_connectivity - 1, 0),
    limit = model._limit,
  }
  local distances, indices = nearest_fitted(on, model, X, search)
  local unplaced = on:take(on:isnan(on:slice(fixed, {}, 1)), on:reshape(indices, { indices.size }))
  local weights = fuzzy.memberships(on, distances, search, true)
  weights = on:where(on:reshape(unplaced, indices.shape), 0, weights)
  local placed = layout.among(on, fixed, { indices = indices, weights = weights }, {
    a = model.a_,
    b = model.b_,
    repulsion = model.repulsion_strength,
    pushes = model.negative_sample_rate,
    step = model.learning_rate / 4,
    epochs = model.n_epochs == none and DEFAULT_EPOCHS or model.n_epochs // 3,
  }, generator.new(model.transform_seed))
  local twins = on:take(fixed, on:slice(indices, {}, 1))
  return array.copy(on:where(on:eq(on:slice(distances, {}, { 1, 1 }), 0), twins, placed))
end
