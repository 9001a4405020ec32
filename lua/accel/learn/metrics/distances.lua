--- The distances from a few rows at a time to every row, so that no n x n matrix is held.
local array = require "accel.array"
local elementwise = require "accel.array.elementwise"
local failure = require "accel.util.failure"
local is = require "accel.util.constraints"
local native = require "accel.native"
local text = require "accel.util.text"

local ops = native.ops

local distances = {}

--- Distances in a block: few enough for the CPU's cache, or enough to fill a card.
local CPU_BLOCK <const>, CARD_BLOCK <const> = 1 << 20, 1 << 23

--- In bytes, so that a block and its temporaries leave most of a small device free.
local LIMIT_PER_DISTANCE <const> = 256

local aliases = { l2 = "euclidean", l1 = "manhattan", cityblock = "manhattan" }

distances.option = {
  is.one_of {
    "euclidean",
    "sqeuclidean",
    "manhattan",
    "chebyshev",
    "cosine",
    "precomputed",
    "l1",
    "l2",
    "cityblock",
  },
  default = "euclidean",
}

--- Operations to compare every row with every other.
---@param rows number
---@param columns integer
---@return number
function distances.work(rows, columns) return rows * rows * (3 * columns + 8) end

--- Iterates over ranges that cover `first` to `last`, each a block of rows of `width`.
---@param first integer
---@param last integer
---@param width integer
---@param device string
---@return fun(): integer[]?
function distances.blocks(first, last, width, device)
  local size = device == "cpu" and CPU_BLOCK or CARD_BLOCK
  local height =
    math.max(math.min(size, native.device(device).limit // LIMIT_PER_DISTANCE) // width, 1)
  local start = first - height
  return function()
    start = start + height
    return start <= last and { start, math.min(start + height - 1, last) } or nil
  end
end

--- Folds the sizes of the differences in, a column at a time.
---@param on accel.Workspace
---@param rows accel.Array
---@param columns accel.Array X transposed, and contiguous
---@param fold string
---@return accel.Array
local function by_columns(on, rows, columns, fold)
  local shape = { #rows, columns.shape[2] }
  local totals, gaps = on:full(shape, 0, rows.dtype), on:full(shape, 0, rows.dtype)
  for j = 1, #columns do
    elementwise.binary("subtract", on:slice(rows, {}, { j, j }), on:slice(columns, j), gaps)
    elementwise.binary(fold, totals, elementwise.unary("abs", gaps, gaps), totals)
  end
  return totals
end

---@param X accel.Array
function distances.check_precomputed(X)
  if #X ~= X.shape[2] then
    failure.raise('with metric = "precomputed", X must be square, got %s', text.shape(X.shape))
  end
  local _, lowest = ops.value_range(X)
  if lowest < 0 then failure.raise("X has the negative distance %s", text.show(lowest)) end
end

--- A function that gives a new matrix of the distances from the rows with some indices to all rows.
---@param on accel.Workspace
---@param X accel.Array
---@param metric string
---@return fun(block: accel.Workspace, indices: accel.Array): accel.Array
function distances.measure(on, X, metric)
  metric = aliases[metric] or metric
  if metric == "precomputed" then
    return function(block, indices) return block:take(X, indices, 1) end
  end
  if metric == "manhattan" or metric == "chebyshev" then
    local columns = on:keep(array.ready(on:t(X)))
    local fold = metric == "manhattan" and "add" or "maximum"
    return function(block, indices)
      local rows = block:take(X, indices)
      return by_columns(block, rows, columns, fold)
    end
  end
  local points = metric == "cosine" and on:keep(ops.unit_rows(X, X.shape[2] + 1)) or X
  return function(block, indices)
    local found = block:keep(ops.euclidean_distances(block:take(points, indices), points))
    if metric ~= "euclidean" then elementwise.unary("square", found, found) end
    return metric == "cosine" and elementwise.binary("multiply", found, 0.5, found) or found
  end
end

return distances
