--- A model's fit: the fields that its definition declares as `state`, and those that all have.
local dtypes = require "accel.array.dtypes"
local failure = require "accel.util.failure"
local is = require "accel.util.constraints"
local native = require "accel.native"
local options = require "accel.util.options"
local state = require "accel.io.saved.state"
local text = require "accel.util.text"

local fitted = {}

---@type accel.State
fitted.common_state = {
  _dtype = { is.real_dtype },
  n_features_in_ = { is.integer(1) },
  feature_names_in_ = { is.list_of(is.string), optional = true },
}

local label_lists = is.any_of(is.list_of(is.string), is.list_of(is.boolean))

fitted.classes = is.such_that(
  "a vector of numbers, or a list of strings or booleans",
  function(value)
    if not native.is_array(value) then return label_lists.accept(value) ~= nil and #value > 0 end
    return value.ndim == 1 and #value > 0 and not dtypes.part[value.dtype]
  end
)

---@param name any
---@return boolean
function fitted.is_field(name)
  return type(name) == "string" and (name:sub(-1) == "_" or name:sub(1, 1) == "_")
end

--- The names of the arrays that methods need on their device.
---@param declared accel.State
---@return string[]
function fitted.resident_fields(declared)
  local names = {}
  for _, name in ipairs(text.sorted_keys(declared)) do
    if declared[name].resident then names[#names + 1] = name end
  end
  return names
end

--- Only a fit that has succeeded gets here, so one that fails leaves the model as it was.
---@param definition accel.EstimatorDefinition
---@param model table
---@param fields table
function fitted.replace(definition, model, fields)
  for name in pairs(model) do
    if fitted.is_field(name) and not definition.parameters[name] then model[name] = nil end
  end
  for name, value in pairs(fields) do
    model[name] = value
  end
  model._kinds = {}
  for _, name in ipairs(definition.resident) do
    model._kinds[name] = state.kind_of(fields[name])
  end
end

--- Before each call. A user may have replaced a fitted array, which is fine if the new one is of
--- the same kind.
---@param definition accel.EstimatorDefinition
---@param model table
function fitted.check_kinds(definition, model)
  if not model.n_features_in_ then failure.raise "the model is not fitted; call fit first" end
  for _, name in ipairs(definition.resident) do
    local kind = state.kind_of(model[name])
    if kind ~= model._kinds[name] then
      failure.raise("%s must stay %s, got %s", name, model._kinds[name], kind)
    end
  end
end

--- Before saving and after loading: every field and element, and then how they fit together.
---@param definition accel.EstimatorDefinition
---@param fields table
---@return table
function fitted.check(definition, fields)
  local dtype = options.check("_dtype", is.real_dtype, fields._dtype)
  local checked = state.check(definition.state, fields, dtype)
  local names, width = checked.feature_names_in_, checked.n_features_in_
  if names and #names ~= width then
    failure.raise("feature_names_in_ has %s for %d columns", text.count(#names, "name"), width)
  end
  if definition.check_state then definition.check_state(checked) end
  return checked
end

return fitted
