--- Chooses how DBSCAN finds neighbours, and arranges the rows for that.
local array = require "accel.array"
local grid = require "accel.learn.dbscan.grid"
local metrics = require "accel.learn.graph.metrics"
local ops = require("accel.native").ops
local reduce = require "accel.array.reduce"
local tree = require "accel.learn.tree"
local view = require "accel.array.view"

local layout = {}

--- As in native/math/density_plan.h.
local FAN <const> = 16

--- The CPU orders wider rows than these by a k-d tree, whose boxes are then worth its cost.
local MOST_GRID_COLUMNS <const> = 4

--- Rows up to the first width always get boxes, and those past the second never do.
local NARROW <const>, WIDE <const> = 6, 256

--- Between those, boxes beat fused tiles if a row reaches at most this share of them. The CPU's is
--- measured; a card's is an estimate, lower since its walks diverge.
local MOST_SHARE <const> = { cpu = 0.25, card = 0.05 }

local PROBED_ROWS <const>, PROBED_BOXES <const> = 32, 64

--- A row's length is 1 only to rounding, which must not cost it a neighbour at exactly eps.
local UNIT_ROUNDING = { f32 = 2 ^ -22, f64 = 2 ^ -51 }

--- What ops.density_sweep takes.
---@class accel.DensityLayout
---@field data accel.Array
---@field kind "boxes"|"rows"|"matrix"
---@field rows integer
---@field columns integer
---@field metric string
---@field p number
---@field eps number
---@field order accel.Array? the row of X in each place, unless they are as given

---@param rows integer
---@param columns integer
---@return integer
local function size_of_boxes(rows, columns)
  local panels = (rows + FAN - 1) // FAN
  local slabs = panels
  repeat
    panels = (panels + FAN - 1) // FAN
    slabs = slabs + 2 * panels
  until panels == 1
  return slabs * columns * FAN
end

--- About how many rows each is compared with, before the data has been seen.
---@param algorithm string
---@param rows number
---@param columns integer
---@return number
function layout.compared(algorithm, rows, columns)
  return algorithm == "brute" and rows or math.min(rows, 100 * 1.6 ^ columns)
end

---@param metric string as the operations name it
---@param eps number
---@return number
local function reach_in_a_column(metric, eps)
  if metric == "half_sqeuclidean" then return math.sqrt(2 * eps) end
  return metric == "sqeuclidean" and math.sqrt(eps) or eps
end

--- Each aligned run of the tree's order is one of its cells, which makes for tight boxes.
---@param rows accel.Array
---@return accel.Array
local function tree_order(rows)
  local built <close> = tree.build(rows)
  local slots <close> = view.reshape(built.order, { built.order.size })
  return view.slice(slots, { 1, #rows })
end

--- Of a sample of the smallest boxes, the share that a row has within eps.
---@param outer accel.Workspace
---@param rows accel.Array
---@param laid accel.DensityLayout with its order
---@return number
local function share_in_reach(outer, rows, laid)
  local on <close> = outer:nested()
  local function spaced(count, total)
    return on:keep(
      array.count_up(count, total // count // 2 + 1, total // count, on.device)
    )
  end
  local runs, columns = #rows // FAN, laid.columns
  local by_box = on:reshape(on:slice(laid.order, { 1, runs * FAN }), { runs, FAN })
  local members = on:reshape(on:take(by_box, spaced(PROBED_BOXES, runs)), { PROBED_BOXES * FAN })
  local boxed = on:reshape(on:take(rows, members), { PROBED_BOXES, FAN, columns })
  local points = on:reshape(on:take(rows, spaced(PROBED_ROWS, #rows)), { PROBED_ROWS, 1, columns })
  local below = on:subtract(on:along("min", boxed, 2), points)
  local gaps = on:maximum(on:maximum(below, on:subtract(points, on:along("max", boxed, 2))), 0)
  local parts = on:divide(gaps, reach_in_a_column(laid.metric, laid.eps))
  local power = laid.metric == "minkowski" and laid.p or laid.metric == "manhattan" and 1 or 2
  local totals = laid.metric == "chebyshev" and on:along("max", parts, 3)
    or on:along("sum", on:map("power", parts, power), 3)
  return reduce.whole("count_nonzero", on:le(totals, 1)) / totals.size
end

---@param on accel.Workspace
---@param rows accel.Array
---@param laid accel.DensityLayout with its order
---@return boolean
local function boxes_pay(on, rows, laid)
  if laid.columns <= NARROW then return true end
  if laid.columns > WIDE or #rows < 2 * PROBED_BOXES * FAN then return false end
  return share_in_reach(on, rows, laid) <= MOST_SHARE[on.device == "cpu" and "cpu" or "card"]
end

--- The workspace holds the arrays.
---@param on accel.Workspace
---@param X accel.Array
---@param parameters table
---@param p number
---@return accel.DensityLayout
function layout.arrange(on, X, parameters, p)
  local named, eps = metrics.effective(parameters.metric, p), parameters.eps
  local made = { rows = #X, columns = 1, metric = "chebyshev", p = p, eps = eps }
  if named == "precomputed" then
    made.data, made.kind = on:keep(view.reshape(X, { X.size })), "matrix"
    return made
  end
  local inner <close> = on:nested()
  local rows, metric = metrics.prepare(inner, X, named, p)
  if named == "cosine" then made.eps = eps + UNIT_ROUNDING[X.dtype] * math.sqrt(2 * eps) end
  made.columns, made.metric = rows.shape[2], metric
  local algorithm, is_middling =
    parameters.algorithm, made.columns > MOST_GRID_COLUMNS and made.columns <= WIDE
  local by_tree = algorithm == "kd_tree"
    or algorithm == "auto" and is_middling and X.device == "cpu"
  made.order =
    on:keep(by_tree and tree_order(rows) or grid.order(rows, reach_in_a_column(metric, eps)))
  if algorithm == "kd_tree" or algorithm == "auto" and boxes_pay(on, rows, made) then
    made.data = on:keep(ops.density_boxes(rows, made.order, size_of_boxes(#X, made.columns)))
    made.kind = "boxes"
  else
    made.data = on:reshape(inner:keep(array.take(rows, made.order)), { rows.size })
    made.kind = "rows"
  end
  return made
end

return layout
