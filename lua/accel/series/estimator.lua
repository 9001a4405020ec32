--- Makes the public class of an estimator whose samples are series.
local array = require "accel.array"
local collection = require "accel.series.collection"
local estimator = require "accel.learn.estimator"
local failure = require "accel.util.failure"
local input = require "accel.learn.input"
local is = require "accel.util.constraints"
local one_row = require "accel.learn.one_row"
local text = require "accel.util.text"

local series_estimator = {}

--- Each `run` gets a ready accel.Collection as X, and `fit.work` gets channels times length as its
--- columns. Every fit sets `n_channels_` and `n_timepoints_`, the longest length, which `state` may
--- name as axes.
---@class accel.SeriesDefinition: accel.EstimatorDefinition
---@field unequal_lengths boolean? lengths may differ, from each other and from those of the fit
---@field min_length integer? of any series
---@field dtype accel.Dtype? the type of all its work and results, whatever the input's
---@field keeps_f64_input boolean? despite `dtype`, `run` gets f64 values, which it centres first

---@param definition accel.SeriesDefinition
---@return accel.Reader
local function reader_of(definition)
  local reader = { takes_series = true }

  function reader.read(value, wanted_names)
    local X, names = collection.read(value, "X", wanted_names)
    if not definition.unequal_lengths then X:need_equal_lengths("X", definition.name) end
    if X.shortest < (definition.min_length or 1) then
      local problem = "X has a series of length %d, but %s needs at least %d"
      failure.raise(problem, X.shortest, definition.name, definition.min_length)
    end
    X.given_dtype, X.dtype = X.dtype, definition.dtype or X.dtype
    X.has_fixed_dtype = definition.dtype ~= nil
    return X, names
  end

  function reader.ready(X, name, dtype, device, sets_scale)
    local ready = X:ready(name, dtype, device, sets_scale)
    local is_rounded = X.given_dtype == "f64" and dtype == "f32"
    if definition.keeps_f64_input and is_rounded and array.widest_real(device) == "f64" then
      ready:close()
      return X:ready(name, "f64", device)
    end
    return ready
  end

  function reader.fields(X) return { n_channels_ = X.channels, n_timepoints_ = X.longest } end

  function reader.check_width(model, X)
    if X.channels ~= model.n_channels_ then
      local count = text.count(X.channels, "channel")
      failure.raise("X has %s, but the model was fitted on %s", count, text.show(model.n_channels_))
    elseif X.longest ~= model.n_timepoints_ and not definition.unequal_lengths then
      local problem = "X has series of length %d, but the model was fitted on length %s"
      failure.raise(problem, X.longest, text.show(model.n_timepoints_))
    end
  end

  function reader.sample_shape(model) return { 1, model.n_channels_, model.n_timepoints_ } end

  return reader
end

--- The one-row methods take one series.
---@param definition accel.EstimatorDefinition
---@param methods table<string, function>
---@param metatable table
local function publish_one_series(definition, methods, metatable)
  for _, name in ipairs { "predict", "predict_proba" } do
    if methods[name] then
      one_row.publish_method(definition.name, name, metatable, function(model, row)
        if model.feature_names_in_ and input.is_record(row) then
          row = input.one_sample(row, model.n_features_in_, model.feature_names_in_)
        end
        local one <close> = collection.read_series(row, "row")
        local on_host <close> = array.to(one.values, "cpu")
        local answers = methods[name](model, on_host, { device = "cpu" })
        return (type(answers) == "table" and answers or array.totable(answers))[1]
      end)
    end
  end
end

---@param definition accel.SeriesDefinition
---@return fun(parameters: table?): table
function series_estimator.define(definition)
  local check_own_state = definition.check_state
  definition.family, definition.reader = "series", reader_of(definition)
  definition.publish_one_row = publish_one_series
  definition.state.n_channels_ = { is.integer(1) }
  definition.state.n_timepoints_ = { is.integer(definition.min_length or 1) }
  function definition.check_state(fit)
    if (fit.n_channels_ + 0.0) * fit.n_timepoints_ ~= fit.n_features_in_ then
      failure.raise "n_features_in_ must be n_channels_ times n_timepoints_"
    end
    if check_own_state then check_own_state(fit) end
  end
  return estimator.define(definition)
end

return series_estimator
