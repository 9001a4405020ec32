--- The y of a supervised estimator: numbers to predict, or class labels. It is read once on the host,
--- and then made ready on each device that a call is tried on.
local failure = require "accel.util.failure"
local input = require "accel.learn.input"
local labels = require "accel.learn.labels"
local native = require "accel.native"
local residence = require "accel.learn.residence"
local text = require "accel.util.text"
local view = require "accel.array.view"

local targets = {}

--- Closing the result lets go of it.
---@param definition accel.EstimatorDefinition
---@param value any
---@param rows integer
---@return accel.Array|accel.Labels
function targets.read(definition, value, rows)
  if value == nil then failure.raise "y is missing" end
  local is_options = input.is_record(value) and (value.device or value.sample_weight)
  if is_options then failure.raise "y is missing; the options come third" end
  local column = labels.column(value, "y")
  local y = column.values
  if #y ~= rows or y.ndim > 2 or y.size == 0 then
    failure.raise("y has shape %s, but X has %s", text.shape(y.shape), text.count(rows, "row"))
  end
  if definition.several_targets and y.size > rows then return labels.from_matrix(y, "y") end
  if definition.classifier then return labels.from_column(column, "y") end
  if column.labels then failure.raise "y holds text, not numbers to predict; use a classifier" end
  return y
end

--- Takes over the codes of labels, and gives them the shape that those came in.
---@param codes accel.Array
---@param y accel.Labels
---@return accel.Array
local function shaped_like(codes, y)
  local _ <close> = codes
  return view.reshape(codes, y.shape or codes.shape)
end

--- For a fit: numbers in the type of the fit, or else each row's class, and the classes.
---@param y any from `read`
---@param dtype accel.Dtype
---@param device string
---@return accel.Array, accel.Classes?
function targets.for_fit(y, dtype, device)
  if type(y) ~= "table" then return input.points(y, "y", dtype, device) end
  local classes, codes = labels.encode({ y }, device)
  return shaped_like(codes, y), classes
end

--- For a fitted model's method, in which a label that the fit never saw is class 0.
---@param y any from `read`
---@param model table
---@param device string
---@return accel.Array
function targets.for_method(y, model, device)
  if type(y) ~= "table" then return input.points(y, "y", model._dtype, device) end
  local classes = model.classes_
  classes = native.is_array(classes) and residence.on(classes, device) or classes
  return shaped_like(labels.find(y, classes, device), y)
end

return targets
