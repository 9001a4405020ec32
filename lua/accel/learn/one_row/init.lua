--- `predict_one` and `predict_proba_one`: a list or a named record in, and plain Lua values out. A
--- model is copied into a scorer at its first such call, and again whenever it has changed. Rows
--- that the scorer declines take the batch path, which is also what words every error.
local array = require "accel.array"
local failure = require "accel.util.failure"
local fitted = require "accel.learn.fitted"
local input = require "accel.learn.input"
local log = require "accel.install.log"
local native = require "accel.native"
local placement = require "accel.install.placement"

local next, logged, observers = next, log.enabled, placement.observers

local one_row = {}

---@return table
local function weak_table() return setmetatable({}, { __mode = "k" }) end

--- By method, and then by model.
---@type table<string, table<table, accel.RowScorer>>
local scorers = {
  predict = weak_table(),
  predict_proba = weak_table(),
  decision_function = weak_table(),
  transform = weak_table(),
}

--- The scorers that decline every row, and only watch for a change.
---@type table<accel.RowScorer, boolean>
local declines_all = weak_table()

---@param model table
---@param name string
---@return accel.RowScorer
local function renew(model, name)
  local score, is_useless = require "accel.learn.one_row.compile"(model, name)
  scorers[name][model], declines_all[score] = score, is_useless
  return score
end

---@param model table
---@param name string
---@param row any
---@return any answer nil if the row is declined
local function attempt(model, name, row)
  local answer, is_stale = (scorers[name][model] or renew(model, name))(row)
  if is_stale then answer = renew(model, name)(row) end
  return answer
end

--- A fast form of one method of an estimator or a pipeline, or nil if it has none at present. The
--- function follows later changes to the model. It gives nil for a row that it declines, as it does
--- every bad one, and the caller then takes the batch path. An answer may be `false`, as a label.
---@param model table
---@param name string "predict", "predict_proba", "decision_function" or "transform"
---@return (fun(row: any): any)?
function one_row.fast(model, name)
  if not scorers[name] then return nil end
  attempt(model, name, nil)
  if declines_all[scorers[name][model]] then return nil end
  return function(row) return attempt(model, name, row) end
end

---@param definition accel.EstimatorDefinition
---@param method function
---@return fun(model: table, row: any): any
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

--- Tells the log and the profilers of a call that is already done.
---@param name string
---@param model table
---@param started number
local function announce(name, model, started)
  local shape, dtype = { 1, model.n_features_in_ }, model._dtype or "f64"
  local call = { name = name, shape = shape, dtype = dtype, work = 0, device = "cpu", home = "cpu" }
  call.started = started
  placement.run(call, function() end)
end

--- Gives a class the public one-row form of a method.
---@param class string
---@param name string of the method for many rows
---@param metatable table of the class's models
---@param slow fun(model: table, row: any): any the batch path, on one row
function one_row.publish_method(class, name, metatable, slow)
  local own_name, known, public = name .. "_one", scorers[name], {}
  local function in_full(model, row)
    local started, answer = native.now(), attempt(model, name, row)
    if answer == nil then return slow(model, row) end
    if logged.info or next(observers) then announce(class .. ":" .. own_name, model, started) end
    return answer
  end
  local function is_instance(value) return getmetatable(value) == metatable end
  failure.publish_methods(class, { [own_name] = in_full }, public, is_instance)
  local guarded = public[own_name]
  metatable.__index[own_name] = function(model, row)
    local score = known[model]
    if score and not logged.info and not next(observers) then
      local answer = score(row)
      if answer ~= nil then return answer end
    end
    return guarded(model, row) -- a tail call, so that an error names the caller's line
  end
end

--- The same for each method of an estimator that has such a form.
---@param definition accel.EstimatorDefinition
---@param methods table<string, function> the internal ones
---@param metatable table of its models
function one_row.publish(definition, methods, metatable)
  for _, name in ipairs { "predict", "predict_proba" } do
    if methods[name] then
      local slow = through_batch(definition, methods[name])
      one_row.publish_method(definition.name, name, metatable, slow)
    end
  end
end

return one_row
