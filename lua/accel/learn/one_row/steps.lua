--- The steps that the descriptions of several models use.
local failure = require "accel.util.failure"
local fitted = require "accel.learn.fitted"
local options = require "accel.util.options"

local steps = {}

--- The batch path's range.
local LARGEST = { f32 = 1e15, f64 = 1e145 }

--- One list of steps, from steps and lists of them. False stands for none.
---@param ... accel.RowStep|accel.RowStep[]|false
---@return accel.RowStep[]
function steps.join(...)
  local all = {}
  for _, part in ipairs { ... } do
    local list = part and (part.kind and { part } or part) or {}
    table.move(list, 1, #list, #all + 1, all)
  end
  return all
end

--- How many values a transformer's steps give.
---@param list accel.RowStep[]
---@return integer
function steps.width_after(list)
  local width
  for _, step in ipairs(list) do
    width = step.outputs or step.rows and #step.rows or step.width or width
  end
  return width
end

local KEEPS_COLUMNS = { check = true, check_mixed = true, impute = true, round_to_f32 = true }

--- Tells the steps that may refuse a user's own columns what to call them.
---@param list accel.RowStep[]
---@param names (string|integer)[] a column that is left out goes by its position
function steps.name_columns(list, names)
  for _, step in ipairs(list) do
    if step.model then step.columns = names end
    if not KEEPS_COLUMNS[step.kind] then return end
  end
end

--- For fields that are not arrays, which a user may have replaced with anything.
---@param model table
function steps.check_fields(model)
  local definition = getmetatable(model).definition
  for name, field in pairs(definition.state) do
    local is_absent = field.optional and model[name] == nil
    if type(field[1]) == "table" and not is_absent then
      options.check(name, field[1], model[name])
    end
  end
  definition.check_state(model)
end

--- What every estimator of numbers begins with.
---@param read accel.ModelReader
---@param model table
---@return accel.RowStep
function steps.check(read, model)
  local definition = getmetatable(model).definition
  return {
    kind = "check",
    model = definition.name,
    width = model.n_features_in_,
    limit = LARGEST[read:get(model, "_dtype")],
    takes_nan = definition.takes_nan,
  }
end

--- Arithmetic with a fitted vector that has a value for each column.
---@param kind "add"|"subtract"|"multiply"|"divide"
---@param read accel.ModelReader
---@param model table
---@param field string
---@return accel.RowStep
function steps.by_column(kind, read, model, field)
  return { kind = kind, values = read:vector(model, field, model.n_features_in_) }
end

--- The scores of a linear model: one for each row of `coef_`, and how many that is.
---@param read accel.ModelReader
---@param model table
---@return accel.RowStep[], integer
function steps.linear(read, model)
  local weights = read:matrix(model, "coef_", model.n_features_in_)
  local offsets = { kind = "add", values = read:vector(model, "intercept_", #weights) }
  return { steps.check(read, model), { kind = "project", rows = weights }, offsets }, #weights
end

--- Turns a place among the classes into the user's own label.
---@param read accel.ModelReader
---@param model table
---@param count integer how many classes the other fields call for
---@return accel.RowStep
function steps.label(read, model, count)
  local classes = options.check("classes_", fitted.classes, read:get(model, "classes_"))
  if #classes ~= count then failure.raise("classes_ must hold %d labels", count) end
  return { kind = "label", classes = read:plain(classes) }
end

return steps
