--- Makes a public estimator class from a definition that holds only the algorithm.
local calls = require "accel.learn.calls"
local failure = require "accel.util.failure"
local fitted = require "accel.learn.fitted"
local input = require "accel.learn.input"
local is = require "accel.util.constraints"
local none = require "accel.util.none"
local one_row = require "accel.learn.one_row"
local options = require "accel.util.options"
local saving = require "accel.learn.saving"
local text = require "accel.util.text"
local view = require "accel.array.view"

local estimator = {}

--- `run` gets X checked, contiguous and on the chosen device. It returns the fitted attributes,
--- named with a trailing underscore (or a leading one if private), and perhaps a warning.
---@class accel.EstimatorFit
---@field options accel.Schema?
---@field work fun(parameters: table, rows: number, columns: integer): number
---@field run fun(parameters: table, X: accel.Array, context: accel.FitContext): table, string?

---@class accel.FitContext
---@field y accel.Array a vector or a column for each target; for a classifier, places in `classes`
---@field classes accel.Classes for a classifier
---@field earlier table the model as it was, for a warm start
---@field weights accel.Array?
---@field rng accel.Generator if the estimator has a `random_state`

--- `run` also gets the call's options, with `weights`. `arrange` regroups the delivered results.
---@class accel.EstimatorMethod
---@field options accel.Schema?
---@field takes_target boolean? called as method(X, y, options)
---@field width (fun(model: table): integer)? of X, if that is not in the space of the fit
---@field gives_classes boolean? `run` gives places in `classes_`, which become the labels
---@field optional_input boolean? X may be left out, and is then nil
---@field run fun(model: table, X: any, context: table): ...
---@field arrange (fun(...): ...)?

---@class accel.EstimatorDefinition
---@field name string
---@field parameters accel.Schema
---@field fit accel.EstimatorFit
---@field state accel.State every field that a fit sets
---@field check_state fun(fit: table)? raises if fields that are each right do not go together
---@field upgrades (fun(fields: table))[]? one for each change to what is saved, the oldest first
---@field family string? the module that offers it, if not "learn"
---@field resident string[]? set by `define`
---@field work_per_row fun(model: table): number
---@field methods table<string, accel.EstimatorMethod>
---@field supervised boolean? `fit`, and the methods that take a target, need y
---@field classifier boolean? y holds class labels, which become `classes_`
---@field takes_nan boolean? NaN in X is a missing value
---@field labels string? the attribute that fit_predict returns

--- For the options of a `fit` or a method that takes weights.
estimator.sample_weight = { is.any_of(is.array_like, is.number { above = 0 }, is.none) }

--- For a parameter or a fitted field that holds another model.
estimator.model = is.such_that("an estimator", function(value)
  local metatable = getmetatable(value)
  return type(metatable) == "table" and rawget(metatable, "definition") ~= nil
end)

--- The same, where methods will call that model.
estimator.fitted_model = is.such_that(
  "a fitted estimator",
  function(value) return estimator.model.accept(value) ~= nil and value.n_features_in_ ~= nil end
)

--- Every definition by name, for the suite that all estimators must pass.
---@type table<string, accel.EstimatorDefinition>
estimator.definitions = {}

--- An unsupervised estimator ignores y; but options put in its place would be lost without a word.
---@param y any
local function check_ignored_target(y)
  if input.is_record(y) then failure.raise "the options come third, as in (X, nil, options)" end
end

---@param definition accel.EstimatorDefinition
---@return table<string, function>
local function common_methods(definition)
  local methods = {}

  function methods.fit(model, X, y, given)
    if not definition.supervised then check_ignored_target(y) end
    calls.fit(definition, model, X, given, y)
    return model
  end

  function methods.get_params(model) return calls.parameters(definition, model) end

  function methods.set_params(model, given)
    for name, value in pairs(options.given(definition.parameters, given)) do
      model[name] = value
    end
    return model
  end

  return methods
end

---@param definition accel.EstimatorDefinition
---@param methods table<string, function>
local function add_own_methods(definition, methods)
  for name, method in pairs(definition.methods) do
    methods[name] = function(model, X, second, third)
      if
        method.optional_input
        and input.is_record(X)
        and method.options[next(X)]
        and not model.feature_names_in_
      then
        failure.raise("the options come second, as in %s(nil, options)", name)
      end
      if not method.takes_target then return calls.method(definition, name, model, X, second) end
      if not definition.supervised then check_ignored_target(second) end
      return calls.method(definition, name, model, X, third, second)
    end
  end
end

---@param definition accel.EstimatorDefinition
---@param methods table<string, function>
local function add_derived_methods(definition, methods)
  if definition.labels then
    function methods.fit_predict(...) return view.alias(methods.fit(...)[definition.labels]) end
  end
  if methods.transform then
    function methods.fit_transform(model, X, y, given)
      return methods.transform(
        methods.fit(model, X, y, given),
        X,
        { device = given and given.device }
      )
    end
  end
end

--- As in `KMeans{n_clusters = 3}`, with only what differs from the defaults.
---@param definition accel.EstimatorDefinition
---@param model table
---@return string
local function describe(definition, model)
  local shown = {}
  for _, name in ipairs(text.sorted_keys(definition.parameters)) do
    if model[name] ~= definition.parameters[name].default then
      shown[#shown + 1] = name .. " = " .. text.show(model[name])
    end
  end
  return definition.name .. "{" .. table.concat(shown, ", ") .. "}"
end

--- Every estimator also takes `device`, which is the default for its calls.
---@param definition accel.EstimatorDefinition
---@return fun(parameters: table?): table
function estimator.define(definition)
  definition.parameters.device = { is.any_of(is.device, is.none), default = none }
  local device_option = { device = { is.device } }
  definition.fit.options = options.merge(device_option, definition.fit.options)
  for _, method in pairs(definition.methods) do
    method.options = options.merge(device_option, method.options)
  end
  for name, field in pairs(fitted.common_state) do
    definition.state[name] = field
  end
  if definition.classifier then
    definition.supervised, definition.state.classes_ = true, { fitted.classes, sizes = "classes" }
  end
  definition.resident = fitted.resident_fields(definition.state)
  estimator.definitions[definition.name] = definition
  local methods = common_methods(definition)
  add_own_methods(definition, methods)
  add_derived_methods(definition, methods)
  local metatable = {
    __name = definition.name,
    __index = {},
    __tostring = function(model) return describe(definition, model) end,
    definition = definition,
  }
  saving.define(definition, metatable)
  one_row.publish(definition, methods, metatable)
  failure.publish_methods(
    definition.name,
    methods,
    metatable.__index,
    function(value) return getmetatable(value) == metatable end
  )
  return failure.public(
    definition.name,
    function(given) return setmetatable(options.read(definition.parameters, given), metatable) end
  )
end

return estimator
