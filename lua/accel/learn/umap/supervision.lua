--- Weakens the edges of UMAP's graph between rows whose targets differ.
local array = require "accel.array"
local elementwise = require "accel.array.elementwise"
local failure = require "accel.util.failure"
local fuzzy = require "accel.learn.umap.fuzzy"
local input = require "accel.learn.input"
local labels = require "accel.learn.labels"
local none = require "accel.util.none"
local ops = require("accel.native").ops
local order = require "accel.array.order"
local reduce = require "accel.array.reduce"
local sparse = require "accel.learn.spectral.sparse"
local text = require "accel.util.text"

local supervision = {}

local UNKNOWN_LABEL <const> = -1

--- An edge is weakened by e to the minus this: if a label is missing; and, over 1 - target_weight, if
--- they differ.
local UNKNOWN_COST <const>, CONFLICT_COST <const> = 1, 2.5

--- An edge that one graph lacks counts as half of its weakest there, within these bounds.
local LEAST_STAND_IN <const>, MOST_TARGET_STAND_IN <const> = 1e-8, 1e-4

--- Scales each row's strongest edge back to 1, and joins the two directions.
---@param on accel.Workspace
---@param links accel.Links
---@return accel.Sparse
local function reconnect(on, links)
  local inner <close> = on:nested()
  local peaks = inner:keep(ops.sparse_peaks(links.starts, links.forward, #links.starts - 1))
  peaks = inner:divisors(peaks)
  links.forward = inner:divide(links.forward, sparse.spread(inner, peaks, links.rows))
  links.backward = inner:divide(links.backward, sparse.spread(inner, peaks, links.columns))
  return fuzzy.combine(on, links, 1)
end

--- Each row's class, or 0 if its label is -1, NaN or "".
---@param on accel.Workspace
---@param column accel.Column
---@return accel.Array
local function class_codes(on, column)
  local y <close> = labels.from_column(column, "y")
  if y.texts then
    local places, unknown = on:ready(y.values, "i64"), 0
    for place, label in ipairs(y.texts) do
      if label == "" then unknown = place end
    end
    return on:where(on:eq(places, unknown), 0, places)
  end
  if array.is_real(y.values.dtype) then
    local given <close> = y.values
    local missing <close> = elementwise.unary("isnan", given)
    y.values = elementwise.where(missing, UNKNOWN_LABEL, given)
  end
  local _, codes = on:encode({ y }, 'set target_metric = "l2"')
  if y.values.dtype == "bool" or y.values.dtype == "u8" then return codes end
  return on:where(on:ready(on:eq(y.values, UNKNOWN_LABEL), "bool"), 0, codes)
end

---@param on accel.Workspace
---@param matrix accel.Sparse
---@param codes accel.Array
---@param target_weight number
---@return accel.Links
local function weaken_by_class(on, matrix, codes, target_weight)
  local own, other = sparse.spread(on, codes, matrix.rows), sparse.spread(on, codes, matrix.columns)
  local doubted = on:multiply(matrix.weights, math.exp(-UNKNOWN_COST))
  local opposed = on:multiply(matrix.weights, math.exp(-CONFLICT_COST / (1 - target_weight)))
  local if_known = on:where(on:eq(own, other), matrix.weights, opposed)
  local weights = on:where(on:eq(on:minimum(own, other), 0), doubted, if_known)
  return {
    starts = matrix.starts,
    rows = matrix.rows,
    columns = matrix.columns,
    forward = weights,
    backward = weights,
  }
end

--- Each entry's place in the whole matrix, from 0.
---@param on accel.Workspace
---@param pattern accel.Sparse|accel.Links
---@return accel.Array
local function keys_of(on, pattern)
  local above = on:multiply(on:subtract(on:ready(pattern.rows, "i64"), 1), #pattern.starts - 1)
  return on:add(above, on:subtract(pattern.columns, 1))
end

---@param on accel.Workspace
---@param weights accel.Array
---@param most number
---@return number
local function stand_in(on, weights, most)
  local weakest = #weights > 0 and reduce.whole("min", on:where(on:gt(weights, 0), weights, 1)) or 0
  return math.min(math.max(weakest / 2, LEAST_STAND_IN), most)
end

--- A weighted product of the two graphs, over the edges of either.
---@param on accel.Workspace
---@param matrix accel.Sparse
---@param target accel.Links
---@param target_weight number
---@return accel.Links
local function intersect(on, matrix, target, target_weight)
  local n, own_keys, target_keys = #matrix.starts - 1, keys_of(on, matrix), keys_of(on, target)
  local sorted = on:keep(order.sort(on:join { own_keys, target_keys }, 1))
  local keys = on:take(sorted, on:keep(order.first_of_each(sorted)))
  local function on_all_edges(weights, their_keys)
    return on:scatter(weights, on:keep(ops.search_sorted(keys, their_keys, false)), #keys)
  end
  local function factor(weights, absent, share)
    local exponent = math.min(share / (1 - share), 1)
    return on:map("power", on:where(on:gt(weights, 0), weights, absent), exponent)
  end
  local own = on_all_edges(matrix.weights, own_keys)
  local own_factor = factor(own, stand_in(on, matrix.weights, 1), 1 - target_weight)
  local absent = stand_in(on, target.forward, MOST_TARGET_STAND_IN)
  local function direction(target_weights)
    local theirs = on_all_edges(target_weights, target_keys)
    local product = on:multiply(own_factor, factor(theirs, absent, target_weight))
    return on:where(on:gt(on:add(own, theirs), 0), product, 0)
  end
  local rows, columns = on:add(on:floor_divide(keys, n), 1), on:add(on:remainder(keys, n), 1)
  local links = sparse.of_entries(on, n, rows, columns, keys) --[[@as table]]
  links.forward, links.backward = direction(target.forward), direction(target.backward)
  return links
end

---@param on accel.Workspace
---@param column accel.Column
---@param parameters table
---@param k integer
---@param rng accel.Generator
---@return accel.Links
local function target_links(on, column, parameters, k, rng)
  local values = on:keep(column.values)
  if column.labels then failure.raise 'y holds text, so target_metric must be "categorical"' end
  local y = on:keep(input.points(values, "y", on.dtype, on.device))
  local count = parameters.target_n_neighbors
  if count > #y then
    failure.raise("target_n_neighbors is %d, but y has only %s", count, text.count(#y, "row"))
  end
  local search =
    { metric = parameters.target_metric, generator = rng, connectivity = 1, limit = math.huge }
  return fuzzy.links(
    on,
    on:reshape(y, { #y, y.size // #y }),
    count == -1 and k or count - 1,
    search
  )
end

--- y as a column, if there is one.
---@param y any
---@param rows integer
---@return accel.Column?
function supervision.read(y, rows)
  if y == nil or y == none then return nil end
  local column = labels.column(y, "y")
  local values = column.values
  if #values ~= rows or values.ndim > 2 or values.size == 0 then
    failure.raise("y has shape %s, but X has %s", text.shape(values.shape), text.count(rows, "row"))
  end
  return column
end

---@param on accel.Workspace
---@param matrix accel.Sparse
---@param y accel.Column which it takes over
---@param parameters table
---@param neighbors { k: integer, rng: accel.Generator } as for X
---@return accel.Sparse
function supervision.apply(on, matrix, y, parameters, neighbors)
  local inner <close> = on:nested()
  local weight = parameters.target_weight
  if parameters.target_metric == "categorical" then
    return reconnect(on, weaken_by_class(inner, matrix, class_codes(inner, y), weight))
  end
  local target = target_links(inner, y, parameters, neighbors.k, neighbors.rng)
  return reconnect(on, intersect(inner, matrix, target, weight))
end

return supervision
