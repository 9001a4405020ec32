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
---@field exact boolean?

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

---@param rows accel.Array
---@param queries accel.Array
---@param metric string
---@return accel.Tree? built only if it beats brute force
local function tree_for(rows, queries, metric)
  local search = {
    rows = #rows,
    columns = rows.shape[2],
    queries = #queries,
    metric = metric,
    device = rows.device,
  }
  return tree.pays(search) and tree.build(rows) or nil
end

--- The k nearest other rows to each row, nearest first. Among many wide rows, some may be missed.
---@param X accel.Array
---@param k integer less than the number of rows
---@param search accel.GraphSearch?
---@return accel.Array distances, accel.Array indices
function graph.nearest(X, k, search)
  search = search or {}
  if #X > MOST_ROWS then failure.raise("X has more than %d rows", MOST_ROWS) end
  local on <close> = workspace.new(X.device, X.dtype)
  local p = search.p or 2
  local named = metrics.effective(search.metric or "euclidean", p)
  if named == "precomputed" then
    check_precomputed(X, #X)
    return precomputed.nearest_neighbors(X, true, k)
  end
  local rows, metric = metrics.prepare(on, X, named, p)
  local built <close> = tree_for(rows, rows, metric)
  if built then return built:search("nearest_neighbors", rows, metric, p, true, k) end
  if search.generator and not search.exact and descent.pays(rows, metric, k) then
    return descent.nearest(rows, metric, k, search.generator)
  end
  return ops.nearest_neighbors(rows, rows, metric, p, true, k)
end

--- The k nearest rows of X to each query, exactly. With "precomputed", only the length of X counts.
---@param X accel.Array
---@param queries accel.Array
---@param k integer at most the number of rows
---@param search accel.GraphSearch?
---@return accel.Array distances, accel.Array indices
function graph.nearest_to(X, queries, k, search)
  search = search or {}
  local on <close> = workspace.new(queries.device, queries.dtype)
  local p = search.p or 2
  local named = metrics.effective(search.metric or "euclidean", p)
  if named == "precomputed" then
    check_precomputed(queries, #X)
    return precomputed.nearest_neighbors(queries, false, k)
  end
  local rows, metric = metrics.prepare(on, X, named, p)
  local sought = metrics.prepare(on, queries, named, p)
  local built <close> = tree_for(rows, sought, metric)
  if built then return built:search("nearest_neighbors", sought, metric, p, false, k) end
  return ops.nearest_neighbors(rows, sought, metric, p, false, k)
end

graph.undirected = undirected

return graph
