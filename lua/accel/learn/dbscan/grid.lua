--- Orders rows by their cells in a grid. The cells are laid over a sample of each column, in which a
--- wide gap counts no more than a narrow one, so outliers and huge ranges use up few of them.
local ops = require("accel.native").ops
local order = require "accel.array.order"
local reduce = require "accel.array.reduce"
local view = require "accel.array.view"
local workspace = require "accel.learn.workspace"

local grid = {}

local KNOTS <const>, MOST_AXES <const>, MOST_BITS <const> = 1025, 15, 16
local GOLDEN <const> = 0.6180339887498949

--- Rows that no period of the data lines up with.
---@param rows integer
---@return integer[]
local function scattered(rows)
  local picks = {}
  for i = 1, math.min(rows + 1, KNOTS) do
    picks[i] = (rows < KNOTS and i % rows or math.floor(i * GOLDEN % 1 * rows)) + 1
  end
  return picks
end

--- For each column, the sample in order, and how far along the grid each of its values is.
---@param on accel.Workspace
---@param X accel.Array
---@param widest_gap number
---@return accel.Array knots, accel.Array places
local function lay_out(on, X, widest_gap)
  local sample = on:take(X, on:ready(scattered(#X), "i64"))
  local knots = on:keep(order.sort(on:keep(view.transpose(sample)), 2))
  local before = on:join({ on:slice(knots, {}, { 1, 1 }), on:slice(knots, {}, { 1, -2 }) }, 2)
  return knots, on:cumsum(on:minimum(on:subtract(knots, before), widest_gap))
end

---@param X accel.Array
---@param reach number how far apart two neighbours can be in one column
---@return accel.Array the rows' indices
function grid.order(X, reach)
  local on <close> = workspace.new(X.device, X.dtype)
  local axes = math.min(X.shape[2], MOST_AXES)
  local bits = math.min(63 // axes, MOST_BITS)
  local knots, places =
    lay_out(on, X, math.max(reach * math.min((1 << bits) / KNOTS, 1), 1e-30))
  local spans = on:slice(places, {}, -1)
  local widest = on:slice(select(2, on:sort(spans, true)), { 1, axes })
  local span = math.max(reduce.whole("max", spans), 1e-30)
  local in_cells = on:multiply(on:divide(on:take(places, widest), span), 1 << bits)
  local cells <close> = ops.density_cells(X, widest, on:take(knots, widest), in_cells, bits)
  return order.argsort(cells, 1)
end

return grid
