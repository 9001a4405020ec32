--- The ROC and precision-recall curves of two classes.
local arguments = require "accel.learn.metrics.arguments"
local failure = require "accel.util.failure"
local is = require "accel.util.constraints"
local thresholds = require "accel.learn.metrics.thresholds"

local after, steps = thresholds.after, thresholds.steps

--- With `pos_label`, all other classes are negative, however many there are.
---@param on accel.Workspace
---@param pos_label any
---@param y_true accel.Labels
---@param y_score accel.Array
---@return accel.Sweep
local function sweep_of(on, pos_label, y_true, y_score)
  if y_score.shape[2] > 1 then
    failure.raise("y_score has %d columns; pass that of the positive class", y_score.shape[2])
  end
  local classes, codes = on:encode({ y_true }, arguments.NOT_CLASSES)
  if pos_label == nil and not arguments.imply_positive(classes) then
    failure.raise "y_true is not of 0 and 1 or of -1 and 1; name the positive class by pos_label"
  end
  local positive = arguments.positive_code(classes, pos_label == nil and 1 or pos_label)
  return thresholds.sweep(on, on:eq(codes, positive), on:slice(y_score, {}, 1))
end

--- The two ends of a sweep, and the points between that `matter`.
---@param on accel.Workspace
---@param sweep accel.Sweep
---@param matter accel.Array
---@return accel.Sweep
local function thinned(on, sweep, matter)
  local always = on:full({ 1 }, true, "bool")
  local kept = on:join { always, matter, always }
  return {
    scores = on:take(sweep.scores, kept),
    positives = on:take(sweep.positives, kept),
    negatives = on:take(sweep.negatives, kept),
  }
end

---@param on accel.Workspace
---@param passed accel.Array
---@param side string
---@return accel.Array
local function rates(on, passed, side)
  local total = on:slice(passed, -1)
  if total == 0 then on:warn("y_true has no %s sample, so that rate is NaN", side) end
  return on:divide(after(on, 0, passed), total)
end

---@param on accel.Workspace
---@param sweep accel.Sweep
---@param drops boolean
---@return accel.Array fpr, accel.Array tpr, accel.Array thresholds
local function roc(on, sweep, drops)
  if drops and #sweep.scores > 2 then
    local function bends(passed) return on:ne(steps(on, steps(on, passed)), 0) end
    sweep = thinned(on, sweep, on:bitwise_or(bends(sweep.positives), bends(sweep.negatives)))
  end
  return rates(on, sweep.negatives, "negative"),
    rates(on, sweep.positives, "positive"),
    after(on, math.huge, sweep.scores)
end

---@param on accel.Workspace
---@param sweep accel.Sweep
---@param drops boolean
---@return accel.Array precision, accel.Array recall, accel.Array thresholds
local function precision_recall(on, sweep, drops)
  if drops and #sweep.scores > 2 then
    local rises = on:ne(steps(on, sweep.positives), 0)
    sweep = thinned(on, sweep, on:bitwise_or(on:slice(rises, { 2 }), on:slice(rises, { 1, -2 })))
  end
  local total, backwards = on:slice(sweep.positives, -1), { -1, 1, -1 }
  if total == 0 then on:warn "y_true has no positive sample, so recall is taken as 1" end
  local recall = total > 0 and on:divide(sweep.positives, total) or on:full(sweep.scores.shape, 1)
  return on:slice(after(on, 1, thresholds.precision(on, sweep)), backwards),
    on:slice(after(on, 0, recall), backwards),
    on:slice(sweep.scores, backwards)
end

---@param trace fun(on: accel.Workspace, sweep: accel.Sweep, drops: boolean): ...
---@param drops_by_default boolean
---@return accel.Metric
local function curve(trace, drops_by_default)
  return {
    { "y_true", arguments.labels },
    { "y_score", arguments.numbers },
    options = {
      pos_label = { arguments.label },
      sample_weight = arguments.sample_weight,
      drop_intermediate = { is.boolean, default = drops_by_default },
    },
    run = function(on, wanted, y_true, y_score)
      return trace(on, sweep_of(on, wanted.pos_label, y_true, y_score), wanted.drop_intermediate)
    end,
  }
end

return { roc_curve = curve(roc, true), precision_recall_curve = curve(precision_recall, false) }
