--- Where UMAP's points begin.
local algebra = require "accel.learn.algebra"
local array = require "accel.array"
local eigen = require "accel.learn.spectral.eigen"
local failure = require "accel.util.failure"
local generator = require "accel.random.generator"
local graph = require "accel.learn.graph"
local input = require "accel.learn.input"
local laplacian = require "accel.learn.spectral.laplacian"
local native = require "accel.native"
local order = require "accel.array.order"
local principal = require "accel.learn.decomposition.principal"
local progress = require "accel.progress"
local reduce = require "accel.array.reduce"
local selection = require "accel.array.select"
local sparse = require "accel.learn.spectral.sparse"
local text = require "accel.util.text"
local view = require "accel.array.view"

local ops = native.ops

local starts = {}

--- Every start is stretched to run from 0 to this along each axis.
local EXTENT <const> = 10

--- A start needs the shape of the eigenvectors, and not their digits.
local TOLERANCE <const>, MOST_PRODUCTS <const> = 3e-3, 2000

--- Only so many of the largest components are solved for. The others are small, and untangle themselves.
local MOST_SOLVED <const> = 64

--- The share of the way to the nearest other centre that a component fills.
local BOX_REACH <const> = 0.4

--- Beyond this many columns, random projections find principal axes sooner than the Gram matrix.
local WIDE <const> = 256

---@param on accel.Workspace
---@param shape integer[]
---@param rng accel.Generator
---@return accel.Array from -1 to 1
local function uniform(on, shape, rng)
  local values = on:keep(native.empty(shape, on.dtype, on.device))
  return generator.fill(rng, ops.random_uniform, values, -1, 1)
end

---@param on accel.Workspace
---@param X accel.Array
---@param count integer at most the rows and the columns
---@param rng accel.Generator
---@return accel.Array
local function principal_coordinates(on, X, count, rng)
  local m <close> = algebra.workspace()
  local solve = X.shape[2] > WIDE and principal.randomized or principal.covariance_eigh
  local spectrum = solve(
    m,
    { X = X, centred = true },
    { count = count + 10, rounds = 4, rng = rng }
  )
  local axes = on:ready(principal.components(m, spectrum, count))
  return on:keep(ops.project(X, on:ready(spectrum.means), axes, nil))
end

--- Up to `count` eigenvectors of a connected graph, within 1 of the origin.
---@param on accel.Workspace
---@param matrix accel.Sparse
---@param count integer
---@param rng accel.Generator
---@return accel.Array
local function eigenmap(on, matrix, count, rng)
  local _ <close> = progress.begin "UMAP:fit"
  local normalised = laplacian.of_sparse(on, matrix)
  local found = eigen.leading(on, normalised, {
    count = math.min(count, normalised.size - 1),
    known = laplacian.trivial(on, normalised),
    tolerance = 0,
    relative_tolerance = TOLERANCE,
    most_products = MOST_PRODUCTS,
    rng = rng,
  })
  return on:divide(laplacian.upright(on, found.vectors), reduce.whole("max", on:abs(found.vectors)))
end

---@class accel.Components
---@field order accel.Array the rows, component by component
---@field numbers accel.Array the component at each place of that order
---@field firsts accel.Array the place where each begins
---@field sizes accel.Array

---@param on accel.Workspace
---@param matrix accel.Sparse
---@return accel.Components
local function components_of(on, matrix)
  local roots, sources = on:sort(sparse.roots(on, matrix))
  local begins = on:keep(order.first_of_each(roots))
  local firsts = on:keep(selection.true_positions(begins))
  local ends = on:join { on:slice(firsts, { 2 }), on:full({ 1 }, #roots + 1, "i64") }
  local sizes = on:subtract(ends, firsts)
  return { order = sources, numbers = on:cumsum(begins), firsts = firsts, sizes = sizes }
end

--- A few components go to the ends of the axes, and more to their rows' mean principal coordinates.
---@param on accel.Workspace
---@param X accel.Array
---@param components accel.Components
---@param count integer
---@param rng accel.Generator
---@return accel.Array
local function component_centers(on, X, components, count, rng)
  local pieces = #components.sizes
  local centers = on:full({ pieces, count }, 0)
  if pieces <= 2 * count then
    local used = (pieces + 1) // 2
    array.assign(on:diagonal(on:slice(centers, { 1, used })), 1)
    array.assign(on:diagonal(on:slice(centers, { used + 1 })), -1)
    return centers
  end
  local axes = math.min(count, X.shape[2])
  local ordered = on:take(principal_coordinates(on, X, axes, rng), components.order)
  local lines = on:ready(on:t(ordered), array.widest_real(on.device))
  local running = on:join({ on:full({ axes, 1 }, 0, lines.dtype), on:cumsum(lines) }, 2)
  local through = on:take(running, on:add(components.firsts, components.sizes), 2)
  local sums = on:subtract(through, on:take(running, components.firsts, 2))
  local means = on:divide(sums, on:ready(components.sizes, lines.dtype))
  array.assign(on:slice(centers, {}, { 1, axes }), on:t(means))
  -- The jitter parts components that have the same mean, as rings about one centre do.
  local size = reduce.whole("max", on:abs(ordered))
  return on:add(centers, on:multiply(uniform(on, centers.shape, rng), size > 0 and size / 100 or 1))
end

--- Each component has its own eigenmap, in a box about its centre.
---@param on accel.Workspace
---@param X accel.Array
---@param matrix accel.Sparse
---@param count integer
---@param rng accel.Generator
---@return accel.Array
local function spectral(on, X, matrix, count, rng)
  local components, shapes = components_of(on, matrix), uniform(on, { #X, count }, rng)
  local pieces = #components.sizes
  local grouped = pieces > 1 and sparse.reorder(on, matrix, components.order) or matrix
  local sizes, largest = on:sort(components.sizes, true)
  local solved = { 1, math.min(pieces, MOST_SOLVED) }
  local firsts = array.totable(on:take(components.firsts, on:slice(largest, solved)))
  for i, size in ipairs(array.totable(on:slice(sizes, solved))) do
    if size == 1 then break end
    local inner <close> = on:nested()
    local first, last = firsts[i], firsts[i] + size - 1
    local shape = eigenmap(inner, sparse.block(inner, grouped, first, last), count, rng)
    array.assign(inner:slice(shapes, { first, last }, { 1, shape.shape[2] }), shape)
  end
  if pieces == 1 then return shapes end
  local centers = component_centers(on, X, components, count, rng)
  local gaps, nearest = graph.nearest(centers, 1, { metric = "chebyshev" })
  on:keep(nearest)
  local radii = on:take(on:multiply(on:keep(gaps), BOX_REACH), components.numbers)
  local placed = on:add(on:take(centers, components.numbers), on:multiply(shapes, radii))
  return on:take(placed, sparse.places_in(on, components.order))
end

--- Refuses a start that cannot be made, before any long work. Gives one that is a matrix.
---@param on accel.Workspace
---@param init any
---@param X accel.Array
---@param count integer
---@return string|accel.Array
function starts.read(on, init, X, count)
  local most = math.min(table.unpack(X.shape))
  if init == "pca" and count > most then
    failure.raise('n_components is %d, but init "pca" has only %d rows or columns', count, most)
  end
  if type(init) == "string" then return init end
  local given <close> = input.samples(init, "init")
  if #given ~= #X or given.shape[2] ~= count then
    local problem = "init has shape %s, but X's rows and n_components make %dx%d"
    failure.raise(problem, text.shape(given.shape), #X, count)
  end
  return on:keep(input.points(given, "init", on.dtype, on.device))
end

---@param on accel.Workspace
---@param init string|accel.Array from `read`
---@param X accel.Array
---@param matrix accel.Sparse
---@param wanted { count: integer, rng: accel.Generator }
---@return accel.Array
function starts.find(on, init, X, matrix, wanted)
  local inner <close> = on:nested()
  local count, rng = wanted.count, wanted.rng
  local points = type(init) ~= "string" and init
    or init == "random" and uniform(inner, { #X, count }, rng)
    or init == "pca" and principal_coordinates(inner, X, count, rng)
    or spectral(inner, X, matrix, count, rng)
  local offsets = inner:subtract(points, inner:along("min", points, 1))
  local shares = inner:divide(offsets, inner:divisors(inner:along("max", offsets, 1)))
  return on:keep(view.alias(inner:multiply(shares, EXTENT)))
end

return starts
