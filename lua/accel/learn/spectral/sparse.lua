--- Sparse matrices on a device, for the graphs of the embeddings. Results belong to the workspace.
local array = require "accel.array"
local frame = require "accel.frame"
local generator = require "accel.random.generator"
local native = require "accel.native"
local ordering = require "accel.array.order"
local selection = require "accel.array.select"
local view = require "accel.array.view"

local ops = native.ops

local sparse = {}

local TIE_BREAKS <const> = 256

--- As native/ops/sparse.def lays it out.
---@class accel.Sparse
---@field starts accel.Array
---@field rows accel.Array i32
---@field columns accel.Array i32
---@field weights accel.Array

--- Has `on` hold the arrays of a table, which then outlive any other workspace.
---@generic T
---@param on accel.Workspace
---@param arrays T
---@return T
function sparse.share(on, arrays)
  local shared = {}
  for name, a in pairs(arrays) do
    shared[name] = on:keep(view.alias(a))
  end
  return shared
end

--- Hands the arrays of a table, which no workspace holds, to `on`.
---@generic T
---@param on accel.Workspace
---@param arrays T
---@return T
function sparse.adopt(on, arrays)
  for _, a in pairs(arrays) do
    on:keep(a)
  end
  return arrays
end

---@param pattern accel.Sparse|accel.Links
---@param weights accel.Array
---@return accel.Sparse
function sparse.with_weights(pattern, weights)
  return {
    starts = pattern.starts,
    rows = pattern.rows,
    columns = pattern.columns,
    weights = weights,
  }
end

--- For each entry, the value of its row or of its column.
---@param on accel.Workspace
---@param values accel.Array
---@param places accel.Array a matrix's `rows` or `columns`
---@return accel.Array
function sparse.spread(on, values, places)
  local wide <close> = array.ready(places, "i64")
  return on:take(values, wide)
end

--- From entries that come row by row.
---@param on accel.Workspace
---@param size integer
---@param rows accel.Array
---@param columns accel.Array
---@param weights accel.Array
---@return accel.Sparse
function sparse.of_entries(on, size, rows, columns, weights)
  local inner <close> = on:nested()
  rows, columns = inner:ready(rows, "i32"), inner:ready(columns, "i32")
  local sought = inner:ready(inner:count_up(size + 1), "i32")
  local starts = inner:subtract(inner:keep(ops.search_sorted(rows, sought, false)), 1)
  return sparse.share(on, { starts = starts, rows = rows, columns = columns, weights = weights })
end

--- Only the entries that are above `bound`.
---@param on accel.Workspace
---@param matrix accel.Sparse
---@param bound number
---@return accel.Sparse
function sparse.above(on, matrix, bound)
  local inner <close> = on:nested()
  local kept = inner:keep(selection.true_positions(inner:gt(matrix.weights, bound)))
  if #kept == #matrix.weights then return sparse.share(on, matrix) end
  local rows, columns = inner:take(matrix.rows, kept), inner:take(matrix.columns, kept)
  return sparse.of_entries(on, #matrix.starts - 1, rows, columns, inner:take(matrix.weights, kept))
end

--- Where each row stands in `order`.
---@param on accel.Workspace
---@param order accel.Array a permutation
---@return accel.Array
function sparse.places_in(on, order) return on:scatter(on:count_up(#order), order, #order) end

--- A square matrix with its rows and its columns in that order.
---@param on accel.Workspace
---@param matrix accel.Sparse
---@param order accel.Array
---@param rng accel.Generator? to shuffle the entries within each row
---@return accel.Sparse
function sparse.reorder(on, matrix, order, rng)
  local inner <close> = on:nested()
  local places = inner:ready(sparse.places_in(inner, order), "i32")
  local rows = sparse.spread(inner, places, matrix.rows)
  local keys = rows
  if rng then
    local ties = inner:keep(native.empty(rows.shape, "i64", on.device))
    generator.fill(rng, ops.random_integers, ties, 0, TIE_BREAKS - 1)
    keys = inner:add(inner:multiply(inner:ready(rows, "i64"), TIE_BREAKS), ties)
  end
  local sources = inner:keep(ordering.argsort(keys, 1))
  rows = inner:take(rows, sources)
  local columns = sparse.spread(inner, places, inner:take(matrix.columns, sources))
  return sparse.of_entries(on, #order, rows, columns, inner:take(matrix.weights, sources))
end

--- The square of rows and columns from `first` to `last`, which have no entries outside it.
---@param on accel.Workspace
---@param matrix accel.Sparse
---@param first integer
---@param last integer
---@return accel.Sparse
function sparse.block(on, matrix, first, last)
  local before = view.slice(matrix.starts, first)
  local entries = { before + 1, view.slice(matrix.starts, last + 1) }
  return {
    starts = on:subtract(on:slice(matrix.starts, { first, last + 1 }), before),
    rows = on:subtract(on:slice(matrix.rows, entries), first - 1),
    columns = on:subtract(on:slice(matrix.columns, entries), first - 1),
    weights = on:slice(matrix.weights, entries),
  }
end

---@param on accel.Workspace
---@param matrix accel.Sparse
---@param x accel.Array
---@return accel.Array
function sparse.product(on, matrix, x)
  local starts = matrix.starts
  return on:keep(
    ops.sparse_product(starts, matrix.columns, matrix.weights, #starts - 1, x, 1, 0, nil, 0)
  )
end

--- Each row's total.
---@param on accel.Workspace
---@param matrix accel.Sparse
---@return accel.Array
function sparse.totals(on, matrix)
  local one = on:full({ 1, 1 }, 1, matrix.weights.dtype) -- every column is clamped to it
  return on:slice(sparse.product(on, matrix, one), {}, 1)
end

--- For each row of a square matrix, the last row of its connected component.
---@param on accel.Workspace
---@param matrix accel.Sparse
---@return accel.Array
function sparse.roots(on, matrix)
  local starts = matrix.starts
  local roots <close> = ops.sparse_components(starts, matrix.columns, matrix.weights, #starts - 1)
  return on:ready(roots, "i64")
end

--- Adds to an estimator's state the fields that keep a matrix.
---@param state accel.State
---@param optional boolean?
---@return accel.State
function sparse.with_state(state, optional)
  for _, name in ipairs { "_edge_rows", "_edge_columns" } do
    state[name] =
      { "edges", dtype = "i32", range = { 1, "rows" }, may_be_empty = true, optional = optional }
  end
  state._edge_weights = { "edges", may_be_empty = true, optional = optional }
  return state
end

--- Sets those fields.
---@param fields table
---@param matrix accel.Sparse
function sparse.store(fields, matrix)
  fields._edge_rows, fields._edge_columns = view.alias(matrix.rows), view.alias(matrix.columns)
  fields._edge_weights = view.alias(matrix.weights)
end

--- What a user sees of them: a frame with a row for each entry.
---@param model table
---@return accel.Frame?
function sparse.as_frame(model)
  if not model._edge_weights then return nil end
  local columns =
    { row = model._edge_rows, column = model._edge_columns, weight = model._edge_weights }
  return frame.assemble(
    { "row", "column", "weight" },
    function(name) return { values = array.copy(columns[name]) } end
  )
end

return sparse
