--- The graph of each row's nearest neighbours, which the embeddings start from. Every result is on
--- the device of its input, and belongs to the caller.
local array = require "accel.array"
local descent = require "accel.learn.graph.descent"
local failure = require "accel.util.failure"
local metrics = require "accel.learn.graph.metrics"
local ops = require("accel.native").ops
local order = require "accel.array.order"
local reduce = require "accel.array.reduce"
local selection = require "accel.array.select"
local text = require "accel.util.text"
local tree = require "accel.learn.tree"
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
  local least = reduce.whole("min", distances)
  if least < 0 then
    failure.raise('with metric "precomputed", X must hold distances, but has %s', text.show(least))
  end
end

--- Of the k + 1 least in a row, leaves out the row's own, or else the last.
---@param on accel.Workspace
---@param distances accel.Array
---@param k integer
---@return accel.Array, accel.Array
local function least_of_others(on, distances, k)
  local least, indices = order.rank(distances, 2, { values = true, indices = true, k = k + 1 })
  local is_own = on:eq(on:keep(indices), on:column(on:count_up(#distances)))
  local others = on:keep((select(2, order.rank(is_own, 2, { indices = true, k = k }))))
  return array.copy(on:pick(on:keep(least), others)), array.copy(on:pick(indices, others))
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
    return least_of_others(on, X, k)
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
    return order.rank(queries, 2, { values = true, indices = true, k = k })
  end
  local rows, metric = metrics.prepare(on, X, named, p)
  local sought = metrics.prepare(on, queries, named, p)
  local built <close> = tree_for(rows, sought, metric)
  if built then return built:search("nearest_neighbors", sought, metric, p, false, k) end
  return ops.nearest_neighbors(rows, sought, metric, p, false, k)
end

--- Each link as row * n + column, counted from 0, and then each again reversed.
---@param indices accel.Array
---@return accel.Array
local function link_keys(indices)
  local on <close> = workspace.new(indices.device, "i64")
  local n, links = #indices, { indices.size }
  local from, to = on:column(on:count_up(n, 0)), on:subtract(indices, 1)
  local forward = on:reshape(on:add(on:multiply(from, n), to), links)
  local backward = on:reshape(on:add(on:multiply(to, n), from), links)
  return array.copy(on:join { forward, backward })
end

--- The different keys in order, and the place among them of each key given.
---@param keys accel.Array
---@return accel.Array, accel.Array
local function distinct(keys)
  local on <close> = workspace.new(keys.device, "i64")
  local sorted, sources = on:sort(keys)
  local firsts = on:keep(order.first_of_each(sorted))
  local places = array.full(keys.shape, 0, "i64", keys.device)
  selection.put(places, sources, on:cumsum(firsts), 1)
  return selection.take(sorted, firsts, 1), places
end

---@class accel.Links
---@field starts accel.Array where each row's links begin, from 0, and then their number
---@field rows accel.Array i32
---@field columns accel.Array i32, rising within a row
---@field forward accel.Array the weight from row to column, or 0
---@field backward accel.Array the weight from column to row, or 0

--- Every pair that is linked in either direction, once from each end.
---@param indices accel.Array for each row, different rows that it links to
---@param weights accel.Array of those links
---@return accel.Links
function graph.undirected(indices, weights)
  local on <close> = workspace.new(weights.device, weights.dtype)
  local n, links = #indices, indices.size
  local keys, places
  do
    local both_ways <close> = link_keys(indices)
    keys, places = distinct(both_ways)
    on:keep(keys)
    on:keep(places)
  end
  local function placed(first)
    local values = array.full(keys.shape, 0, weights.dtype, weights.device)
    local targets = on:slice(places, { first, first + links - 1 })
    selection.put(values, targets, on:reshape(weights, { links }), 1)
    return values
  end
  local function counted_from_1(operation)
    local inner <close> = on:nested()
    return array.copy(inner:add(inner[operation](inner, keys, n), 1), "i32")
  end
  local row_starts = on:keep(array.count_up(n + 1, 0, n, keys.device))
  return {
    starts = array.copy(on:subtract(on:keep(ops.search_sorted(keys, row_starts, false)), 1)),
    rows = counted_from_1 "floor_divide",
    columns = counted_from_1 "remainder",
    forward = placed(1),
    backward = placed(links + 1),
  }
end

return graph
