--- From the names that users give a metric to what the search operations take.
local failure = require "accel.util.failure"
local is = require "accel.util.constraints"
local ops = require("accel.native").ops
local text = require "accel.util.text"

local metrics = {}

--- By how much a Minkowski distance may exceed the largest difference, given the range of X.
local MOST_GROWTH = { f32 = 1e22, f64 = 1e162 }

local aliases = { l2 = "euclidean", l1 = "manhattan", cityblock = "manhattan" }
local named_exponents = { [1] = "manhattan", [2] = "euclidean", [math.huge] = "chebyshev" }

local effective =
  { "euclidean", "sqeuclidean", "manhattan", "chebyshev", "minkowski", "cosine", "precomputed" }

metrics.effective_names = is.one_of(effective)
metrics.names = is.one_of(
  table.move({ "l1", "l2", "cityblock" }, 1, 3, #effective + 1, { table.unpack(effective) })
)

--- The one name that stands for a metric and its aliases.
---@param metric string
---@param p number
---@return string
function metrics.effective(metric, p)
  return metric == "minkowski" and named_exponents[p] or aliases[metric] or metric
end

---@param metric string an effective one
---@param p number
---@param columns integer
---@param dtype accel.Dtype
function metrics.check_growth(metric, p, columns, dtype)
  if metric == "minkowski" and columns ^ (1 / p) > MOST_GROWTH[dtype] then
    failure.raise(
      "p is %s, so small that distances over %d columns could overflow %s",
      text.show(p),
      columns,
      dtype
    )
  end
end

--- The rows to search among, and the operations' name for the metric between them.
---@param on accel.Workspace
---@param X accel.Array
---@param metric string an effective one
---@param p number
---@return accel.Array, string
function metrics.prepare(on, X, metric, p)
  metrics.check_growth(metric, p, X.shape[2], X.dtype)
  if metric ~= "cosine" then return X, metric end
  return on:keep(ops.unit_rows(X, X.shape[2] + 1)), "half_sqeuclidean"
end

return metrics
