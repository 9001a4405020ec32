--- HIVE-COTE 2 (Middlehurst and others, 2021): four classifiers that see series in different ways, each
--- weighted by a power of the accuracy that it estimates for itself.
local array = require "accel.array"
local arsenal = require "accel.series.rocket.arsenal"
local cloning = require "accel.learn.composition.cloning"
local estimator = require "accel.learn.estimator"
local failure = require "accel.util.failure"
local fitted = require "accel.learn.fitted"
local generator = require "accel.random.generator"
local intervals = require "accel.series.intervals"
local is = require "accel.util.constraints"
local members = require "accel.learn.composition.members"
local native = require "accel.native"
local nesting = require "accel.series.rocket.nesting"
local none = require "accel.util.none"
local options = require "accel.util.options"
local predictors = require "accel.learn.predictors"
local progress = require "accel.progress"
local reduce = require "accel.array.reduce"
local series_estimator = require "accel.series.estimator"
local shapelets = require "accel.series.shapelets"
local symbolic = require "accel.series.symbolic"
local workspace = require "accel.learn.workspace"

local ACCURACY_POWER <const> = 4

--- `usual` holds the parameters of a member that is given none.
---@class accel.HiveComponent
---@field name string
---@field class string
---@field new fun(parameters: table): table
---@field usual table?

---@type accel.HiveComponent[]
local COMPONENTS <const> = {
  { name = "STC", class = "ShapeletTransformClassifier", new = shapelets.ShapeletTransformClassifier },
  {
    name = "DrCIF",
    class = "DrCIFClassifier",
    new = intervals.DrCIFClassifier,
    usual = { n_estimators = 500 },
  },
  { name = "Arsenal", class = "Arsenal", new = arsenal },
  { name = "TDE", class = "TemporalDictionaryEnsemble", new = symbolic.TemporalDictionaryEnsemble },
}

---@param component accel.HiveComponent
---@return string
local function parameter_of(component) return component.name:lower() .. "_params" end

--- A table of a member's parameters, so that a mistake is found before any member is fitted.
---@param class string
---@return accel.Constraint
local function parameters_for(class)
  local schema = options.merge(estimator.definitions[class].parameters)
  schema.device = nil -- the members share one
  local function read(value)
    if not is.plain_table(value) then return nil end
    local ok, found = failure.try(options.given, schema, value)
    if ok then return found end
    return nil, "one with a mistake: " .. found.message
  end
  return {
    expected = ("a table of %s's parameters"):format(class),
    accept = function(value) return (read(value)) end,
    flaw = function(value) return (select(2, read(value))) end,
  }
end

---@param component accel.HiveComponent
---@param parameters table
---@param shared table? what the ensemble sets, unless the member's own table does
---@return table
local function new_member(component, parameters, shared)
  local own = parameters[parameter_of(component)]
  return component.new(options.merge(shared or {}, own ~= none and cloning.clone(own) or component.usual))
end

--- An equal share of the time that is left, with one more held back for the members' last steps.
---@param limit number in minutes, or 0 for none
---@param started number
---@param members_left integer
---@return number?
local function minutes_for_member(limit, started, members_left)
  if limit == 0 then return nil end
  local left = limit - (native.now() - started) / 60
  return math.max(left / (members_left + 1), 1e-9) -- 0 would lift the limit
end

---@param parameters table
---@param X accel.Collection
---@param context accel.FitContext
---@return table
local function fit(parameters, X, context)
  predictors.need_two_classes(context)
  local on <close> = workspace.new(X.device, "f32")
  local y, started = nesting.target(on, context), native.now()
  local fields = { fitted_estimators_ = {}, weights_ = {} }
  for i, component in ipairs(COMPONENTS) do
    progress.delegate(i, #COMPONENTS)
    local minutes = minutes_for_member(parameters.time_limit_in_minutes, started, #COMPONENTS - i + 1)
    local member =
      new_member(component, parameters, { random_state = context.rng.seed, time_limit_in_minutes = minutes })
    local shares <close> =
      members.within("member", component.name, nesting.fit_estimate, member, X, context, y)
    local right = reduce.whole("count_nonzero", on:eq(on:along("argmax", shares, 2), context.y))
    fields.fitted_estimators_[i], fields.weights_[i] = member, (right / #X) ^ ACCURACY_POWER
  end
  return fields
end

---@param fields table
local function check_state(fields)
  if #fields.fitted_estimators_ ~= #COMPONENTS or #fields.weights_ ~= #COMPONENTS then
    failure.raise("fitted_estimators_ and weights_ must be %d long", #COMPONENTS)
  end
  for i, member in ipairs(fields.fitted_estimators_) do
    if members.definition(member).name ~= COMPONENTS[i].class then
      failure.raise("fitted_estimators_[%d] must be a %s", i, COMPONENTS[i].class)
    end
    if #member.classes_ ~= #fields.classes_ then failure.raise "fitted_estimators_ must share classes_" end
  end
end

local STATE <const> = {
  fitted_estimators_ = { is.list_of(estimator.fitted_model) },
  weights_ = { is.list_of(is.share) },
}

--- The weighted mean of the members' probabilities. If none was ever right, all count alike.
---@param model table
---@param X accel.Collection
---@param keep (fun(own: accel.Array))? gets each member's
---@return accel.Array
local function probabilities(model, X, keep)
  options.check("fitted_estimators_", STATE.fitted_estimators_[1], model.fitted_estimators_)
  options.check("weights_", STATE.weights_[1], model.weights_)
  check_state(model)
  local has_weights = math.max(table.unpack(model.weights_)) > 0
  local _ <close> = progress.begin "HIVECOTEV2:predict"
  local on <close> = workspace.new(X.device, model._dtype)
  local votes = on:full({ #X, #model.classes_ }, 0)
  for i, member in ipairs(model.fitted_estimators_) do
    progress.delegate(i, #COMPONENTS)
    local own <close> =
      members.within("member", COMPONENTS[i].name, nesting.call, member, "predict_proba", X)
    votes = on:add(votes, on:multiply(on:ready(own), has_weights and model.weights_[i] or 1))
    if keep then keep(own) end
  end
  return predictors.shares(on, votes)
end

---@param values any[]
---@return table<string, any>
local function by_name(values)
  local named = {}
  for i, component in ipairs(COMPONENTS) do
    named[component.name] = values[i]
  end
  return named
end

---@type accel.EstimatorMethod
local with_components = {
  run = function(model, X)
    local parts = {}
    local whole = probabilities(model, X, function(own) table.insert(parts, array.copy(own)) end)
    return whole, table.unpack(parts)
  end,
  arrange = function(whole, ...) return whole, by_name { ... } end,
}

local parameters = {
  time_limit_in_minutes = { is.number { at_least = 0 }, default = 0 },
  random_state = { generator.random_state, default = none },
}
local attributes, names = {}, {}
for i, component in ipairs(COMPONENTS) do
  parameters[parameter_of(component)] =
    { is.any_of(parameters_for(component.class), is.none), default = none }
  attributes[component.name:lower() .. "_weight_"] = function(model)
    return model.weights_ and model.weights_[i]
  end
  names[i] = component.name
end

---@param model table
---@return string[]?
function attributes.component_names_(model) return model.weights_ and { table.unpack(names) } end

return {
  HIVECOTEV2 = series_estimator.define {
    name = "HIVECOTEV2",
    classifier = true,
    parameters = parameters,
    fit = {
      work = function(given, cases, points)
        local work = 0
        for _, component in ipairs(COMPONENTS) do
          work = work + members.fit_work(new_member(component, given), cases, points)
        end
        return work
      end,
      run = fit,
    },
    state = STATE,
    check_state = check_state,
    attributes = attributes,
    work_per_row = function(model)
      local work = 0
      for _, member in ipairs(model.fitted_estimators_) do
        work = work + members.work_per_row(member)
      end
      return work
    end,
    methods = options.merge(predictors.classifier_methods(predictors.likeliest(probabilities)), {
      predict_proba = { run = function(model, X) return probabilities(model, X) end },
      predict_proba_with_components = with_components,
    }),
    extend = function(methods)
      function methods.get_component_weights(model)
        fitted.check_kinds(estimator.definitions.HIVECOTEV2, model)
        return by_name(model.weights_)
      end
    end,
  },
}
