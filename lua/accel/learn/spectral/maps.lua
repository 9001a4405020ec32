--- The coordinates that both spectral estimators give each row, and the parameters that they share.
local affinities = require "accel.learn.spectral.affinities"
local algebra = require "accel.learn.algebra"
local eigen = require "accel.learn.spectral.eigen"
local failure = require "accel.util.failure"
local generator = require "accel.random.generator"
local is = require "accel.util.constraints"
local laplacian = require "accel.learn.spectral.laplacian"
local none = require "accel.util.none"
local options = require "accel.util.options"
local progress = require "accel.progress"
local reduce = require "accel.array.reduce"
local text = require "accel.util.text"

local maps = {}

--- By the type of X. A vector's error is about this over the gap to the nearest other eigenvalue.
local TOLERANCE = { f32 = 1e-9, f64 = 1e-12 }

local MOST_PRODUCTS = { sparse = 100000, dense = 3000 }

--- Up to this many rows, eigenvalues that the iteration is slow to part go to a dense solve.
local RESCUED_SIZE <const>, RESCUED_AFTER <const> = 2048, 0.1

---@param own accel.Schema
---@return accel.Schema
function maps.parameters(own)
  return options.merge({
    random_state = { generator.random_state, default = none },
    eigen_solver = { is.none, default = none },
    eigen_tol = { is.any_of(is.one_of { "auto" }, is.number { at_least = 0 }), default = "auto" },
  }, own)
end

---@param on accel.Workspace
---@param graph accel.NormalisedGraph
---@param search accel.EigenSearch
---@return accel.Eigenpairs
local function solve(on, graph, search)
  local is_small = graph.size <= RESCUED_SIZE
  if is_small then search.most_products = math.floor(search.most_products * RESCUED_AFTER) end
  local found = eigen.leading(on, graph, search)
  if found.residual == 0 then return found end
  if is_small then return eigen.dense(on, graph, search) end
  on:warn(
    "the eigenvectors did not converge (a residual is %s); the graph may be nearly disconnected",
    text.float("%.2g", found.residual)
  )
  return found
end

--- One more product takes the solver's noise out of rows of a tiny degree, where dividing by its
--- root would magnify it. It would do harm for an eigenvalue near 0.
---@param on accel.Workspace
---@param graph accel.NormalisedGraph
---@param found accel.Eigenpairs
---@return accel.Array
local function polished(on, graph, found)
  local values = on:ready(found.values)
  local image = on:divide(on:keep(graph.step(found.vectors, 1, 0, nil, 0)), values)
  return on:where(on:gt(values, 0.1), image, found.vectors)
end

--- The first `count` eigenvectors, the trivial one included, over the roots of the degrees.
---@param on accel.Workspace in the widest floats
---@param X accel.Array
---@param choice accel.AffinityChoice
---@param wanted { count: integer, eigen_tol: number|string, rng: accel.Generator }
---@return accel.Array coordinates
---@return table fields that keep the affinities
---@return integer pieces the graph has at least so many components
function maps.find(on, X, choice, wanted)
  progress.stage(1, 3)
  local found = affinities.find(on, X, choice)
  local graph, components, count = found.graph, found.components, wanted.count
  if graph.isolated == #X then
    local remedy = choice.affinity == "rbf" and "; lower gamma or rescale X" or ""
    failure.raise("no two rows of X have any affinity%s", remedy)
  end
  progress.stage(2, 3)
  local pieces = components and reduce.whole("count_nonzero", on:eq(components, on:count_up(#X)))
    or 1
  local known = math.min(pieces, count)
  local vectors = components
      and laplacian.piecewise_constant(on, graph, components, known, wanted.rng)
    or laplacian.trivial(on, graph)
  if known < count then
    local pairs_found = solve(on, graph, {
      count = count - known,
      known = vectors,
      tolerance = wanted.eigen_tol == "auto" and TOLERANCE[X.dtype] or wanted.eigen_tol --[[@as number]],
      most_products = components and MOST_PRODUCTS.sparse or MOST_PRODUCTS.dense,
      rng = wanted.rng,
    })
    vectors = on:join({ vectors, polished(on, graph, pairs_found) }, 2)
    for _, value in ipairs(components and {} or pairs_found.values) do
      if value > 1 - 64 * algebra.EPSILON[on.dtype] then pieces = pieces + 1 end
    end
  end
  progress.stage(3, 3)
  local coordinates = laplacian.upright(on, on:divide(vectors, on:divisors(graph.roots)))
  return coordinates, found.fields, pieces + graph.isolated
end

return maps
