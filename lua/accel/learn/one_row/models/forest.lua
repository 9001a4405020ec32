--- The forests.
local failure = require "accel.util.failure"
local steps = require "accel.learn.one_row.steps"

---@type table<string, accel.Describer>
local describers = {}

---@param list any[][]
---@return any[]
local function flattened(list)
  local flat = {}
  for _, row in ipairs(list) do
    table.move(row, 1, #row, #flat + 1, flat)
  end
  return flat
end

--- The steps to the mean of the leaves. A scorer walks the model's own arrays, since a forest is far
--- too large to copy.
---@param read accel.ModelReader
---@param model table
---@return accel.RowStep[]
local function mean_leaf(read, model)
  local check, fields = steps.check(read, model), { "_ends", "_splits", "_thresholds", "_leaves" }
  read:get(model, "n_outputs_")
  local step, arrays = { kind = "forest", outputs = model._leaves.shape[2] }, {}
  for i, name in ipairs(fields) do
    arrays[i] = read:borrow(read:get(model, name))
  end
  if read.has_fallback then
    step.arrays = arrays
    return { check, step }
  end
  steps.check_fields(model)
  step.ends, step.splits = read:plain(arrays[1]), flattened(read:plain(arrays[2]))
  step.thresholds, step.leaves = read:plain(arrays[3]), flattened(read:plain(arrays[4]))
  local rounding = { kind = "round_to_f32", positions = {} }
  for column = 1, model.n_features_in_ do
    rounding.positions[column] = column
  end
  return steps.join(check, model._dtype == "f32" and rounding, step)
end

function describers.RandomForestRegressor(read, model)
  local means = mean_leaf(read, model)
  return { predict = steps.join(means, model._leaves.shape[2] == 1 and { kind = "only_value" }) }
end

function describers.RandomForestClassifier(read, model)
  local means, targets = mean_leaf(read, model), model.n_outputs_
  if math.type(targets) ~= "integer" or targets < 1 then
    failure.raise "n_outputs_ must be a positive integer"
  end
  local label = steps.label(read, model, model._leaves.shape[2] // targets)
  if targets == 1 then
    return { predict = steps.join(means, { kind = "argmax" }, label), predict_proba = means }
  end
  local by_target = steps.join(means, { kind = "by_target", length = #label.classes })
  label.kind = "label_each"
  return { predict = steps.join(by_target, label), predict_proba = by_target }
end

return describers
