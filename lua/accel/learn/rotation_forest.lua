--- Rotation forest (Rodriguez, Kuncheva and Alonso, 2006): each tree sees the columns turned, in small
--- random groups, onto the principal axes of a random sample.
local array = require "accel.array"
local entropy_trees = require "accel.learn.entropy_trees"
local estimator = require "accel.learn.estimator"
local failure = require "accel.util.failure"
local forest_trees = require "accel.learn.forest.trees"
local generator = require "accel.random.generator"
local is = require "accel.util.constraints"
local native = require "accel.native"
local none = require "accel.util.none"
local options = require "accel.util.options"
local predictors = require "accel.learn.predictors"
local progress = require "accel.progress"
local view = require "accel.array.view"
local workspace = require "accel.learn.workspace"

local ops = native.ops

local LARGEST_GROUP <const>, MOST_TREES <const>, VALUES_IN_BLOCK <const> = 64, 1 << 20, 1 << 22

--- Features are about 1 in size, so a smaller gap between two values may be rounding.
local LEAST_GAP <const> = { f32 = 1e-6, f64 = 1e-7 }

--- The columns that vary, and what brings each to the range from 0 to 1. If none does, the first.
---@param on accel.Workspace
---@param X accel.Array
---@return table<string, accel.Array>
local function find_ranges(on, X)
  local lows = on:along("min", X, 1)
  local spans = on:subtract(on:along("max", X, 1), lows)
  local varying = on:take(on:count_up(#spans), on:gt(spans, 0))
  if #varying == 0 then varying = on:count_up(1) end
  return { _varying = varying, _lows = on:take(lows, varying), _spans = on:divisors(on:take(spans, varying)) }
end

--- A row for each column that varies.
---@param on accel.Workspace
---@param ranges table
---@param X accel.Array
---@return accel.Array
local function attributes_of(on, ranges, X)
  local shifted = on:subtract(on:take(X, ranges._varying, 2), ranges._lows)
  return on:ready(on:t(on:divide(shifted, ranges._spans)))
end

--- Where each tree's groups end. There are enough even if all are of the least size.
---@param on accel.Workspace
---@param parameters table
---@param rng accel.Generator
---@param trees integer
---@param attributes integer
---@return accel.Array
local function draw_group_ends(on, parameters, rng, trees, attributes)
  local least = parameters.min_group
  local sizes = on:keep(native.empty({ trees, (attributes + least - 1) // least }, "i64", on.device))
  return on:cumsum(generator.fill(rng, ops.random_integers, sizes, least, parameters.max_group))
end

---@param parameters table
---@return integer
local function most_trees(parameters)
  return parameters.time_limit_in_minutes > 0 and parameters.contract_max_n_estimators
    or parameters.n_estimators
end

---@param parameters table
---@param X accel.Array
---@param context accel.FitContext
---@return table
local function fit(parameters, X, context)
  local least, most = parameters.min_group, parameters.max_group
  if least > most then failure.raise("min_group is %d, which is above max_group, %d", least, most) end
  local on <close> = workspace.new(X.device, X.dtype)
  local started, seconds, wanted = native.now(), 60 * parameters.time_limit_in_minutes, most_trees(parameters)
  local fields = find_ranges(on, X)
  local attributes = attributes_of(on, fields, X)
  local by_class = on:take(attributes, select(2, on:sort(context.y)), 2)
  local class_ends = on:cumsum(on:ready(on:totals(context.y, #context.classes), "i64"))
  local width = least == most and (#attributes + most - 1) // most * most or #attributes + most - 1
  local grove <close> = entropy_trees.grove(context, LEAST_GAP[X.dtype])
  -- A growing tree also holds two sets of probabilities for each row.
  local room = entropy_trees.batch_size(width + 2 * #context.classes, math.max(#X, most))
  local all_sources, all_weights, done = {}, {}, 0.0
  while done < 1 do
    local batch <close> = on:nested()
    -- Against the clock, batches start small, so that the last cannot run far past the limit.
    local count = math.min(room, wanted - grove.trees, seconds > 0 and 2 + grove.trees // 4 or room)
    local keys = grove:next_keys(batch, count)
    local ends = draw_group_ends(batch, parameters, context.rng, count, #attributes)
    local found, axes =
      ops.rotation_find(by_class, class_ends, keys, ends, width, most, parameters.remove_proportion)
    local lines = { count * width, most }
    local sources, weights = batch:reshape(batch:keep(found), lines), batch:reshape(batch:keep(axes), lines)
    local features <close> = ops.rotation_apply(attributes, sources, weights)
    local used <close> = grove:grow(batch:reshape(features, { count, width, #X }))
    table.insert(all_sources, on:take(sources, used))
    table.insert(all_weights, on:take(weights, used))
    done = math.max(grove.trees / wanted, seconds > 0 and (native.now() - started) / seconds or 0)
    progress.report(done)
  end
  fields._sources, fields._weights = on:join(all_sources), on:join(all_weights)
  for name, value in pairs(fields) do
    fields[name] = view.alias(value)
  end
  return options.merge(fields, grove:fields(), { n_estimators_ = grove.trees })
end

--- A block of rows at a time, since each has a value for every feature that any tree reads.
---@param model table
---@param X accel.Array
---@return accel.Array
local function probabilities(model, X)
  local shares <close> = native.empty({ #X, model._leaves.shape[2] }, X.dtype, X.device)
  local size = math.max(VALUES_IN_BLOCK // #model._sources, 32)
  for first = 1, #X, size do
    local on <close> = workspace.new(X.device, X.dtype)
    local range = { first, math.min(first + size - 1, #X) }
    local attributes = attributes_of(on, model, on:slice(X, range))
    local features <close> = ops.rotation_apply(attributes, model._sources, model._weights)
    array.assign(on:slice(shares, range), on:keep(entropy_trees.average(model, on:ready(on:t(features)))))
  end
  return view.alias(shares)
end

---@param fields table
local function check_state(fields)
  entropy_trees.check(fields, #fields._sources)
  if fields.n_estimators_ ~= #fields._ends then failure.raise "_ends must be n_estimators_ long" end
end

return estimator.define {
  name = "RotationForestClassifier",
  classifier = true,
  estimates = true,
  parameters = {
    n_estimators = { is.integer(1, MOST_TREES), default = 200 },
    min_group = { is.integer(1, LARGEST_GROUP), default = 3 },
    max_group = { is.integer(1, LARGEST_GROUP), default = 3 },
    remove_proportion = { is.share, default = 0.5 },
    time_limit_in_minutes = { is.number { at_least = 0 }, default = 0 },
    contract_max_n_estimators = { is.integer(1, MOST_TREES), default = 500 },
    random_state = { generator.random_state, default = none },
  },
  fit = {
    work = function(parameters, rows, columns)
      return 50 * most_trees(parameters) * rows * columns * math.log(rows + 1, 2)
    end,
    run = fit,
  },
  state = entropy_trees.state {
    _varying = { "attributes", dtype = "i64", range = { 1, "n_features_in_" }, resident = true },
    _lows = { "attributes", resident = true },
    _spans = { "attributes", resident = true },
    _sources = { "features", "most", dtype = "i32", range = { 0, "attributes" }, resident = true },
    _weights = { "features", "most", resident = true },
    n_estimators_ = { is.integer(1) },
  },
  check_state = check_state,
  work_per_row = function(model) return 4 * model._sources.size + forest_trees.work_per_row(model) end,
  methods = options.merge(
    predictors.classifier_methods(predictors.likeliest(probabilities)),
    { predict_proba = { run = probabilities } }
  ),
}
