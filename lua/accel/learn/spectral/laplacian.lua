--- The smoothest functions on a graph: eigenvectors of its normalised Laplacian, found as the leading
--- ones of D^-1/2 A D^-1/2, where A has no diagonal and D holds its rows' totals, the degrees.
local eigen = require "accel.learn.spectral.eigen"
local generator = require "accel.random.generator"
local native = require "accel.native"
local principal = require "accel.learn.decomposition.principal"
local reduce = require "accel.array.reduce"
local sparse = require "accel.learn.spectral.sparse"
local view = require "accel.array.view"

local ops = native.ops

local laplacian = {}

--- A row of a lower degree counts as isolated, since dividing by its root could overflow.
local LEAST_DEGREE = { f32 = 1e-30, f64 = 1e-280 }

---@class accel.NormalisedGraph: accel.Operator
---@field roots accel.Array a column of the degrees' square roots, 0 for an isolated row
---@field isolated integer how many rows are

---@param on accel.Workspace
---@param degrees accel.Array
---@return accel.NormalisedGraph graph without its `step`
---@return accel.Array inverse_roots
local function of_degrees(on, degrees)
  local joined = on:gt(degrees, LEAST_DEGREE[on.dtype])
  local roots = on:where(joined, on:sqrt(degrees), 0)
  local isolated = #degrees - reduce.whole("count_nonzero", joined)
  return { size = #degrees, lowest = -1, roots = on:column(roots), isolated = isolated },
    on:where(joined, on:divide(1, roots), 0)
end

---@param on accel.Workspace
---@param matrix accel.Sparse symmetric
---@return accel.NormalisedGraph
function laplacian.of_sparse(on, matrix)
  local inner <close> = on:nested()
  local weights = inner:ready(matrix.weights)
  local graph, scales = of_degrees(on, sparse.totals(inner, sparse.with_weights(matrix, weights)))
  local row_scales = sparse.spread(inner, scales, matrix.rows)
  local both = inner:multiply(row_scales, sparse.spread(inner, scales, matrix.columns))
  local normalised = on:multiply(weights, both)
  function graph.step(...)
    return ops.sparse_product(matrix.starts, matrix.columns, normalised, graph.size, ...)
  end
  return graph
end

--- For affinities that are known by their product with a block of columns.
---@param on accel.Workspace
---@param size integer
---@param multiply fun(on: accel.Workspace, x: accel.Array): accel.Array
---@param diagonal number? a value which, on the diagonal, would leave no eigenvalue below 0
---@return accel.NormalisedGraph
function laplacian.of_product(on, size, multiply, diagonal)
  local graph, scales = of_degrees(on, on:slice(multiply(on, on:full({ size, 1 }, 1)), {}, 1))
  if diagonal then graph.lowest = -math.min(1, diagonal * reduce.whole("max", scales) ^ 2) end
  scales = on:column(scales)
  function graph.step(x, scale, shift, earlier, carry)
    local inner <close> = on:nested()
    local product = multiply(inner, inner:multiply(x, scales))
    local sum = inner:multiply(product, inner:multiply(scales, scale))
    if shift ~= 0 then sum = inner:add(sum, inner:multiply(x, shift)) end
    return view.alias(earlier and inner:add(sum, inner:multiply(earlier, carry)) or sum)
  end
  return graph
end

--- The eigenvector that every graph has: the roots of the degrees, at length 1.
---@param on accel.Workspace
---@param graph accel.NormalisedGraph
---@return accel.Array
function laplacian.trivial(on, graph)
  local shares = on:divide(graph.roots, reduce.whole("max", graph.roots))
  return on:divide(shares, math.sqrt(reduce.whole("sum", on:square(shares))))
end

--- That and `count` - 1 more for the same eigenvalue, given at least so many components. Each is a
--- random mixture of them all, so that no two components are put in one place.
---@param on accel.Workspace
---@param graph accel.NormalisedGraph
---@param components accel.Array for each row, a row that stands for its component
---@param count integer
---@param rng accel.Generator
---@return accel.Array
function laplacian.piecewise_constant(on, graph, components, count, rng)
  local trivial = laplacian.trivial(on, graph)
  if count == 1 then return trivial end
  local levels = on:keep(native.empty({ graph.size, count - 1 }, on.dtype, on.device))
  generator.fill(rng, ops.random_normal, levels, 0, 1)
  local mixtures = on:multiply(on:take(levels, components), trivial)
  return on:join({ trivial, eigen.orthonormal(on, mixtures, trivial) }, 2)
end

--- Each column turned so that its largest element is positive.
---@param on accel.Workspace
---@param columns accel.Array
---@return accel.Array
function laplacian.upright(on, columns)
  local spectrum = { vectors = on:t(columns) } --[[@as any]]
  return on:t(principal.components(on, spectrum, columns.shape[2]))
end

return laplacian
