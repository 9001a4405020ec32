--- UMAP (McInnes, Healy and Melville, 2018).
local estimator = require "accel.learn.estimator"
local failure = require "accel.util.failure"
local generator = require "accel.random.generator"
local is = require "accel.util.constraints"
local metrics = require "accel.learn.graph.metrics"
local none = require "accel.util.none"
local sparse = require "accel.learn.spectral.sparse"
local text = require "accel.util.text"

local LIKELY_EPOCHS <const>, WORK_PER_EPOCH <const> = 300, 3000 -- for one row

--- Bounds that keep the forces finite in f32, far from any use.
---@param least number
---@return accel.Constraint
local function moderate(least)
  return is.such_that(
    ("a number from %s to 1e6"):format(least == 0 and "0" or "1e-6"),
    function(value) return type(value) == "number" and value >= least and value <= 1e6 end
  )
end

local metric = is.any_of(metrics.names, is.one_of { "correlation" })
local exponent = is.number { above = 0, infinite = true }
local distance_limit = is.number { at_least = 0, infinite = true }
local positive = is.number { above = 0 }

local metric_options = {
  expected = "a table such as {p = 3}",
  accept = function(value)
    if not is.plain_table(value) or value == none then return nil end
    for name, given in pairs(value) do
      if name ~= "p" or not exponent.accept(given) then return nil end
    end
    return { p = value.p }
  end,
}

local target_metric =
  is.one_of { "categorical", "l2", "euclidean", "l1", "manhattan", "chebyshev", "cosine" }
local as_for_x = is.such_that("-1", function(value) return value == -1 end)

---@param fit table
local function check_state(fit)
  local rows, is_given = #fit.embedding_, fit._metric == "precomputed"
  if fit._n_neighbors > rows then
    failure.raise("_n_neighbors is %d, with only %s", fit._n_neighbors, text.count(rows, "row"))
  end
  if (fit._rows == nil) ~= is_given or is_given and rows ~= fit.n_features_in_ then
    failure.raise("_rows does not go with _metric %s", text.show(fit._metric))
  end
end

return estimator.define {
  name = "UMAP",
  parameters = {
    n_neighbors = { is.integer(2), default = 15 },
    n_components = { is.integer(1), default = 2 },
    metric = { metric, default = "euclidean" },
    metric_kwds = { is.any_of(metric_options, is.none), default = none },
    output_metric = { is.one_of { "euclidean" }, default = "euclidean" },
    n_epochs = { is.any_of(is.integer(0, 1000000), is.none), default = none },
    learning_rate = { moderate(0), default = 1 },
    init = {
      is.any_of(is.one_of { "spectral", "auto", "pca", "random" }, is.array_like),
      default = "spectral",
    },
    min_dist = { is.number { at_least = 0 }, default = 0.1 },
    spread = { moderate(1e-6), default = 1 },
    set_op_mix_ratio = { is.share, default = 1 },
    local_connectivity = { is.number { at_least = 0 }, default = 1 },
    repulsion_strength = { moderate(0), default = 1 },
    negative_sample_rate = { is.integer(0, 1000), default = 5 },
    a = { is.any_of(moderate(1e-6), is.none), default = none },
    b = { is.any_of(moderate(1e-6), is.none), default = none },
    random_state = { generator.random_state, default = none },
    target_n_neighbors = { is.any_of(as_for_x, is.integer(2)), default = -1 },
    target_metric = { target_metric, default = "categorical" },
    target_weight = { is.share, default = 0.5 },
    transform_seed = { is.integer(), default = 42 },
    disconnection_distance = { is.any_of(distance_limit, is.none), default = none },
  },
  fit = {
    work = function(_, rows, columns)
      return rows * (2 * rows * columns + LIKELY_EPOCHS * WORK_PER_EPOCH)
    end,
    run = require "accel.learn.umap.fit",
  },
  embedding = "embedding_",
  is_pairwise = function(parameters) return parameters.metric == "precomputed" end,
  state = sparse.with_state {
    embedding_ = { "rows", "components", any_value = true, resident = true },
    a_ = { positive },
    b_ = { positive },
    _rows = { "rows", "n_features_in_", optional = true, resident = true },
    _n_neighbors = { is.integer(2) },
    _metric = { metric },
    _p = { exponent },
    _limit = { distance_limit },
  },
  check_state = check_state,
  attributes = { graph_ = sparse.as_frame },
  work_per_row = function(model)
    return 2.0 * #model.embedding_ * model.n_features_in_ + LIKELY_EPOCHS * WORK_PER_EPOCH / 3
  end,
  methods = { transform = { run = require "accel.learn.umap.transform" } },
}
