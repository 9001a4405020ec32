--- make_classification: normal clusters at the corners of a cube, after Guyon's Madelon data.
local array = require "accel.array"
local draws = require "accel.learn.datasets.draws"
local elementwise = require "accel.array.elementwise"
local failure = require "accel.util.failure"
local is = require "accel.util.constraints"
local native = require "accel.native"
local none = require "accel.util.none"
local text = require "accel.util.text"
local view = require "accel.array.view"

--- Corners are told apart by this many coordinates at most, and the rest are drawn freely.
local DISTINCT_BITS <const> = 60

--- A label is redrawn if an integer below this falls within `flip_y` of the range.
local FLIP_RANGE <const> = 1 << 53

---@param wanted table
local function check_counts(wanted)
  local needed = wanted.n_informative + wanted.n_redundant + wanted.n_repeated
  if needed > wanted.n_features then
    failure.raise(
      "n_informative, n_redundant and n_repeated add up to %d, but n_features is %d",
      needed,
      wanted.n_features
    )
  end
  local clusters = wanted.n_classes * wanted.n_clusters_per_class
  if clusters > 2 ^ wanted.n_informative then
    failure.raise(
      "n_classes times n_clusters_per_class is %d, so n_informative must be at least %d",
      clusters,
      math.ceil(math.log(clusters, 2))
    )
  end
end

--- Each class's share of the samples. The last may be left out, and is then what remains.
---@param given number[]?
---@param classes integer
---@return number[]
local function class_shares(given, classes)
  if given and #given ~= classes and #given ~= classes - 1 then
    failure.raise("weights has %s, but n_classes is %d", text.count(#given, "value"), classes)
  end
  local shares, total = {}, 0
  for class = 1, classes do
    shares[class] = given and (given[class] or math.max(1 - total, 0)) or 1 / classes
    total = total + shares[class]
  end
  if total > 1 + 1e-9 then failure.raise("weights add up to %s, above 1", text.show(total)) end
  return shares
end

--- The clusters take the classes in turn, and then the samples that rounding has left over.
---@param wanted table
---@return integer[]
local function cluster_sizes(wanted)
  local classes, each = wanted.n_classes, wanted.n_clusters_per_class
  local shares, sizes, left = class_shares(wanted.weights, classes), {}, wanted.n_samples
  for cluster = 1, classes * each do
    sizes[cluster] =
      math.min(math.floor(wanted.n_samples * shares[(cluster - 1) % classes + 1] / each), left)
    left = left - sizes[cluster]
  end
  for cluster, size in ipairs(sizes) do
    sizes[cluster] = size + left // #sizes + (cluster <= left % #sizes and 1 or 0)
  end
  return sizes
end

---@param on accel.Workspace
---@param draw accel.Draws
---@param wanted table
---@return accel.Array
local function cluster_centers(on, draw, wanted)
  local count, width = wanted.n_classes * wanted.n_clusters_per_class, wanted.n_informative
  local distinct = math.min(width, DISTINCT_BITS)
  local numbers = on:column(draw:permutation(1 << distinct, count))
  local bits = on:bitwise_and(on:right_shift(numbers, on:count_up(distinct, 0)), 1)
  bits = on:join({ bits, draw:integers({ count, width - distinct }, 0, 1) }, 2)
  local corners = on:multiply(on:subtract(on:multiply(on:ready(bits), 2), 1), wanted.class_sep)
  if wanted.hypercube then return corners end
  return on:multiply(
    on:multiply(corners, draw:uniform({ count, 1 }, 0, 1)),
    draw:uniform({ width }, 0, 1)
  )
end

--- The informative columns, in which each cluster has a random covariance, and the classes.
---@param on accel.Workspace
---@param draw accel.Draws
---@param wanted table
---@return accel.Array X, accel.Array y
local function clusters(on, draw, wanted)
  local centers, width, done = cluster_centers(on, draw, wanted), wanted.n_informative, 0
  local X, y = draw:normal { wanted.n_samples, width }, on:full({ wanted.n_samples }, 0, "i64")
  local mixings = draw:uniform({ #centers, width, width }, -1, 1)
  for cluster, size in ipairs(cluster_sizes(wanted)) do
    local one <close> = on:nested()
    local rows = one:keep(view.stretch(X, 1, done + 1, size))
    local mixed = one:matmul(rows, one:slice(mixings, cluster))
    elementwise.binary("add", mixed, one:slice(centers, cluster), rows)
    array.assign(one:keep(view.stretch(y, 1, done + 1, size)), (cluster - 1) % wanted.n_classes + 1)
    done = done + size
  end
  return X, y
end

--- The option `shift` or `scale` as an operand; `random` stands in for accel.none.
---@param on accel.Workspace
---@param name string
---@param value any
---@param random accel.Array
---@return accel.Operand
local function for_each_column(on, name, value, random)
  if value == none then return random end
  if type(value) == "number" then return value end
  local values = on:keep(array.from(value, name))
  if values.ndim ~= 1 or #values ~= #random then
    failure.raise("%s has shape %s, but n_features is %d", name, text.shape(values.shape), #random)
  end
  local placed = on:ready(values)
  local bad = native.ops.value_range(placed)
  if bad > 0 then failure.raise("%s[%d] is not finite in %s", name, bad, on.dtype) end
  return placed
end

---@param on accel.Workspace
---@param draw accel.Draws
---@param wanted table
---@return accel.Array X, accel.Array y
local function make_classification(on, draw, wanted)
  check_counts(wanted)
  local n, width, gap = wanted.n_samples, wanted.n_features, wanted.class_sep
  local X, y = clusters(on, draw, wanted)
  local mixing = draw:uniform({ wanted.n_informative, wanted.n_redundant }, -1, 1)
  X = on:join({ X, on:matmul(X, mixing) }, 2)
  local repeated = on:take(X, draw:integers({ wanted.n_repeated }, 1, X.shape[2]), 2)
  X = on:join({ X, repeated, draw:normal { n, width - X.shape[2] - wanted.n_repeated } }, 2)
  local flips =
    on:lt(draw:integers({ n }, 0, FLIP_RANGE - 1), math.floor(wanted.flip_y * FLIP_RANGE))
  y = on:where(flips, draw:integers({ n }, 1, wanted.n_classes), y)
  local shift = for_each_column(on, "shift", wanted.shift, draw:uniform({ width }, -gap, gap))
  local scale = for_each_column(on, "scale", wanted.scale, draw:uniform({ width }, 1, 101))
  elementwise.binary("multiply", elementwise.binary("add", X, shift, X), scale, X)
  if not wanted.shuffle then return X, y end
  local rows = draw:permutation(n)
  return on:take(on:take(X, rows), draw:permutation(width), 2), on:take(y, rows)
end

local per_column = is.any_of(is.number(), is.none, is.array_like)

---@type table<string, accel.Dataset>
return {
  make_classification = {
    options = {
      n_features = { draws.count(1), default = 20 },
      n_informative = { draws.count(1), default = 2 },
      n_redundant = { draws.count(0), default = 2 },
      n_repeated = { draws.count(0), default = 0 },
      n_classes = { draws.count(1), default = 2 },
      n_clusters_per_class = { draws.count(1), default = 2 },
      weights = { is.list_of(draws.share) },
      flip_y = { draws.share, default = 0.01 },
      class_sep = { is.number { above = 0 }, default = 1 },
      hypercube = { is.boolean, default = true },
      shift = { per_column, default = 0 },
      scale = { per_column, default = 1 },
      shuffle = draws.shuffle,
    },
    run = make_classification,
  },
}
