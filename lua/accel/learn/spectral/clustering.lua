--- SpectralClustering.
local affinities = require "accel.learn.spectral.affinities"
local array = require "accel.array"
local assignment = require "accel.learn.spectral.assignment"
local estimator = require "accel.learn.estimator"
local failure = require "accel.util.failure"
local is = require "accel.util.constraints"
local kernels = require "accel.learn.kernel.kernels"
local maps = require "accel.learn.spectral.maps"
local none = require "accel.util.none"
local text = require "accel.util.text"
local workspace = require "accel.learn.workspace"

---@param parameters table
---@param X accel.Array
---@param context accel.FitContext
---@return table fitted
---@return string? warning
local function fit(parameters, X, context)
  local count = parameters.n_components ~= none and parameters.n_components or parameters.n_clusters
  for _, name in ipairs { "n_clusters", "n_components" } do
    if parameters[name] ~= none and parameters[name] > #X then
      failure.raise("%s is %d, but X has only %s", name, parameters[name], text.count(#X, "row"))
    end
  end
  if count ~= parameters.n_clusters and parameters.assign_labels ~= "kmeans" then
    failure.raise(
      'assign_labels "%s" makes a cluster of each component, so n_components must equal n_clusters',
      parameters.assign_labels
    )
  end
  local on <close> = workspace.new(X.device, array.widest_real(X.device))
  local wanted = { count = count, eigen_tol = parameters.eigen_tol, rng = context.rng }
  local coordinates, fields, pieces = maps.find(on, X, parameters, wanted)
  if pieces > parameters.n_clusters then
    on:warn "the graph has more pieces than n_clusters, so which of them share a cluster is arbitrary"
  end
  local assign = assignment[parameters.assign_labels]
  fields.labels_ = array.copy(assign(on, on:ready(coordinates), parameters, context.rng))
  return fields, on.warnings[1] and table.concat(on.warnings, "; ")
end

return estimator.define {
  name = "SpectralClustering",
  parameters = maps.parameters {
    n_clusters = { is.integer(1), default = 8 },
    n_components = { is.any_of(is.integer(1), is.none), default = none },
    n_init = { is.integer(1), default = 10 },
    affinity = {
      is.one_of {
        "rbf",
        "nearest_neighbors",
        "precomputed",
        "precomputed_nearest_neighbors",
        "linear",
        "poly",
        "polynomial",
        "sigmoid",
      },
      default = "rbf",
    },
    gamma = { kernels.gamma, default = 1 },
    degree = { kernels.degree, default = 3 },
    coef0 = { is.number(), default = 1 },
    n_neighbors = { is.integer(2), default = 10 },
    assign_labels = { is.one_of { "kmeans", "discretize", "cluster_qr" }, default = "kmeans" },
  },
  fit = {
    work = function(parameters, ...) return affinities.work(parameters.affinity, ...) end,
    run = fit,
  },
  labels = "labels_",
  state = affinities.with_state { labels_ = { "rows", dtype = "i64", range = { 1, "rows" } } },
  check_state = affinities.check_state,
  attributes = { affinity_matrix_ = affinities.matrix },
  work_per_row = function() return 0 end,
  methods = {},
}
