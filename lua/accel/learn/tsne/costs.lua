--- Which way of summing the repulsion is the fastest.
local native = require "accel.native"

local costs = {}

--- Nanoseconds for a step at an angle of 0.5, by the number of axes where that matters. The CPU's
--- are means over whole fits in f32 on one AVX2 core, with the grid's start doubled, since threads
--- do not share that. A card's are estimates from counts of launches and work.
local CPU = {
  pair = { [2] = 0.19, [3] = 0.4 },
  tree = { start = 2e4, point_level = { [2] = 30, [3] = 150 } },
  grid = { start = 3e5, point = 45, node = 10 },
}
local CARD = {
  pair = { [2] = 0.001, [3] = 0.0015 },
  tree = { start = 1.5e5, point_level = { [2] = 0.3, [3] = 1 } },
  grid = { start = 1.2e5, point = 0.3, node = 0.06 },
}

---@alias accel.RepulsionMethod "exact"|"tree"|"grid"

---@param n integer
---@param axes integer
---@param angle number
---@param period number? of the grid that the map needs, if one can serve
---@param device string
---@return accel.RepulsionMethod
function costs.fastest(n, axes, angle, period, device)
  if angle == 0 then return "exact" end
  local rates = native.device(device).is_accelerator and CARD or CPU
  local exact = rates.pair[axes] * n * n
  local tree = rates.tree.start
    + rates.tree.point_level[axes] * n * math.log(n, 8) * (0.5 / angle) ^ (axes / 2)
  local grid = period and rates.grid.start + rates.grid.point * n + rates.grid.node * period ^ 2
  if grid and grid < math.min(exact, tree) then return "grid" end
  return exact <= tree and "exact" or "tree"
end

return costs
