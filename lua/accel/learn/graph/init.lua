--- The graph of each row's nearest neighbours, which the embeddings start from. Every result is on
--- the device of its input, and belongs to the caller.
local descent = require "accel.learn.graph.descent"
local failure = require "accel.util.failure"
local metrics = require "accel.learn.graph.metrics"
local ops = require("accel.native").ops
local precomputed = require "accel.learn.neighbors.precomputed"
local text = require "accel.util.text"
local tree = require "accel.learn.tree"
local undirected = require "accel.learn.graph.undirected"
local workspace = require "accel.learn.workspace"

local graph = {}

local MOST_ROWS <const> = 0x7ffffffe -- so that an index fits in an i32

---@class accel.GraphSearch
---@field metric string? euclidean by default
---@field p number?
---@field generator accel.Generator? without one the search is exact

--- The declaration of an estimator's `metric` parameter.
---@param default string
---@return table
function graph.metric_parameter(default) return { metrics.names, default = default } end

---@param distances accel.Array
---@param columns integer
local function check_precomputed(distances, columns)
  if distances.shape[2] ~= columns then
    failure.raise(
      'with metric "precomputed", X must have a column for each of the %s, not %d',
      text.count(columns, "row"),
      distances.shape[2]
    )
  end
  precomputed.check(distances, "brute")
end

--- Without `queries` the rows are their own, and each leaves itself out.
---@param X accel.Array
---@param queries accel.Array?
---@param k integer
---@param search accel.GraphSearch
---@return accel.Array distances, accel.Array indices
local function find(X, queries, k, search)
  local asked, skip_self, p = queries or X, queries == nil, search.p or 2
  local named = metrics.effective(search.metric or "euclidean", p)
  if named == "precomputed" then
    check_precomputed(asked, #X)
    return precomputed.nearest_neighbors(asked, skip_self, k)
  end
  local on <close> = workspace.new(asked.device, asked.dtype)
  local rows, metric = metrics.prepare(on, X, named, p)
  local sought = queries and metrics.prepare(on, queries, named, p) or rows
  local size = {
    rows = #rows,
    columns = rows.shape[2],
    queries = #sought,
    metric = metric,
    device = rows.device,
  }
  if tree.pays(size) then
    local built <close> = tree.build(rows)
    return built:search("nearest_neighbors", sought, metric, p, skip_self, k)
  elseif skip_self and search.generator and descent.pays(rows, metric, k) then
    return descent.nearest(rows, metric, k, search.generator)
  end
  return ops.nearest_neighbors(rows, sought, metric, p, skip_self, k)
end

--- The k nearest other rows to each row, nearest first. Among many wide rows, some may be missed.
---@param X accel.Array
---@param k integer less than the number of rows
---@param search accel.GraphSearch?
---@return accel.Array distances, accel.Array indices
function graph.nearest(X, k, search)
  if #X > MOST_ROWS then failure.raise("X has more than %d rows", MOST_ROWS) end
  return find(X, nil, k, search or {})
end

--- The k nearest rows of X to each query, exactly. With "precomputed", only the length of X counts.
---@param X accel.Array
---@param queries accel.Array
---@param k integer at most the number of rows
---@param search accel.GraphSearch?
---@return accel.Array distances, accel.Array indices
function graph.nearest_to(X, queries, k, search) return find(X, queries, k, search or {}) end

graph.undirected = undirected

return graph
