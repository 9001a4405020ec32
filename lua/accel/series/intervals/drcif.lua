--- DrCIF, the diverse representation canonical interval forest of Middlehurst and others (2021): each
--- tree learns from some features of random intervals of a series, its differences and its periodogram.
local array = require "accel.array"
local batches = require "accel.series.rocket.batches"
local entropy_trees = require "accel.learn.entropy_trees"
local failure = require "accel.util.failure"
local generator = require "accel.random.generator"
local grid = require "accel.series.intervals.grid"
local is = require "accel.util.constraints"
local names = require "accel.series.intervals.names"
local native = require "accel.native"
local none = require "accel.util.none"
local options = require "accel.util.options"
local predictors = require "accel.learn.predictors"
local progress = require "accel.progress"
local representations = require "accel.series.intervals.representations"
local sampling = require "accel.series.intervals.sampling"
local series_estimator = require "accel.series.estimator"
local view = require "accel.array.view"
local workspace = require "accel.learn.workspace"

local ops = native.ops

--- Features that differ by no more are never parted, as in the scikit-learn trees that aeon grows.
local LEAST_GAP <const> = 1e-7

--- About how much arithmetic a feature of an interval does for each point of the whole series.
local WORK_PER_POINT <const> = 20

---@param parameters table
---@return integer trees, number seconds
local function limits_of(parameters)
  local minutes = parameters.time_limit_in_minutes
  if minutes == none or minutes == 0 then return parameters.n_estimators, math.huge end
  return parameters.contract_max_n_estimators, 60.0 * minutes
end

---@class accel.IntervalForest
---@field on accel.Workspace
---@field grove accel.Grove
---@field plan accel.SamplingPlan
---@field values accel.Array the representations
---@field rng accel.Generator
---@field thresholds integer?
---@field kept table<string, accel.Array[]> the fields that describe the features read, batch by batch

---@param forest accel.IntervalForest
---@param count integer of trees
local function grow(forest, count)
  local plan, cases, kept = forest.plan, #forest.values, forest.kept
  local on <close> = forest.on:nested()
  local drawn_spans, drawn_features, intervals = {}, {}, count * plan.intervals
  for _ = 1, count do
    sampling.draw_tree(plan, forest.rng, drawn_spans, drawn_features)
  end
  local spans = on:reshape(on:ready(drawn_spans, "i32"), { intervals, 3 })
  local chosen = on:reshape(on:ready(drawn_features, "i32"), { intervals, plan.width })
  local features = on:keep(ops.interval_features(forest.values, spans, chosen, plan.longest))
  features = on:reshape(features, { chosen.size, cases })
  local lines = forest.thresholds and grid.over(on, features, forest.thresholds, LEAST_GAP)
  if lines then grid.snap(on, features, lines) end
  local used = on:keep(forest.grove:grow(on:reshape(features, { count, chosen.size // count, cases })))
  table.insert(kept._spans, forest.on:take(spans, on:floor_divide(on:add(used, plan.width - 1), plan.width)))
  table.insert(kept._features, forest.on:take(on:reshape(chosen, { chosen.size }), used))
  if lines then table.insert(kept._grid, forest.on:take(lines, used)) end
end

--- Under a time limit, batches start small and then fill what time is left.
---@param grown integer
---@param spent number the share of the time
---@return number
local function trees_in_time(grown, spent)
  if grown == 0 then return 1 end
  return math.max(math.min(4 * grown, grown * (1 - spent) / spent) // 1, 1)
end

---@param parameters table
---@param X accel.Collection
---@param context accel.FitContext
---@return table
local function fit(parameters, X, context)
  predictors.need_two_classes(context)
  local started, most, seconds = native.now(), limits_of(parameters)
  local on <close> = workspace.new(X.device, "f32")
  local grove <close> = entropy_trees.grove(context, LEAST_GAP)
  local plan = sampling.plan(parameters, X.channels, X.longest)
  local forest = {
    on = on,
    grove = grove,
    plan = plan,
    values = on:keep(representations.of(X)),
    rng = context.rng,
    thresholds = parameters.thresholds ~= none and parameters.thresholds or nil,
    kept = { _spans = {}, _features = {}, _grid = {} },
  }
  local batch, grown, spent = entropy_trees.batch_size(plan.intervals * plan.width, #X), 0, 0.0
  repeat
    local in_time = seconds < math.huge and trees_in_time(grown, spent) or batch
    local count = math.floor(math.min(batch, most - grown, in_time))
    grow(forest, count)
    grown, spent = grown + count, (native.now() - started) / seconds
    progress.report(math.max(grown / most, spent))
  until grown == most or spent >= 1
  ---@type table<string, any>
  local fields = { _longest = plan.longest, n_estimators_ = grown, total_intervals_ = plan.intervals }
  for name, parts in pairs(forest.kept) do
    fields[name] = parts[1] and view.alias(on:join(parts))
  end
  return options.merge(grove:fields(), fields)
end

---@class accel.UsedInterval
---@field representation string
---@field channel integer
---@field first integer
---@field last integer
---@field feature string

--- What the trees' splits read. Raises if one of them is outside the series.
---@param fields table
---@return accel.UsedInterval[]
local function used_intervals(fields)
  local forms, features = representations.layout(fields.n_timepoints_), array.totable(fields._features)
  local used = {}
  for i, span in ipairs(array.totable(fields._spans)) do
    local channel, start, length = table.unpack(span)
    local form = start > forms[3].offset and forms[3] or start > forms[2].offset and forms[2] or forms[1]
    local first, last = start - form.offset, start - form.offset + length - 1
    if channel > fields.n_channels_ or length > fields._longest or last > form.length then
      failure.raise("_spans has an interval outside the series, at row %d", i)
    end
    local feature = names.full[features[i]]
    used[i] = { representation = form.name, channel = channel, first = first, last = last, feature = feature }
  end
  return used
end

---@param fields table
local function check_state(fields)
  if #fields._ends ~= fields.n_estimators_ then failure.raise "_ends must be n_estimators_ long" end
  used_intervals(fields)
  entropy_trees.check(fields, #fields._features)
end

---@param model table
---@param X accel.Collection
---@return accel.Array
local function probabilities(model, X)
  local _ <close> = progress.begin "DrCIFClassifier:predict"
  local used = #model._features
  return batches.join(X, 2 * used + 4 * X.shape[2], function(batch)
    local on <close> = workspace.new(X.device, "f32")
    local values, chosen = on:keep(representations.of(batch)), on:column(model._features)
    local features = on:keep(ops.interval_features(values, model._spans, chosen, model._longest))
    features = on:reshape(features, { used, #batch })
    if model._grid then grid.snap(on, features, model._grid) end
    return entropy_trees.average(model, on:t(features))
  end)
end

return series_estimator.define {
  name = "DrCIFClassifier",
  dtype = "f32",
  keeps_f64_input = true,
  min_length = 3,
  classifier = true,
  estimates = true,
  parameters = options.merge(sampling.parameters, {
    n_estimators = { is.integer(1), default = 200 },
    thresholds = { is.any_of(is.integer(2, 1 << 20), is.none), default = 20 },
    time_limit_in_minutes = { is.any_of(is.number { at_least = 0 }, is.none), default = none },
    contract_max_n_estimators = { is.integer(1), default = 500 },
    random_state = { generator.random_state, default = none },
  }),
  fit = {
    work = function(parameters, cases, points)
      local plan = sampling.plan(parameters, 1, math.max(math.floor(points), 3))
      return 1.0 * limits_of(parameters) * plan.intervals * plan.width * WORK_PER_POINT * cases * points
    end,
    run = fit,
  },
  state = entropy_trees.state {
    _spans = { "used", 3, dtype = "i32", range = { 1, 0x7fffffff }, resident = true },
    _features = { "used", dtype = "i32", range = { 1, #names.full }, resident = true },
    _grid = { "used", 2, optional = true, resident = true },
    _longest = { is.integer(1) },
    n_estimators_ = { is.integer(1) },
    total_intervals_ = { is.integer(3) },
  },
  check_state = check_state,
  attributes = { intervals_ = function(model) return model._spans and used_intervals(model) end },
  work_per_row = function(model) return 1.0 * #model._features * WORK_PER_POINT * model.n_timepoints_ end,
  methods = options.merge(
    predictors.classifier_methods(predictors.likeliest(probabilities)),
    { predict_proba = { run = probabilities } }
  ),
}
