--- The searches of neighbors.def, in a matrix that gives each query's distance from every row.
local array = require "accel.array"
local failure = require "accel.util.failure"
local native = require "accel.native"
local order = require "accel.array.order"
local reduce = require "accel.array.reduce"
local text = require "accel.util.text"
local view = require "accel.array.view"
local workspace = require "accel.learn.workspace"

local precomputed = {}

--- The most distances that are sorted at once.
local BLOCK_ELEMENTS <const> = 1 << 22

---@param parameters table
---@return boolean
function precomputed.is_chosen(parameters) return parameters.metric == "precomputed" end

---@param distances accel.Array
---@param algorithm string
function precomputed.check(distances, algorithm)
  if algorithm == "kd_tree" then
    failure.raise 'algorithm "kd_tree" needs points, but the metric is "precomputed"'
  end
  local _, least = native.ops.value_range(distances)
  if least < 0 then
    failure.raise('with metric "precomputed", X must hold distances, but has %s', text.show(least))
  end
end

---@param distances accel.Array
---@param algorithm string
function precomputed.check_fit(distances, algorithm)
  if #distances ~= distances.shape[2] then
    failure.raise(
      'with metric "precomputed", X must be square, got shape %s',
      text.shape(distances.shape)
    )
  end
  precomputed.check(distances, algorithm)
end

--- A query that leaves itself out gets NaN there, which sorts last and is within no radius.
---@param distances accel.Array
---@param skip_self boolean
---@param visit fun(on: accel.Workspace, block: accel.Array, range: integer[])
local function each_block(distances, skip_self, visit)
  local step = math.max(BLOCK_ELEMENTS // distances.shape[2], 1)
  for first = 1, #distances, step do
    local on <close> = workspace.new(distances.device, distances.dtype)
    local range = { first, math.min(first + step - 1, #distances) }
    local block = on:slice(distances, range)
    if skip_self then
      block = on:keep(array.copy(block))
      array.assign(on:keep(view.diagonal(block, first - 1)), 0 / 0)
    end
    visit(on, block, range)
  end
end

---@param distances accel.Array
---@param skip_self boolean
---@param k integer
---@return accel.Array, accel.Array
function precomputed.nearest_neighbors(distances, skip_self, k)
  local least = native.empty({ #distances, k }, distances.dtype, distances.device)
  local indices = native.empty({ #distances, k }, "i64", distances.device)
  each_block(
    distances,
    skip_self,
    function(on, block, range)
      native.ops.sort(block, on:slice(least, range), on:slice(indices, range), false)
    end
  )
  return least, indices
end

---@param distances accel.Array
---@param skip_self boolean
---@param radius number
---@return accel.Array
function precomputed.radius_count(distances, skip_self, radius)
  local counts = native.empty({ #distances }, "i64", distances.device)
  each_block(
    distances,
    skip_self,
    function(on, block, range)
      array.assign(on:slice(counts, range), on:along("sum", on:le(block, radius), 2))
    end
  )
  return counts
end

---@param distances accel.Array
---@param skip_self boolean
---@param radius number
---@param _ accel.Array the running totals
---@param total integer
---@return accel.Array, accel.Array
function precomputed.radius_neighbors(distances, skip_self, radius, _, total)
  local found = native.empty({ total }, distances.dtype, distances.device)
  local indices, filled = native.empty({ total }, "i64", distances.device), 0
  each_block(distances, skip_self, function(on, block)
    local most = reduce.whole("max", on:along("sum", on:le(block, radius), 2))
    if most == 0 then return end
    local least, rows = order.rank(block, 2, { values = true, indices = true, k = most })
    local is_within = on:le(on:keep(least), radius)
    local within = on:take(least, is_within)
    local range = { filled + 1, filled + #within }
    array.assign(on:slice(found, range), within)
    array.assign(on:slice(indices, range), on:take(on:keep(rows), is_within))
    filled = range[2]
  end)
  return found, indices
end

return precomputed
