--- How tight and how far apart the clusters of some points are.
local algebra = require "accel.learn.algebra"
local arguments = require "accel.learn.metrics.arguments"
local array = require "accel.array"
local distances = require "accel.learn.metrics.distances"
local elementwise = require "accel.array.elementwise"
local failure = require "accel.util.failure"
local generator = require "accel.random.generator"
local is = require "accel.util.constraints"
local labels = require "accel.learn.labels"
local native = require "accel.native"
local reduce = require "accel.array.reduce"
local sampling = require "accel.random.sampling"
local text = require "accel.util.text"
local view = require "accel.array.view"

---@type table<string, accel.Metric>
local metrics = {}

local points, assignments = { "X", arguments.points }, { "labels", arguments.labels }

---@param on accel.Workspace
---@param assigned accel.Labels
---@return accel.Array codes, accel.Array sizes
local function clusters_of(on, assigned)
  local clusters, codes = on:encode({ assigned }, false)
  if #clusters < 2 or #clusters == #codes then
    failure.raise(
      "%s has %s in %s, but needs at least 2, and fewer than the rows",
      assigned.name,
      text.count(#clusters, "cluster"),
      text.count(#codes, "row")
    )
  end
  return codes, on:totals(codes, #clusters)
end

---@param on accel.Workspace
---@param X accel.Array
---@param epsilon number
local function check_diagonal(on, X, epsilon)
  distances.check_precomputed(X)
  if reduce.whole("max", on:keep(view.diagonal(X, 0))) > 100 * epsilon then
    failure.raise 'with metric = "precomputed", the diagonal of X must be 0'
  end
end

--- Goes a cluster at a time, totalling every row's distance to its members.
---@param on accel.Workspace
---@param X accel.Array
---@param assigned accel.Labels
---@param metric string
---@return accel.Array
local function silhouettes(on, X, assigned, metric)
  local codes, sizes = clusters_of(on, assigned)
  local measure = distances.measure(on, metric == "precomputed" and on:t(X) or X, metric)
  local _, members = on:sort(codes)
  local within, nearest, done = on:full({ #X }, 0), on:full({ #X }, math.huge), 0
  for cluster, size in ipairs(array.totable(sizes)) do
    local one <close> = on:nested()
    local totals, is_own = one:full({ #X }, 0), one:eq(codes, cluster)
    for range in distances.blocks(done + 1, done + size, #X, on.device) do
      local block <close> = on:nested()
      local found = measure(block, block:slice(members, range))
      elementwise.binary("add", totals, block:along("sum", found, 1), totals)
    end
    elementwise.where(is_own, one:divide(totals, size - 1), within, within)
    elementwise.where(is_own, nearest, one:minimum(nearest, one:divide(totals, size)), nearest)
    done = done + size
  end
  local scores = on:divide(on:subtract(nearest, within), on:maximum(nearest, within))
  return on:where(on:isnan(scores), 0, scores) -- alone in its cluster, or at 0 from both
end

metrics.silhouette_samples = {
  points,
  assignments,
  options = { metric = distances.option },
  work = distances.work,
  run = function(on, wanted, X, assigned)
    if wanted.metric == "precomputed" then check_diagonal(on, X, algebra.EPSILON[X.dtype]) end
    return silhouettes(on, X, assigned, wanted.metric)
  end,
}

metrics.silhouette_score = {
  points,
  assignments,
  options = {
    metric = distances.option,
    sample_size = { is.integer(1) },
    random_state = { generator.random_state },
  },
  work = distances.work,
  run = function(on, wanted, X, assigned)
    if wanted.metric == "precomputed" then check_diagonal(on, X, algebra.EPSILON[X.dtype]) end
    if (wanted.sample_size or #X) >= #X then
      return reduce.whole("mean", silhouettes(on, X, assigned, wanted.metric))
    end
    local rng = generator.new(wanted.seed)
    local rows = on:keep(sampling.even(rng, #X, wanted.sample_size, false, on.device))
    local _, codes = on:encode({ assigned }, false)
    local drawn <close> = labels.read(on:take(codes, rows), "the sample of labels")
    X = on:take(X, rows)
    if wanted.metric == "precomputed" then X = on:take(X, rows, 2) end
    return reduce.whole("mean", silhouettes(on, X, drawn, wanted.metric))
  end,
}

--- The clusters' centres, as seen from the first row, and each row's squared distance from its own.
--- Rows are measured from a member of their cluster, so that equal rows are at exactly 0.
---@param on accel.Workspace
---@param X accel.Array
---@param codes accel.Array
---@param sizes accel.Array real
---@return accel.Array centers, accel.Array squares
local function centers_of(on, X, codes, sizes)
  local width = X.shape[2]
  local anchors = on:ready(on:take(X, on:scatter(on:count_up(#X), codes, #sizes)))
  local offsets = on:subtract(X, on:take(anchors, codes))
  local sums, cells = on:full({ #sizes, width }, 0), on:count_up(width, 1 - width)
  for range in distances.blocks(1, #X, width, on.device) do
    local block <close> = on:nested()
    local places = block:add(block:column(block:multiply(block:slice(codes, range), width)), cells)
    local values = block:reshape(block:slice(offsets, range), { places.size })
    local found = block:totals(block:reshape(places, { places.size }), sums.size, values)
    elementwise.binary("add", sums, block:reshape(found, sums.shape), sums)
  end
  local shifts = on:divide(sums, on:column(sizes))
  elementwise.binary("subtract", offsets, on:take(shifts, codes), offsets)
  local squares = on:along("sum", elementwise.unary("square", offsets, offsets), 2)
  return on:add(on:subtract(anchors, on:slice(X, 1)), shifts), squares
end

metrics.calinski_harabasz_score = {
  points,
  assignments,
  run = function(on, _, X, assigned)
    local codes, counts = clusters_of(on, assigned)
    local sizes = on:ready(counts)
    local centers, squares = centers_of(on, X, codes, sizes)
    local within = reduce.whole("sum", squares)
    if within == 0 then return 1.0 end
    local masses = on:column(sizes)
    local middle = on:divide(on:along("sum", on:multiply(centers, masses), 1), #X)
    local between =
      reduce.whole("sum", on:multiply(on:square(on:subtract(centers, middle)), masses))
    return between / within * (#X - #sizes) / (#sizes - 1)
  end,
}

metrics.davies_bouldin_score = {
  points,
  assignments,
  run = function(on, _, X, assigned)
    local codes, counts = clusters_of(on, assigned)
    local sizes, total = on:ready(counts), 0.0
    local centers, squares = centers_of(on, X, codes, sizes)
    local radii = on:divide(on:totals(codes, #sizes, on:sqrt(squares)), sizes)
    for range in distances.blocks(1, #sizes, #sizes, on.device) do
      local block <close> = on:nested()
      local gaps = block:keep(native.ops.euclidean_distances(block:slice(centers, range), centers))
      local reaches = block:add(block:column(block:slice(radii, range)), radii)
      -- Centres that coincide, to rounding, are not compared.
      local apart = block:gt(gaps, block:multiply(reaches, 64 * algebra.EPSILON[on.dtype]))
      local ratios = block:where(apart, block:divide(reaches, gaps), 0)
      total = total + reduce.whole("sum", block:along("max", ratios, 2))
    end
    return total / #sizes
  end,
}

return metrics
