--- The push of all points of the map on each other: by exact sums, a tree or a grid, whichever is
--- the fastest for the map as it now is.
local costs = require "accel.learn.tsne.costs"
local elementwise = require "accel.array.elementwise"
local grid = require "accel.learn.tsne.grid"
local log = require "accel.install.log"
local ops = require("accel.native").ops
local order = require "accel.array.order"
local reduce = require "accel.array.reduce"

local repulsion = {}

local STEPS_PER_SORT <const>, STEPS_PER_CHOICE <const> = 5, 10

---@class accel.Repulsion
---@field angle number
---@field is_flat boolean the map has two components, as a grid needs
---@field steps integer
---@field method accel.RepulsionMethod?
---@field span number? of the map, at the last choice
---@field order accel.Array? for the tree
---@field sharpening accel.Array? for the grid
local Repulsion = {}

---@param name "order"|"sharpening"
---@param value accel.Array?
function Repulsion:replace(name, value)
  local _ <close> = self[name]
  self[name] = value
end

--- The rows of a map in their order along a curve that keeps near points together.
---@param y accel.Array
---@return accel.Array
function repulsion.curve_order(y)
  local lowest <close> = reduce.along("min", y, 1)
  local highest <close> = reduce.along("max", y, 1)
  local places <close> = ops.tsne_curve_places(y, lowest, highest)
  return (select(2, order.rank(places, 1, { indices = true })))
end

--- The span that the map will have by the next choice, if it grows as it last did. The grid itself
--- is stretched over the map at each step, so a wrong guess only makes it finer or coarser.
---@param y accel.Array
---@return number
function Repulsion:coming_span(y)
  local lowest <close> = reduce.along("min", y, 1)
  local highest <close> = reduce.along("max", y, 1)
  local span = reduce.whole("max", elementwise.binary("subtract", highest, lowest, highest))
  local growth = math.max(span - (self.span or span), 0)
  self.span = span
  return span + growth
end

--- Reads back only if some grid could be the fastest.
---@param y accel.Array
function Repulsion:choose(y)
  local function fastest(period) return costs.fastest(#y, y.shape[2], self.angle, period, y.device) end
  local period = self.is_flat
      and fastest(grid.LEAST_PERIOD) == "grid"
      and grid.period_for(self:coming_span(y), self.angle, y.device)
    or nil
  local method = fastest(period)
  if method == "grid" and not (self.sharpening and #self.sharpening == period) then
    self:replace("sharpening", grid.sharpening(period --[[@as integer]], y))
  end
  if method ~= self.method then
    log.debug("TSNE repels by %s from step %d", method, self.steps + 1)
  end
  self.method = method
end

--- As ops.tsne_repel.
---@param y accel.Array
---@return accel.Array pushes, accel.Array crowding
function Repulsion:forces(y)
  local step = self.steps
  if step % STEPS_PER_CHOICE == 0 then self:choose(y) end
  self.steps = step + 1
  if self.method == "exact" then return ops.tsne_repel(y) end
  if self.method == "grid" then return grid.forces(y, self.sharpening) end
  if step % STEPS_PER_SORT == 0 then self:replace("order", repulsion.curve_order(y)) end
  return ops.tsne_repel_by_tree(y, self.order, self.angle)
end

local metatable = {
  __index = Repulsion,
  __close = function(repel)
    repel:replace "order"
    repel:replace "sharpening"
  end,
}

--- The result is to be closed.
---@param angle number also the most between the nodes of a grid, which errs about as much then
---@param components integer
---@return accel.Repulsion
function repulsion.new(angle, components)
  return setmetatable({ angle = angle, is_flat = components == 2, steps = 0 }, metatable)
end

return repulsion
