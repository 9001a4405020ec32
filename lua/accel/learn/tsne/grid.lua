--- The repulsion in a flat map, by interpolation on a grid. native/math/tsne_grid.h has the method.
local array = require "accel.array"
local ops = require("accel.native").ops
local workspace = require "accel.learn.workspace"

local grid = {}

--- Nodes along a side that lie outside the points' box, and the one that closes it.
local SPARE_NODES <const> = 4

--- Finer than a small map seems to need, for the tight clusters of the exaggerated steps.
grid.LEAST_PERIOD = 256

--- The length of the transforms for a map of this span. A card compiles a plan for each length, so
--- it gets fewer to choose from.
---@param span number
---@param spacing number the most between nodes
---@param device string
---@return number period an integer, unless it is too long for one
function grid.period_for(span, spacing, device)
  local needed = math.max(2 * (span / spacing + SPARE_NODES - 1), grid.LEAST_PERIOD)
  local step = 2 ^ math.floor(math.log(needed, 2)) / (device == "cpu" and 4 or 1)
  return math.ceil(math.ceil(needed / step) * step)
end

--- For each frequency, what undoes the blur of spreading and then gathering by cubic B-splines.
---@param period integer
---@param y accel.Array
---@return accel.Array
function grid.sharpening(period, y)
  local factors = {}
  for bin = 1, period do
    factors[bin] = (3 / (2 + math.cos(2 * math.pi * (bin - 1) / period))) ^ 2 / period
  end
  local made <close> = array.from(factors, "factors", y.dtype)
  return array.ready(made, y.dtype, y.device)
end

--- As ops.tsne_repel. The transforms skip the rows of padding, and use the kernel's symmetry.
---@param y accel.Array
---@param sharpening accel.Array whose length is the period
---@return accel.Array pushes, accel.Array crowding
function grid.forces(y, sharpening)
  local on <close> = workspace.new(y.device, y.dtype)
  local period = #sharpening
  local side = period // 2 + 1
  local function along_rows(values)
    local rows = on:reshape(values, { side, values.shape[2], 1 })
    return on:reshape(on:keep(ops.rfft(rows, period, side, "one")), { 1, side, side, 2 })
  end
  local lowest, highest = on:along("min", y, 1), on:along("max", y, 1)
  local masses, kernel = ops.tsne_grid_spread(y, lowest, highest, side, period)
  on:keep(kernel)
  local spectrum = on:keep(ops.fft(along_rows(on:keep(masses)), period, false, "one"))
  local response = on:keep(ops.irfft(along_rows(kernel), period, "one"))
  ops.tsne_grid_filter(on:slice(spectrum, 1), on:slice(response, 1), sharpening)
  local columns = on:slice(on:keep(ops.fft(spectrum, period, true, "one")), 1, { 1, side })
  local field = on:keep(ops.irfft(on:reshape(columns, { side, side, 1, 2 }), period, "one"))
  return ops.tsne_grid_gather(y, lowest, highest, on:reshape(field, { side, period }))
end

return grid
