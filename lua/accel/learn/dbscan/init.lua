--- DBSCAN.
local array = require "accel.array"
local estimator = require "accel.learn.estimator"
local is = require "accel.util.constraints"
local layout = require "accel.learn.dbscan.layout"
local metrics = require "accel.learn.graph.metrics"
local none = require "accel.util.none"
local passes = require "accel.learn.dbscan.passes"
local precomputed = require "accel.learn.neighbors.precomputed"
local workspace = require "accel.learn.workspace"

---@param parameters table
---@param X accel.Array
---@param weights accel.Array?
---@return accel.Array labels, accel.Array cores
local function cluster(parameters, X, weights)
  local on <close> = workspace.new(X.device, X.dtype)
  local laid = layout.arrange(on, X, parameters, parameters.p == none and 2 or parameters.p)
  return passes.run(on, laid, parameters.min_samples, weights)
end

---@param parameters table
---@param X accel.Array
---@param context accel.FitContext
---@return table
local function fit(parameters, X, context)
  if parameters.metric == "precomputed" then precomputed.check_fit(X, parameters.algorithm) end
  local labels <close>, cores = cluster(parameters, X, context.weights)
  return {
    labels_ = array.copy(labels, "i64"),
    core_sample_indices_ = cores,
    components_ = array.take(X, cores),
  }
end

---@param parameters table
---@param rows number
---@param columns integer
---@return number
local function work(parameters, rows, columns)
  if parameters.metric == "precomputed" then return 3 * rows * columns end
  return 3 * rows * layout.compared(parameters.algorithm, rows, columns) * columns
end

return estimator.define {
  name = "DBSCAN",
  parameters = {
    eps = { is.number { above = 0 }, default = 0.5 },
    min_samples = { is.integer(1), default = 5 },
    metric = { metrics.names, default = "euclidean" },
    p = { is.any_of(is.number { above = 0, infinite = true }, is.none), default = none },
    algorithm = { is.one_of { "auto", "brute", "kd_tree" }, default = "auto" },
  },
  fit = {
    options = { sample_weight = estimator.sample_weight },
    takes_negative_weights = true,
    work = work,
    run = fit,
  },
  is_pairwise = precomputed.is_chosen,
  labels = "labels_",
  state = {
    labels_ = { "rows", dtype = "i64", range = { 0, "cores" } },
    core_sample_indices_ = { "cores", dtype = "i64", range = { 1, "rows" }, may_be_empty = true },
    components_ = { "cores", "n_features_in_", may_be_empty = true },
  },
  work_per_row = function() return 0 end,
  methods = {},
}
