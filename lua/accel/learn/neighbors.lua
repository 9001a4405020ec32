--- NearestNeighbors: exact search by brute force.
local array = require "accel.array"
local estimator = require "accel.learn.estimator"
local failure = require "accel.util.failure"
local is = require "accel.util.constraints"
local native = require "accel.native"
local text = require "accel.util.text"
local view = require "accel.array.view"

local ops = native.ops

--- By how much a Minkowski distance may exceed the largest difference, given the range of X.
local MOST_GROWTH = { f32 = 1e22, f64 = 1e162 }

local aliases = { l2 = "euclidean", l1 = "manhattan", cityblock = "manhattan" }
local named_exponents = { [1] = "manhattan", [2] = "euclidean", [math.huge] = "chebyshev" }

---@param parameters table
---@return string
local function effective_metric(parameters)
  local metric = parameters.metric
  return metric == "minkowski" and named_exponents[parameters.p] or aliases[metric] or metric
end

---@param metric string
---@param p number
---@param columns integer
---@param dtype accel.Dtype
local function check_growth(metric, p, columns, dtype)
  if metric == "minkowski" and columns ^ (1 / p) > MOST_GROWTH[dtype] then
    failure.raise(
      "p is %s, so small that distances over %d columns could overflow %s",
      text.show(p),
      columns,
      dtype
    )
  end
end

---@param parameters table
---@param X accel.Array
---@return table
local function fit(parameters, X)
  local metric = effective_metric(parameters)
  check_growth(metric, parameters.p, X.shape[2], X.dtype)
  return {
    -- A copy either way, so that the model does not change if the caller's X does.
    _rows = metric == "cosine" and ops.unit_rows(X, X.shape[2] + 1) or array.copy(X),
    _p = parameters.p,
    effective_metric_ = metric,
    n_samples_fit_ = #X,
  }
end

--- Under cosine, the stored rows have one more column, which marks the rows of zeros.
---@param model table
local function check_state(model)
  local metric, columns = model.effective_metric_, model.n_features_in_
  if model._rows.shape[2] - (metric == "cosine" and 1 or 0) ~= columns then
    failure.raise("_rows has the wrong width for %s", text.count(columns, "column"))
  end
  check_growth(metric, model._p, columns, model._dtype)
end

--- Calls a search operation. Without X the stored rows are the queries, each leaving itself out.
---@param op function
---@param model table
---@param X accel.Array?
---@param ... any the operation's further arguments
---@return any ...
local function search(op, model, X, ...)
  local cosine = model.effective_metric_ == "cosine"
  local units <close> = cosine and X and ops.unit_rows(X, X.shape[2] + 1) or nil
  local metric = cosine and "half_sqeuclidean" or model.effective_metric_
  return op(model._rows, units or X or model._rows, metric, model._p, X == nil, ...)
end

---@param model table
---@param X accel.Array?
---@param context table
---@return accel.Array, accel.Array?
local function kneighbors(model, X, context)
  local k, available =
    context.n_neighbors or model.n_neighbors, model.n_samples_fit_ - (X and 0 or 1)
  if k > available then
    failure.raise(
      "n_neighbors is %d, but there %s only %s to choose from",
      k,
      available == 1 and "is" or "are",
      text.count(available, X and "row" or "other row")
    )
  end
  local distances, indices = search(ops.nearest_neighbors, model, X, k)
  if context.return_distance then return distances, indices end
  return indices
end

--- Counts first, so that exactly the memory for the answer is taken.
---@param model table
---@param X accel.Array?
---@param context table
---@return integer[] ends, accel.Array, accel.Array?
local function radius_neighbors(model, X, context)
  local radius = context.radius or model.radius
  local counts <close> = search(ops.radius_count, model, X, radius)
  local ends, total = array.totable(counts), 0
  for query, count in ipairs(ends) do
    total = total + count
    ends[query] = total
  end
  local placed_ends <close> = array.ready(array.from(ends, "ends", "i64"), "i64", counts.device)
  local distances, indices = search(ops.radius_neighbors, model, X, radius, placed_ends, total)
  if context.return_distance then return ends, distances, indices end
  return ends, indices
end

--- Cuts each flat result into a list with one vector for each query.
---@param ends integer[]
---@param ... accel.Array
---@return accel.Array[] ...
local function split_by_query(ends, ...)
  local lists = {}
  for i, flat in ipairs { ... } do
    lists[i] = {}
    for query, last in ipairs(ends) do
      lists[i][query] = view.slice(flat, { (ends[query - 1] or 0) + 1, last })
    end
  end
  return table.unpack(lists)
end

local radius = is.number { at_least = 0, infinite = true }
local exponent = is.number { above = 0, infinite = true }
local return_distance = { is.boolean, default = true }

return estimator.define {
  name = "NearestNeighbors",
  parameters = {
    n_neighbors = { is.integer(1), default = 5 },
    radius = { radius, default = 1 },
    metric = {
      is.one_of {
        "euclidean",
        "sqeuclidean",
        "manhattan",
        "chebyshev",
        "minkowski",
        "cosine",
        "l1",
        "l2",
        "cityblock",
      },
      default = "minkowski",
    },
    p = { exponent, default = 2 },
    algorithm = { is.one_of { "auto", "brute" }, default = "auto" },
  },
  fit = { work = function(_, rows, columns) return rows * columns end, run = fit },
  state = {
    _rows = { "n_samples_fit_", "width", resident = true },
    _p = { exponent },
    effective_metric_ = {
      is.one_of { "euclidean", "sqeuclidean", "manhattan", "chebyshev", "minkowski", "cosine" },
    },
    n_samples_fit_ = { is.integer(1) },
  },
  check_state = check_state,
  work_per_row = function(model) return 2.0 * model._rows.size end,
  methods = {
    kneighbors = {
      optional_input = true,
      options = { n_neighbors = { is.integer(1) }, return_distance = return_distance },
      run = kneighbors,
    },
    radius_neighbors = {
      optional_input = true,
      -- Results are always sorted, which satisfies either value of sort_results.
      options = {
        radius = { radius },
        return_distance = return_distance,
        sort_results = { is.boolean },
      },
      run = radius_neighbors,
      arrange = split_by_query,
    },
  },
}
