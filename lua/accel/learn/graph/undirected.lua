--- Makes a graph of neighbours undirected. A link's key is row * n + column, counted from 0. Keys are
--- several times the size of the result, so few are held at once.
local array = require "accel.array"
local elementwise = require "accel.array.elementwise"
local native = require "accel.native"
local order = require "accel.array.order"
local selection = require "accel.array.select"
local workspace = require "accel.learn.workspace"

local ops = native.ops

--- Writes the key of each link, or of each reversed.
---@param keys accel.Array shaped as `indices`
---@param indices accel.Array
---@param reversed boolean
local function write_keys(keys, indices, reversed)
  local on <close> = workspace.new(indices.device, "i64")
  local n = #indices
  local own = on:keep(array.count_up(n, reversed and -n or -1, reversed and 1 or n, on.device))
  elementwise.binary("multiply", indices, reversed and n or 1, keys)
  elementwise.binary("add", keys, on:column(own), keys)
end

--- The different keys of the links in both directions, in order.
---@param indices accel.Array
---@return accel.Array
local function distinct_keys(indices)
  local on <close> = workspace.new(indices.device, "i64")
  local sorted
  do
    local inner <close> = on:nested()
    local keys = inner:keep(native.empty({ 2, table.unpack(indices.shape) }, "i64", on.device))
    write_keys(inner:slice(keys, 1), indices, false)
    write_keys(inner:slice(keys, 2), indices, true)
    sorted = on:keep(order.sort(inner:reshape(keys, { keys.size }), 1))
  end
  return selection.take(sorted, on:keep(order.first_of_each(sorted)), 1)
end

--- For each of `keys`, the weight of its link in one direction, or 0.
---@param keys accel.Array
---@param indices accel.Array
---@param weights accel.Array
---@param reversed boolean
---@return accel.Array
local function weights_by_key(keys, indices, weights, reversed)
  local on <close> = workspace.new(weights.device, weights.dtype)
  local sought, sources -- in order, so that the search stays in the caches
  do
    local inner <close> = on:nested()
    local unordered = inner:keep(native.empty(indices.shape, "i64", on.device))
    write_keys(unordered, indices, reversed)
    sought, sources = on:sort(inner:reshape(unordered, { unordered.size }))
  end
  local ordered = on:take(on:reshape(weights, { weights.size }), sources)
  native.release(sources)
  local places = on:keep(ops.search_sorted(keys, sought, false))
  native.release(sought)
  local values = array.full(keys.shape, 0, on.dtype, on.device)
  selection.put(values, places, ordered, 1)
  return values
end

---@param keys accel.Array
---@param operation "floor_divide"|"remainder"
---@param n integer
---@return accel.Array
local function ends_of(keys, operation, n)
  local wide <close> = elementwise.binary(operation, keys, n)
  local ends = array.copy(wide, "i32")
  elementwise.binary("add", ends, 1, ends)
  return ends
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
return function(indices, weights)
  local n = #indices
  local keys <close> = distinct_keys(indices)
  local first_keys <close> = array.count_up(n + 1, 0, n, keys.device)
  local positions <close> = ops.search_sorted(keys, first_keys, false)
  return {
    starts = elementwise.binary("subtract", positions, 1),
    rows = ends_of(keys, "floor_divide", n),
    columns = ends_of(keys, "remainder", n),
    forward = weights_by_key(keys, indices, weights, false),
    backward = weights_by_key(keys, indices, weights, true),
  }
end
