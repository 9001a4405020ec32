--- DBSCAN's three passes over the rows: which are core, which of those are joined, and which cluster
--- each of the others borders on. None keeps a list of neighbours.
local array = require "accel.array"
local elementwise = require "accel.array.elementwise"
local native = require "accel.native"
local progress = require "accel.progress"
local reduce = require "accel.array.reduce"
local selection = require "accel.array.select"

local ops = native.ops

local passes = {}

local STAGES = { cores = 1, joins = 2, borders = 3 }

--- Weights such as 0.1 reach their total in any order, although they and their sums are rounded.
local WEIGHT_ROUNDING = { f32 = 2 ^ -24, f64 = 2 ^ -44 }

--- Enough to keep the device busy, and so few that progress is seen. Each step also costs a glance
--- at every row.
---@param laid accel.DensityLayout
---@return integer
local function rows_per_step(laid)
  local is_card = laid.data.device ~= "cpu"
  if laid.kind == "boxes" then
    return math.max(laid.rows // (2 * laid.columns), is_card and 1 << 18 or 1 << 15)
  end
  return is_card and 1 << 15 or 3 << 12
end

--- Of a row's neighbours: what makes it core, and what does so whatever the rest of them weigh.
---@class accel.CoreTest
---@field weights accel.Array?
---@field least number
---@field enough number

---@type accel.CoreTest
local NO_TEST = { least = 0, enough = 0 }

---@param labels accel.Array
---@param goal "cores"|"joins"|"borders"
---@param laid accel.DensityLayout
---@param test accel.CoreTest
local function sweep(labels, goal, laid, test)
  progress.stage(STAGES[goal], 3)
  local step = rows_per_step(laid)
  for skipped = 0, laid.rows - 1, step do
    if skipped > 0 then native.synchronize(labels.device) end
    progress.report(skipped / laid.rows)
    ops.density_sweep(
      labels,
      goal,
      skipped,
      math.min(step, laid.rows - skipped),
      laid.data,
      laid.kind,
      laid.columns,
      laid.metric,
      laid.p,
      laid.eps,
      test.weights,
      test.least,
      test.enough
    )
  end
end

---@param on accel.Workspace
---@param laid accel.DensityLayout
---@param min_samples integer
---@param weights accel.Array?
---@return accel.CoreTest
local function core_test(on, laid, min_samples, weights)
  if not weights then return { least = min_samples, enough = min_samples } end
  local least = min_samples * (1 - WEIGHT_ROUNDING[weights.dtype])
  local negative = -reduce.whole("sum", on:minimum(weights, 0))
  return {
    weights = laid.order and on:take(weights, laid.order) or weights,
    least = least,
    enough = least + 2 * negative,
  }
end

--- Values by place as values by row of X.
---@param laid accel.DensityLayout
---@param values accel.Array
---@return accel.Array
local function by_row(laid, values)
  if not laid.order then return array.copy(values) end
  local placed = native.empty(values.shape, values.dtype, values.device)
  selection.put(placed, laid.order, values, 1)
  return placed
end

--- Renames the sets 1, 2 and so on, in the order of their first rows in X.
---@param outer accel.Workspace
---@param labels accel.Array each core row's root
---@param laid accel.DensityLayout
---@return accel.Array the core rows of X
local function number_clusters(outer, labels, laid)
  local on <close> = outer:nested()
  local roots = on:keep(by_row(laid, labels))
  local cores = selection.true_positions(roots)
  if #cores == 0 then return cores end
  local numbers = on:full({ #labels }, 0, "i32")
  do
    local step <close> = on:nested()
    local backwards = step:slice(cores, { -1, 1, -1 }) -- of several writes, the last counts
    selection.put(numbers, step:take(roots, step:ready(backwards, "i64")), backwards, 1)
  end
  local sets = on:keep(selection.true_positions(numbers))
  local _, in_order = on:sort(on:take(numbers, sets))
  selection.put(numbers, on:take(sets, in_order), on:count_up(#sets), 1)
  array.assign(labels, on:take(numbers, on:ready(labels, "i64")))
  return cores
end

---@param on accel.Workspace
---@param laid accel.DensityLayout
---@param min_samples integer
---@param weights accel.Array?
---@return accel.Array labels i32, by row of X
---@return accel.Array cores
function passes.run(on, laid, min_samples, weights)
  local labels = on:full({ laid.rows }, 0, "i32")
  do
    local step <close> = on:nested()
    sweep(labels, "cores", laid, core_test(step, laid, min_samples, weights))
  end
  sweep(labels, "joins", laid, NO_TEST)
  local cores = number_clusters(on, labels, laid)
  if #cores > 0 and #cores < laid.rows then sweep(labels, "borders", laid, NO_TEST) end
  return by_row(laid, elementwise.unary("abs", labels, labels)), cores
end

return passes
