--- TSNE.
local array = require "accel.array"
local attraction = require "accel.learn.tsne.attraction"
local descent = require "accel.learn.tsne.descent"
local estimator = require "accel.learn.estimator"
local failure = require "accel.util.failure"
local generator = require "accel.random.generator"
local graph = require "accel.learn.graph"
local is = require "accel.util.constraints"
local none = require "accel.util.none"
local options = require "accel.util.options"
local repulsion = require "accel.learn.tsne.repulsion"
local starts = require "accel.learn.tsne.starts"
local text = require "accel.util.text"
local workspace = require "accel.learn.workspace"

--- A map of fewer rows stays in the nearest cache whatever their order.
local RENUMBERED_ROWS <const> = 2048

local METRIC_PARAMETERS = { p = { is.number { above = 0, infinite = true } } }

---@param parameters table
---@param rng accel.Generator
---@return accel.GraphSearch
local function search_of(parameters, rng)
  local given = parameters.metric_params ~= none and parameters.metric_params or {}
  for name in pairs(given) do
    if not METRIC_PARAMETERS[name] or parameters.metric ~= "minkowski" then
      failure.raise(
        "metric_params has %s, which the metric %s does not take",
        text.show(name),
        text.show(parameters.metric)
      )
    end
  end
  local p = options.read(METRIC_PARAMETERS, given).p or 2
  return { metric = parameters.metric, p = p, generator = rng }
end

--- Rows that start near each other are likely neighbours, and are read faster if stored together.
---@param on accel.Workspace
---@param y accel.Array
---@return accel.Renumbering
local function renumbering_of(on, y)
  local rows = on:keep(repulsion.curve_order(y))
  return { rows = rows, places = on:scatter(on:count_up(#y), rows, #y) }
end

---@param parameters table
---@param X accel.Array
---@param context accel.FitContext
---@return table
local function fit(parameters, X, context)
  local n, perplexity, is_exact = #X, parameters.perplexity, parameters.method == "exact"
  if n < 2 then failure.raise "X has 1 row, and a map needs 2" end
  if perplexity >= n then
    failure.raise("perplexity is %s, but must be less than the %d rows", text.show(perplexity), n)
  end
  local rate = parameters.learning_rate
  if rate == "auto" then rate = math.max(n / parameters.early_exaggeration / 4, 50) end

  local on <close> = workspace.new(X.device, X.dtype)
  local search = search_of(parameters, context.rng)
  local y = starts.map(on, X, parameters, context.rng)
  local renumbering = not is_exact and n >= RENUMBERED_ROWS and renumbering_of(on, y) or nil
  if renumbering then y = on:take(y, renumbering.rows) end
  local attract = is_exact and attraction.of_all(on, X, perplexity, search)
    or attraction.of_nearest(on, X, perplexity, search, renumbering)
  local repel <close> = repulsion.new(is_exact and 0 or parameters.angle, parameters.n_components)
  local divergence, steps = descent.run(y, attract, repel, parameters, rate)
  if renumbering then y = on:take(y, renumbering.places) end
  return {
    embedding_ = array.copy(on:slice(y, {}, { 1, parameters.n_components })),
    kl_divergence_ = divergence,
    n_iter_ = steps,
    learning_rate_ = rate + 0.0,
  }
end

---@param parameters table
---@param rows number
---@param columns integer
---@return number
local function work(parameters, rows, columns)
  local search = 2 * rows * columns
  local step = parameters.method == "exact" and search + 40 * rows
    or 40 * parameters.perplexity + 12 * math.min(rows, 700)
  return rows * (search + step * parameters.max_iter)
end

local positive = is.number { above = 0 }

return estimator.define {
  name = "TSNE",
  parameters = {
    n_components = { is.integer(1, 3), default = 2 },
    perplexity = { positive, default = 30 },
    early_exaggeration = { is.number { at_least = 1 }, default = 12 },
    learning_rate = { is.any_of(is.one_of { "auto" }, positive), default = "auto" },
    max_iter = { is.integer(1), default = 1000 },
    n_iter_without_progress = { is.integer(-1), default = 300 },
    min_grad_norm = { is.number { at_least = 0 }, default = 1e-7 },
    metric = graph.metric_parameter "euclidean",
    metric_params = {
      is.any_of(is.such_that("a table such as {p = 3}", is.plain_table), is.none),
      default = none,
    },
    init = { is.any_of(is.one_of { "pca", "random" }, is.array_like), default = "pca" },
    random_state = { generator.random_state, default = none },
    method = { is.one_of { "barnes_hut", "exact" }, default = "barnes_hut" },
    angle = { is.share, default = 0.5 },
  },
  fit = { work = work, run = fit },
  embedding = "embedding_",
  state = {
    embedding_ = { "rows", "components" },
    kl_divergence_ = { is.number() },
    n_iter_ = { is.integer(1) },
    learning_rate_ = { positive },
  },
  work_per_row = function() return 0 end,
  methods = {},
}
