--- UMAP's stochastic descent. In a step every point feels one pull and a few pushes from the others as
--- they stood before it, so no update races with another. Steps must be that short: a point that met
--- several neighbours at stale positions would forget all but the last, and sheets would tear.
local array = require "accel.array"
local generator = require "accel.random.generator"
local native = require "accel.native"
local progress = require "accel.progress"
local reduce = require "accel.array.reduce"
local sparse = require "accel.learn.spectral.sparse"
local view = require "accel.array.view"
local workspace = require "accel.learn.workspace"

local ops = native.ops

local layout = {}

--- Edges are drawn for so many steps at once.
local DRAWS <const> = 64

--- Multiples of it are spread evenly, which keeps down the noise of the draws.
local GOLDEN_SHARE <const> = (math.sqrt(5) - 1) / 2

--- Parts points that start in one place, between which there is no force.
local JITTER <const> = 1e-4

---@class accel.UmapForces
---@field a number
---@field b number
---@field repulsion number
---@field pushes integer for each time that an edge is drawn
---@field step number the length of the first
---@field epochs integer

--- Every row takes the same number of steps, where umap-learn's take them in proportion to their
--- weight. That changes the pace of a row, but not where its forces balance.
---@class accel.UmapDescent
---@field matrix accel.Sparse
---@field fixed accel.Array? what its columns stand for, if not the points themselves
---@field steps integer
---@field rng accel.Generator

---@param on accel.Workspace
---@param count integer
---@param rng accel.Generator
---@return accel.Array
local function permutation(on, count, rng)
  local keys = on:keep(native.empty({ count }, "i64", on.device))
  return (select(2, on:sort(generator.fill(rng, ops.random_integers, keys, 0, 1 << 31))))
end

--- A fixed order of the draws would pump small groups of points steadily one way.
---@param rng accel.Generator
---@param count integer
---@return integer[]
local function shuffled_turns(rng, count)
  local on <close> = workspace.new("cpu", "i64")
  return array.totable(permutation(on, count, rng))
end

--- For each of some steps, a vector of the shifts to push from. The counts alternate to make a half.
---@param on accel.Workspace
---@param descent accel.UmapDescent
---@param pushes number
---@param steps integer
---@return accel.Array[]
local function draw_shifts(on, descent, pushes, steps)
  local fixed, list = descent.fixed, {}
  local others = fixed and #fixed or #descent.matrix.starts - 1
  local shifts = on:keep(native.empty({ math.floor(steps * pushes) }, "i64", on.device))
  generator.fill(descent.rng, ops.random_integers, shifts, fixed and 0 or 1, others - 1)
  for step = 1, steps do
    local before = math.floor((step - 1) * pushes)
    list[step] = on:keep(view.stretch(shifts, 1, before + 1, math.floor(step * pushes) - before))
  end
  return list
end

---@param on accel.Workspace
---@param points accel.Array
---@param descent accel.UmapDescent
---@param forces accel.UmapForces
---@return accel.Array
local function descend(on, points, descent, forces)
  local matrix, steps = descent.matrix, descent.steps
  local others = descent.fixed and on:ready(on:t(descent.fixed))
  -- An edge between moving points pulls both of its ends, but only one is pushed.
  local pulls_per_draw = others and 1 or 2
  local a, b, repulsion, round_steps = forces.a, forces.b, forces.repulsion, DRAWS * pulls_per_draw
  local moving = view.alias(on:ready(on:t(points)))
  for done = 0, steps - 1, round_steps do
    local round <close> = on:nested()
    local phase = (done // round_steps + 1) * GOLDEN_SHARE % 1
    local drawn <close> =
      ops.umap_draws(matrix.starts, matrix.columns, matrix.weights, #points, DRAWS, phase)
    local turns = shuffled_turns(descent.rng, round_steps)
    local count = math.min(round_steps, steps - done)
    for i, shifts in ipairs(draw_shifts(round, descent, forces.pushes / pulls_per_draw, count)) do
      local before <close> = moving
      local neighbors <close> = view.slice(drawn, turns[i] % DRAWS + 1)
      local step = forces.step * (1 - (done + i - 1) / steps)
      moving = ops.umap_step(
        before,
        others or before,
        not others,
        neighbors,
        shifts,
        a,
        b,
        repulsion,
        step
      )
      progress.report((done + i) / steps)
    end
  end
  return on:ready(on:t(on:keep(moving)))
end

--- Lays out a symmetric graph. Its rows are first shuffled, since adjacent ones are pushed alike, and
--- so are their edges, or all rows of a neighbourhood would draw the same one in the same step.
---@param on accel.Workspace
---@param start accel.Array
---@param matrix accel.Sparse
---@param forces accel.UmapForces
---@param rng accel.Generator
---@return accel.Array
function layout.of_graph(on, start, matrix, forces, rng)
  if forces.epochs == 0 or #matrix.weights == 0 then return start end
  local order = permutation(on, #start, rng)
  local jitter = on:keep(native.empty(start.shape, on.dtype, on.device))
  generator.fill(rng, ops.random_uniform, jitter, -JITTER, JITTER)
  -- In an epoch the strongest edge is drawn once from each end, and the others in proportion.
  local draws = reduce.whole("sum", matrix.weights) / reduce.whole("max", matrix.weights) / #start
  local moved = descend(on, on:add(on:take(start, order), jitter), {
    matrix = sparse.reorder(on, matrix, order, rng),
    steps = math.floor(2 * math.max(draws, 1) * forces.epochs + 0.5),
    rng = rng,
  }, forces)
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
  local steps = math.ceil(math.log(k, 2) * forces.epochs) -- about what a row's weights total
  return descend(on, start, { matrix = matrix, fixed = fixed, steps = steps, rng = rng }, forces)
end

return layout
