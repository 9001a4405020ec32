--- SpectralEmbedding: Laplacian eigenmaps (Belkin and Niyogi, 2003).
local affinities = require "accel.learn.spectral.affinities"
local array = require "accel.array"
local estimator = require "accel.learn.estimator"
local failure = require "accel.util.failure"
local is = require "accel.util.constraints"
local maps = require "accel.learn.spectral.maps"
local none = require "accel.util.none"
local ops = require("accel.native").ops
local text = require "accel.util.text"
local workspace = require "accel.learn.workspace"

---@param parameters table
---@param X accel.Array
---@param context accel.FitContext
---@return table fitted
---@return string? warning
local function fit(parameters, X, context)
  local count, affinity = parameters.n_components, parameters.affinity
  if count >= #X then
    failure.raise("n_components is %d, but must be less than X's %s", count, text.count(#X, "row"))
  end
  local choice = {
    affinity = affinity,
    n_neighbors = parameters.n_neighbors ~= none and parameters.n_neighbors
      or math.max(#X // 10, 2),
    gamma = parameters.gamma ~= none and parameters.gamma or 1 / X.shape[2],
    coef0 = 0,
    degree = 0,
  }
  local on <close> = workspace.new(X.device, array.widest_real(X.device))
  local wanted = { count = count + 1, eigen_tol = parameters.eigen_tol, rng = context.rng }
  local coordinates, fields, pieces = maps.find(on, X, choice, wanted)
  fields.embedding_ = array.copy(on:slice(coordinates, {}, { 2 }), X.dtype)
  if ops.value_range(fields.embedding_) > 0 then
    failure.raise("some affinities are so small that the embedding overflows %s", X.dtype)
  end
  fields.n_neighbors_ = affinity:find "nearest_neighbors" and choice.n_neighbors or nil
  fields.gamma_ = affinity == "rbf" and choice.gamma or nil
  if pieces > 1 then
    on:warn "the graph is not connected, so the first coordinates may only tell its pieces apart"
  end
  return fields, on.warnings[1] and table.concat(on.warnings, "; ")
end

return estimator.define {
  name = "SpectralEmbedding",
  parameters = maps.parameters {
    n_components = { is.integer(1), default = 2 },
    affinity = {
      is.one_of { "nearest_neighbors", "rbf", "precomputed", "precomputed_nearest_neighbors" },
      default = "nearest_neighbors",
    },
    gamma = { is.any_of(is.number { at_least = 0 }, is.none), default = none },
    n_neighbors = { is.any_of(is.integer(2), is.none), default = none },
  },
  fit = {
    work = function(parameters, ...) return affinities.work(parameters.affinity, ...) end,
    run = fit,
  },
  embedding = "embedding_",
  state = affinities.with_state {
    embedding_ = { "rows", "components" },
    n_neighbors_ = { is.integer(2), optional = true },
    gamma_ = { is.number { at_least = 0 }, optional = true },
  },
  check_state = affinities.check_state,
  attributes = { affinity_matrix_ = affinities.matrix },
  work_per_row = function() return 0 end,
  methods = {},
}
