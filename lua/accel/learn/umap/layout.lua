--- UMAP's stochastic descent. In an epoch each point moves past the others as they stood at its
--- start, so no update races with another.
local array = require "accel.array"
local generator = require "accel.random.generator"
local native = require "accel.native"
local progress = require "accel.progress"
local reduce = require "accel.array.reduce"
local sparse = require "accel.learn.spectral.sparse"
local view = require "accel.array.view"

local ops = native.ops

local layout = {}

--- A weight of 1, as native/math/umap.h has it.
local UNIT <const> = 1 << 16

--- The unit over the golden ratio. Its multiples are spread evenly, and so are an edge's draws.
local PHASE_STEP <const> = 40503

--- A row with more weight than this, such as the first of many duplicates, is scaled down to it.
local MOST_DRAWS <const> = 64

--- Parts points that start in one place, between which there is no force.
local JITTER <const> = 1e-4

---@class accel.UmapForces
---@field a number
---@field b number
---@field repulsion number
---@field pushes integer for each draw
---@field step number in the first epoch
---@field epochs integer

--- The running totals of the weights within each row, in units.
---@param on accel.Workspace
---@param matrix accel.Sparse with no weight above 1
---@return accel.Array
local function reaches_of(on, matrix)
  local inner <close> = on:nested()
  local scales =
    inner:divide(UNIT * MOST_DRAWS, inner:maximum(sparse.totals(inner, matrix), MOST_DRAWS))
  local units = inner:multiply(matrix.weights, sparse.spread(inner, scales, matrix.rows))
  local running = inner:cumsum(inner:ready(units, "i64"))
  local before = inner:take(running, matrix.starts) -- a start of 0 gives 0
  return on:ready(inner:subtract(running, sparse.spread(inner, before, matrix.rows)), "i32")
end

---@param on accel.Workspace
---@param points accel.Array
---@param fixed accel.Array? what the columns of `matrix` stand for, if not the points
---@param matrix accel.Sparse
---@param forces accel.UmapForces
---@param rng accel.Generator
---@return accel.Array
local function descend(on, points, fixed, matrix, forces, rng)
  local reaches, others = reaches_of(on, matrix), fixed and on:ready(on:t(fixed))
  local shifts = on:keep(native.empty({ MOST_DRAWS, forces.pushes }, "i64", on.device))
  local moving = view.alias(on:ready(on:t(points)))
  for epoch = 1, forces.epochs do
    local before <close> = moving
    generator.fill(rng, ops.random_integers, shifts, fixed and 0 or 1, #(fixed or points) - 1)
    moving = ops.umap_epoch(
      before,
      others or before,
      not fixed,
      matrix.starts,
      matrix.columns,
      reaches,
      epoch * PHASE_STEP % UNIT,
      shifts,
      forces.a,
      forces.b,
      forces.repulsion,
      forces.step * (1 - (epoch - 1) / forces.epochs)
    )
    progress.report(epoch / forces.epochs)
  end
  return on:ready(on:t(on:keep(moving)))
end

--- Lays out a symmetric graph. Its rows are first sorted by weight, so that those which move together
--- have as many draws, and shuffled within that, so that adjacent ones are strangers.
---@param on accel.Workspace
---@param start accel.Array
---@param matrix accel.Sparse
---@param forces accel.UmapForces
---@param rng accel.Generator
---@return accel.Array
function layout.of_graph(on, start, matrix, forces, rng)
  if forces.epochs == 0 or #matrix.weights == 0 then return start end
  local function drawn(shape, low, high)
    local values = on:keep(native.empty(shape, on.dtype, on.device))
    return generator.fill(rng, ops.random_uniform, values, low, high)
  end
  local scaled =
    sparse.with_weights(matrix, on:divide(matrix.weights, reduce.whole("max", matrix.weights)))
  local grades = on:map("floor", on:add(on:multiply(sparse.totals(on, scaled), 4), 0.3))
  local _, order = on:sort(on:add(grades, drawn({ #start }, 0, 1)), true)
  local points = on:add(on:take(start, order), drawn(start.shape, -JITTER, JITTER))
  local moved = descend(on, points, nil, sparse.reorder(on, scaled, order), forces, rng)
  return on:take(moved, sparse.places_in(on, order))
end

--- Places new points among fixed ones, from the weighted mean of their neighbours. All meet the same
--- strangers, so none depends on its place in the batch.
---@param on accel.Workspace
---@param fixed accel.Array
---@param neighbors { indices: accel.Array, weights: accel.Array }
---@param forces accel.UmapForces
---@param rng accel.Generator
---@return accel.Array
function layout.among(on, fixed, neighbors, forces, rng)
  local n, k = table.unpack(neighbors.indices.shape)
  local matrix = sparse.above(on, {
    starts = on:keep(array.count_up(n + 1, 0, k, on.device)),
    rows = on:ready(on:floor_divide(on:count_up(n * k, k), k), "i32"),
    columns = on:ready(on:reshape(neighbors.indices, { n * k }), "i32"),
    weights = on:reshape(neighbors.weights, { n * k }),
  }, 0)
  local start = on:divide(sparse.product(on, matrix, fixed), on:column(sparse.totals(on, matrix)))
  return descend(on, start, fixed, matrix, forces, rng)
end

return layout
