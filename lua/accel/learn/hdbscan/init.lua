--- HDBSCAN: the clusters that last longest as the density asked of them rises.
local array = require "accel.array"
local centers = require "accel.learn.hdbscan.centers"
local estimator = require "accel.learn.estimator"
local failure = require "accel.util.failure"
local fitted = require "accel.learn.fitted"
local hierarchy = require "accel.learn.hdbscan.hierarchy"
local is = require "accel.util.constraints"
local metrics = require "accel.learn.graph.metrics"
local native = require "accel.native"
local none = require "accel.util.none"
local options = require "accel.util.options"
local space = require "accel.learn.hdbscan.space"
local spanning = require "accel.learn.hdbscan.spanning"
local text = require "accel.util.text"
local tree = require "accel.learn.tree"
local workspace = require "accel.learn.workspace"

--- The metrics for which scikit-learn has no tree. There, and under brute force, its alpha divides
--- the core distances too.
local SCALED_WHOLE = { cosine = true, sqeuclidean = true, precomputed = true }

--- The most neighbours that `predict` holds at once.
local BATCH_NEIGHBORS <const> = 1 << 22

--- About where a card's sweep would fall behind a tree on the CPU; an estimate.
local MOST_ROWS_TO_SWEEP <const> = 250000

local exponent = is.number { above = 0, infinite = true }

local alphas = is.such_that(
  "a number from 1e-12 to 1e12",
  function(value) return type(value) == "number" and value >= 1e-12 and value <= 1e12 end
)

local metric_settings = is.such_that("a table such as {p = 3}", function(value)
  if not is.plain_table(value) or value == none then return false end
  for name, setting in pairs(value) do
    if name ~= "p" or exponent.accept(setting) == nil then return false end
  end
  return true
end)

---@param parameters table
---@return string metric, number p
local function metric_of(parameters)
  local p = parameters.metric_params ~= none and parameters.metric_params.p or nil
  if p and parameters.metric ~= "minkowski" then
    failure.raise('metric_params.p needs metric "minkowski", not %s', text.show(parameters.metric))
  end
  local metric = metrics.effective(parameters.metric, p or 2)
  if metric == "precomputed" and parameters.store_centers ~= none then
    failure.raise 'store_centers needs the rows, which metric "precomputed" does not give'
  elseif metric == "precomputed" and parameters.algorithm == "kd_tree" then
    failure.raise 'algorithm "kd_tree" needs the rows, which metric "precomputed" does not give'
  end
  return metric, p or 2
end

---@param parameters table
---@param rows integer
---@return integer
local function min_samples_of(parameters, rows)
  local name = parameters.min_samples == none and "min_cluster_size" or "min_samples"
  if rows < 2 then failure.raise "X has 1 row, but at least 2 are needed" end
  if parameters[name] > rows then
    failure.raise("%s is %d, but X has only %d rows", name, parameters[name], rows)
  end
  return parameters[name]
end

---@param on accel.Workspace
---@param found table the fit so far, which gains the centres that are wanted
---@param wanted string
---@param count integer of clusters
---@param X accel.Array
---@param among accel.Space
local function add_centers(on, found, wanted, count, X, among)
  local members = count > 0
    and centers.members(on, on:ready(found.labels_, "i64"), on:ready(found.probabilities_), count)
  for kind, find in pairs { centroid = centers.centroids, medoid = centers.medoids } do
    if wanted == kind or wanted == "both" then
      found[kind .. "s_"] = members and find(on, members, X, among)
        or native.empty({ 0, X.shape[2] }, X.dtype, X.device)
    end
  end
end

--- A card compares all pairs, so work that the CPU's tree would finish first counts as none.
---@param parameters table
---@param rows number
---@param columns integer
---@return number
local function work(parameters, rows, columns)
  if parameters.metric == "precomputed" then return 20 * rows * rows end
  local search =
    { rows = rows, columns = columns, queries = rows, metric = parameters.metric, device = "cpu" }
  if parameters.algorithm == "brute" or not tree.pays(search) then
    return 6 * rows * rows * columns
  end
  if rows > MOST_ROWS_TO_SWEEP then return 0 end
  return 6 * rows * math.min(rows, 100 * 2 ^ columns) * columns
end

---@param parameters table
---@param X accel.Array
---@return table
local function fit(parameters, X)
  local on <close> = workspace.new(X.device, X.dtype)
  local metric, p = metric_of(parameters)
  local min_samples = min_samples_of(parameters, #X)
  local rows, named = metrics.prepare(on, X, metric, p)
  if metric == "precomputed" then rows = space.symmetric(on, X) end
  local among <close> =
    space.prepare({ rows = rows, metric = named, p = p }, parameters.algorithm, 2 * #X)
  local scales_whole = SCALED_WHOLE[metric] or parameters.algorithm == "brute"
  local scale = scales_whole and parameters.alpha or 1
  local alpha = scales_whole and 1 or parameters.alpha
  local near = spanning.neighborhoods(on, among, min_samples)
  local ends, lengths = spanning.edges(on, among, near, alpha)
  local found, count = hierarchy.clusters(parameters, ends, lengths, scale)
  if parameters.store_centers ~= none then
    add_centers(on, found, parameters.store_centers, count, X, among)
  end
  found._rows = metric ~= "precomputed" and array.copy(rows) or nil
  found._cores = array.copy(on:divide(near.next_cores, scale))
  found._metric, found._p, found._min_samples = metric, p, min_samples
  found._alpha, found._scale = alpha, scale
  return found
end

--- As the hdbscan package's approximate_predict.
---@param model table
---@param X accel.Array
---@param context table
---@return accel.Array, accel.Array?
local function predict(model, X, context)
  local on <close> = workspace.new(X.device, X.dtype)
  local queries, named = metrics.prepare(on, X, model._metric, model._p)
  if named == "precomputed" then space.check_distances(X, #model._cores) end
  local prepared <close> =
    space.prepare({ rows = model._rows, metric = named, p = model._p }, model.algorithm, #X)
  local rank = model._min_samples
  local k = math.min(math.max(2 * (rank - 1), rank), #model._cores)
  local among = space.for_nearest(prepared, queries, k)
  local labels, strengths = on:full({ #X }, 0, "i64"), on:full({ #X }, 0)
  local batch = math.max(BATCH_NEIGHBORS // k, 1)
  for first = 1, #X, batch do
    local inner <close> = on:nested()
    local span = { first, math.min(first + batch - 1, #X) }
    local distances <close>, indices = space.nearest(among, inner:slice(queries, span), k)
    local found, strength = native.ops.hierarchy_place(
      model._scale == 1 and distances or inner:divide(distances, model._scale),
      inner:keep(indices),
      rank,
      model._alpha,
      model._cores,
      model._homes,
      model._lambdas,
      model._parents,
      model._births,
      model._cluster_labels,
      model._peaks,
      model._least_lambda
    )
    array.assign(inner:slice(labels, span), inner:keep(found))
    array.assign(inner:slice(strengths, span), inner:keep(strength))
  end
  if context.return_strengths then return array.copy(labels), array.copy(strengths) end
  return array.copy(labels)
end

---@param model table
local function check_state(model)
  local n, columns = #model._homes, model.n_features_in_
  if #model._heights ~= n - 1 then failure.raise("_heights has the wrong length for %d rows", n) end
  if not hierarchy.is_tree(model) then failure.raise "_children does not make a tree" end
  if model._min_samples > n then failure.raise("_min_samples is more than the %d rows", n) end
  if model._metric == "precomputed" then
    if model._rows or columns ~= n then
      failure.raise "_metric does not go with the other fields"
    end
  elseif
    not model._rows or model._rows.shape[2] ~= columns + (model._metric == "cosine" and 1 or 0)
  then
    failure.raise("_rows has the wrong width for %s", text.count(columns, "column"))
  end
end

--- A tree is made a frame each time that it is asked for.
---@param name string
---@param make fun(model: table): accel.Frame
---@return fun(model: table): accel.Frame?
local function once_fitted(name, make)
  local public = failure.public("HDBSCAN." .. name, make)
  return function(model) return rawget(model, "_homes") and public(model) end
end

local cut_options = { min_cluster_size = { is.integer(1), default = 5 } }
local cut_distances = is.number { at_least = 0, infinite = true }

local definition
definition = {
  name = "HDBSCAN",
  parameters = {
    min_cluster_size = { is.integer(2), default = 5 },
    min_samples = { is.any_of(is.integer(1), is.none), default = none },
    cluster_selection_epsilon = { is.number { at_least = 0 }, default = 0 },
    max_cluster_size = { is.any_of(is.integer(1), is.none), default = none },
    metric = { metrics.names, default = "euclidean" },
    metric_params = { is.any_of(metric_settings, is.none), default = none },
    alpha = { alphas, default = 1 },
    algorithm = { is.one_of { "auto", "brute", "kd_tree" }, default = "auto" },
    cluster_selection_method = { is.one_of { "eom", "leaf" }, default = "eom" },
    allow_single_cluster = { is.boolean, default = false },
    store_centers = {
      is.any_of(is.one_of { "centroid", "medoid", "both" }, is.none),
      default = none,
    },
  },
  fit = { work = work, run = fit },
  labels = "labels_",
  state = {
    labels_ = { "rows", dtype = "i64", range = { 0, "clusters" } },
    probabilities_ = { "rows", range = { 0, 1 } },
    outlier_scores_ = { "rows", range = { 0, 1 } },
    centroids_ = { "chosen", "n_features_in_", optional = true, may_be_empty = true },
    medoids_ = { "chosen", "n_features_in_", optional = true, may_be_empty = true },
    _children = { "merges", 2, dtype = "i64" },
    _heights = { "merges" },
    _sizes = { "merges", dtype = "i64", range = { 2, "rows" } },
    _homes = { "rows", dtype = "i64", range = { 1, "clusters" }, resident = true },
    _lambdas = { "rows", any_value = true, resident = true },
    _parents = { "clusters", dtype = "i64", range = { 0, "clusters" }, resident = true },
    _births = { "clusters", any_value = true, resident = true },
    _cluster_sizes = { "clusters", dtype = "i64", range = { 2, "rows" } },
    _cluster_labels = { "clusters", dtype = "i64", range = { 0, "clusters" }, resident = true },
    _peaks = { "clusters", any_value = true, resident = true },
    _least_lambda = { is.number { at_least = 0, infinite = true } },
    _cores = { "rows", resident = true },
    _rows = { "rows", "width", resident = true, optional = true },
    _metric = { metrics.effective_names },
    _p = { exponent },
    _min_samples = { is.integer(1) },
    _alpha = { alphas },
    _scale = { alphas },
  },
  check_state = check_state,
  work_per_row = function(model) return 2.0 * (model._rows or model._cores).size end,
  methods = {
    predict = { options = { return_strengths = { is.boolean, default = false } }, run = predict },
  },
  attributes = {
    condensed_tree_ = once_fitted("condensed_tree_", hierarchy.condensed_tree),
    single_linkage_tree_ = once_fitted("single_linkage_tree_", hierarchy.single_linkage_tree),
  },
  extend = function(methods)
    function methods.dbscan_clustering(model, cut_distance, given)
      fitted.check_kinds(definition, model)
      local distance = options.check("cut_distance", cut_distances, cut_distance)
      return hierarchy.cut(model, distance, options.read(cut_options, given).min_cluster_size)
    end
  end,
}

return estimator.define(definition)
