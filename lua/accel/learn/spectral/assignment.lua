--- The ways from spectral coordinates to cluster labels.
local algebra = require "accel.learn.algebra"
local array = require "accel.array"
local estimator = require "accel.learn.estimator"
local generator = require "accel.random.generator"
local native = require "accel.native"
local progress = require "accel.progress"
local reduce = require "accel.array.reduce"
local view = require "accel.array.view"

require "accel.learn.kmeans"

local assignment = {}

local MOST_ROTATIONS <const> = 21

---@param on accel.Workspace
---@param points accel.Array
---@param parameters table
---@param rng accel.Generator
---@return accel.Array
function assignment.kmeans(on, points, parameters, rng)
  local _ <close> = progress.begin "KMeans:fit"
  local definition, settings = estimator.definitions.KMeans, {}
  for name, option in pairs(definition.parameters) do
    settings[name] = option.default
  end
  settings.n_clusters, settings.n_init = parameters.n_clusters, parameters.n_init
  local scaled = on:ready(on:divide(points, reduce.whole("max", on:abs(points))))
  local context = { rng = rng } --[[@as any]]
  local found, warning = definition.fit.run(settings, scaled, context)
  if warning then on:warn("%s", warning) end
  on:keep(found.cluster_centers_)
  return on:keep(found.labels_)
end

--- The orthogonal matrix nearest to the transpose of a small one, and how well they match.
---@param on accel.Workspace
---@param square accel.Array
---@return accel.Array, number
local function best_rotation(on, square)
  local m <close> = algebra.workspace()
  local u, values, vh = m:svd(m:summary(square))
  return on:ready(m:t(m:product(u, vh))), reduce.whole("sum", values)
end

---@param on accel.Workspace
---@param points accel.Array
---@return accel.Array
local function row_lengths(on, points) return on:sqrt(on:along("sum", on:square(points), 2)) end

--- Turns the axes towards rows that are picked as a pivoted QR factorisation would (Damle, Minden
--- and Ying, 2019).
---@param on accel.Workspace
---@param points accel.Array
---@return accel.Array
function assignment.cluster_qr(on, points)
  local pivots, left = {}, view.alias(points)
  for i = 1, points.shape[2] do
    local inner <close> = on:nested()
    local lengths = row_lengths(inner, inner:keep(left))
    pivots[i] = reduce.whole("argmax", lengths)
    local pivot = { pivots[i], pivots[i] }
    local axis = inner:divide(inner:slice(left, pivot), inner:divisors(inner:slice(lengths, pivot)))
    left =
      view.alias(inner:subtract(left, inner:multiply(inner:product(left, inner:t(axis)), axis)))
  end
  native.release(left)
  local rotation = best_rotation(on, on:take(points, on:ready(pivots, "i64")))
  return on:along("argmax", on:abs(on:product(points, rotation)), 2)
end

--- Axes through rows that are as near to orthogonal as can be, from a random first one.
---@param on accel.Workspace
---@param units accel.Array
---@param rng accel.Generator
---@return accel.Array
local function first_axes(on, units, rng)
  local drawn = on:keep(native.empty({ 1 }, "i64", "cpu"))
  local rows = { generator.fill(rng, native.ops.random_integers, drawn, 1, #units)[1] }
  local overlap = on:full({ #units, 1 }, 0)
  for i = 2, units.shape[2] do
    local inner <close> = on:nested()
    local latest = inner:t(inner:slice(units, { rows[i - 1], rows[i - 1] }))
    array.assign(overlap, inner:add(overlap, inner:abs(inner:product(units, latest))))
    rows[i] = reduce.whole("argmin", overlap)
  end
  return on:t(on:take(units, on:ready(rows, "i64")))
end

--- Labels rows by their nearest axis and turns the axes towards those rows, in turn (Yu and Shi, 2003).
---@param on accel.Workspace
---@param points accel.Array
---@param rng accel.Generator
---@return accel.Array
function assignment.discretize(on, points, _, rng)
  local even = on:divide(points, on:divisors(row_lengths(on, on:t(points))))
  local units = on:divide(even, on:column(on:divisors(row_lengths(on, even))))
  local axes, clusters = first_axes(on, units, rng), on:count_up(points.shape[2])
  local labels, match = on:full({ #points }, 0, "i64"), nil
  for _ = 1, MOST_ROTATIONS do
    local inner <close> = on:nested()
    array.assign(labels, inner:along("argmax", inner:product(units, axes), 2))
    local members = inner:ready(inner:eq(inner:column(labels), clusters))
    local before = match
    axes, match = best_rotation(on, inner:product(inner:t(members), units))
    if match == before then break end
  end
  return labels
end

return assignment
