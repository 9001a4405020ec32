--- From samples to the graph that the spectral estimators work on, and what they keep of it.
local array = require "accel.array"
local elementwise = require "accel.array.elementwise"
local failure = require "accel.util.failure"
local graph = require "accel.learn.graph"
local kernels = require "accel.learn.kernel.kernels"
local laplacian = require "accel.learn.spectral.laplacian"
local ops = require("accel.native").ops
local progress = require "accel.progress"
local reduce = require "accel.array.reduce"
local sparse = require "accel.learn.spectral.sparse"
local text = require "accel.util.text"
local view = require "accel.array.view"

local affinities = {}

--- The most kernel values that are held at once while their signs are checked.
local CHECKED_AT_ONCE <const> = 1 << 22

--- A share of the largest affinity that is more than rounding.
local ASYMMETRY = { f32 = 1e-5, f64 = 1e-10 }

---@class accel.AffinityChoice
---@field affinity string
---@field n_neighbors integer a row is one of its own
---@field gamma number
---@field coef0 number
---@field degree integer

---@class accel.Affinities
---@field graph accel.NormalisedGraph
---@field components accel.Array? as `sparse.roots` gives them, if the graph is sparse
---@field fields table for the fit

---@param X accel.Array
---@param affinity string
local function check_square(X, affinity)
  if #X ~= X.shape[2] then
    local problem = 'with affinity "%s", X must be square, but has shape %s'
    failure.raise(problem, affinity, text.shape(X.shape))
  end
end

---@param on accel.Workspace
---@param X accel.Array
---@param choice accel.AffinityChoice
---@return accel.Affinities
local function of_neighbors(on, X, choice)
  local k, is_given = choice.n_neighbors, choice.affinity ~= "nearest_neighbors"
  if is_given then check_square(X, choice.affinity) end
  if k > #X then failure.raise("n_neighbors is %d, but X has only %s", k, text.count(#X, "row")) end
  local matrix
  do
    local inner <close> = on:nested()
    local search = { metric = is_given and "precomputed" or "euclidean" }
    local distances, indices = graph.nearest(X, k - 1, search)
    array.assign(inner:keep(distances), 0.5)
    local links = sparse.adopt(inner, graph.undirected(inner:keep(indices), distances))
    matrix = sparse.share(on, sparse.with_weights(links, inner:add(links.forward, links.backward)))
  end
  local fields = {}
  sparse.store(fields, matrix)
  return {
    graph = laplacian.of_sparse(on, matrix),
    components = sparse.roots(on, matrix),
    fields = fields,
  }
end

---@param on accel.Workspace
---@param X accel.Array
---@return accel.Affinities
local function of_matrix(on, X)
  check_square(X, "precomputed")
  local _, least, most = ops.value_range(X)
  if least < 0 then
    failure.raise(
      'with affinity "precomputed", X must not be negative, but has %s',
      text.show(least)
    )
  end
  local matrix = on:keep(array.copy(X, on.dtype))
  elementwise.binary("subtract", matrix, on:t(X), matrix)
  if reduce.whole("max", matrix) > ASYMMETRY[X.dtype] * most then
    on:warn "X is not symmetric, so its mean with its transpose is used"
  end
  ops.copy(matrix, X)
  elementwise.binary("add", matrix, on:t(X), matrix)
  elementwise.binary("multiply", matrix, 0.5, matrix)
  array.assign(on:diagonal(matrix), 0)
  return {
    graph = laplacian.of_product(on, #X, function(inner, x) return inner:product(matrix, x) end),
    fields = { _affinities = array.copy(X) },
  }
end

---@param on accel.Workspace
---@param rows accel.Array
---@param kernel accel.Kernel
local function check_no_negative(on, rows, kernel)
  local height = CHECKED_AT_ONCE // #rows + 1
  for first = 1, #rows, height do
    local inner <close> = on:nested()
    local some = inner:slice(rows, { first, math.min(first + height - 1, #rows) })
    local values = inner:keep(ops.kernel_matrix(some, rows, kernels.arguments(kernel)))
    local least = reduce.whole("min", values)
    if least < 0 then
      local problem = 'affinity "%s" gives %s for two rows of X, but must not be negative'
      failure.raise(problem, kernel._kernel, text.float("%.3g", least))
    end
    progress.report(0)
  end
end

---@param on accel.Workspace
---@param X accel.Array
---@param choice accel.AffinityChoice
---@return accel.Affinities
local function of_kernel(on, X, choice)
  local form = choice.affinity == "polynomial" and "poly" or choice.affinity
  local kernel, rows = kernels.settle(form, choice.gamma, choice, X), on:ready(X)
  if form ~= "rbf" then check_no_negative(on, rows, kernel) end
  local _, gamma, coef0, degree = kernels.arguments(kernel)
  local function multiply(inner, x)
    local terms, zeros = inner:ready(inner:t(x)), inner:full({ x.shape[2] }, 0)
    return inner:keep(
      ops.kernel_expansion(rows, rows, nil, terms, nil, zeros, form, gamma, coef0, degree, true)
    )
  end
  local fields = kernel --[[@as table]]
  fields._rows = array.copy(X)
  return {
    graph = laplacian.of_product(on, #X, multiply, form == "rbf" and 1 or nil),
    fields = fields,
  }
end

---@param on accel.Workspace
---@param X accel.Array
---@param choice accel.AffinityChoice
---@return accel.Affinities
function affinities.find(on, X, choice)
  if #X < 2 then failure.raise "X has 1 row, and a graph needs 2" end
  if choice.affinity == "precomputed" then return of_matrix(on, X) end
  return (choice.affinity:find "nearest_neighbors" and of_neighbors or of_kernel)(on, X, choice)
end

---@param parameters table
---@return boolean
function affinities.is_pairwise(parameters) return parameters.affinity:find "^precomputed" ~= nil end

--- About how many operations a fit takes.
---@param affinity string
---@param rows number
---@param columns integer
---@return number
function affinities.work(affinity, rows, columns)
  local likely_products = 50
  if affinity == "nearest_neighbors" then return 2 * rows * rows * columns end
  if affinity == "precomputed_nearest_neighbors" then return 10 * rows * rows end
  return 2 * rows * rows * likely_products * (affinity == "precomputed" and 8 or columns + 16)
end

local optional_fields = kernels.with_state {
  _rows = { "rows", "n_features_in_" },
  _affinities = { "rows", "rows" },
}

--- Adds the fields that `find` gives to an estimator's own, one of which must name the axis "rows".
---@param state accel.State
---@return accel.State
function affinities.with_state(state)
  for name, field in pairs(optional_fields) do
    state[name], field.optional = field, true
  end
  return sparse.with_state(state, true)
end

local FIELD_SETS = {
  { "_edge_rows", "_edge_columns", "_edge_weights" },
  { "_rows", "_kernel", "_gamma", "_coef0", "_degree" },
}

---@param fit table
function affinities.check_state(fit)
  for _, names in ipairs(FIELD_SETS) do
    for _, name in ipairs(names) do
      if (fit[name] == nil) ~= (fit[names[1]] == nil) then
        failure.raise("%s and %s must come together", name, names[1])
      end
    end
  end
  if fit._kernel == "precomputed" then failure.raise '_kernel must not be "precomputed"' end
end

--- The attribute `affinity_matrix_`. A kernel's is worked out only now, since it is n x n.
---@param model table
---@return accel.Array|accel.Frame|nil
function affinities.matrix(model)
  if model._affinities then return view.alias(model._affinities) end
  if not model._rows then return sparse.as_frame(model) end
  return ops.kernel_matrix(model._rows, model._rows, kernels.arguments(model))
end

return affinities
