--- `predict_one` and `predict_proba_one`: a list or a named record in, and plain Lua values out.
local array = require "accel.array"
local failure = require "accel.util.failure"
local fitted = require "accel.learn.fitted"
local input = require "accel.learn.input"

local one_row = {}

---@param definition accel.EstimatorDefinition
---@param method function
---@return function
local function through_batch(definition, method)
  return function(model, row)
    fitted.check_kinds(definition, model)
    local X <close> = input.one_sample(row, model.n_features_in_, model.feature_names_in_)
    local on_host <close> = array.to(X, "cpu")
    local predicted = method(model, on_host, { device = "cpu" })
    if type(predicted) == "table" then return predicted[1] end
    local _ <close> = predicted
    return array.totable(predicted)[1]
  end
end

--- Gives a class the public one-row form of each method that has one.
---@param definition accel.EstimatorDefinition
---@param methods table<string, function> the internal ones
---@param metatable table of its models
function one_row.publish(definition, methods, metatable)
  local own = {}
  for _, name in ipairs { "predict", "predict_proba" } do
    own[name .. "_one"] = methods[name] and through_batch(definition, methods[name])
  end
  local function is_instance(value) return getmetatable(value) == metatable end
  failure.publish_methods(definition.name, own, metatable.__index, is_instance)
end

return one_row
