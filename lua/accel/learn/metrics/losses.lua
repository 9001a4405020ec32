--- Losses of predicted probabilities and of decision values.
local algebra = require "accel.learn.algebra"
local arguments = require "accel.learn.metrics.arguments"
local failure = require "accel.util.failure"
local is = require "accel.util.constraints"
local labels = require "accel.learn.labels"
local native = require "accel.native"
local options = require "accel.util.options"
local reduce = require "accel.array.reduce"
local text = require "accel.util.text"

---@type table<string, accel.Metric>
local metrics = {}

local y_true_labels, probabilities =
  { "y_true", arguments.labels }, { "y_proba", arguments.numbers }
local shared = { sample_weight = arguments.sample_weight, labels = arguments.label_list }

---@param y_proba accel.Array
local function check_range(y_proba)
  local _, lowest, highest = native.ops.value_range(y_proba)
  if lowest < 0 or highest > 1 then
    failure.raise(
      "y_proba must be from 0 to 1, but has %s",
      text.show(lowest < 0 and lowest or highest)
    )
  end
end

--- Each sample's column of `y_proba`. A single column is that of the second of two classes.
---@param on accel.Workspace
---@param wanted table
---@param y_true accel.Labels
---@param y_proba accel.Array
---@return accel.Array
local function true_columns(on, wanted, y_true, y_proba)
  local classes, codes = arguments.scored_classes(on, y_true, wanted.labels)
  if #classes < 2 then
    failure.raise(
      "%s has only one class; name them all with the option labels",
      wanted.labels and "labels" or "y_true"
    )
  end
  if #classes == 2 and y_proba.shape[2] == 1 then return codes end
  arguments.check_columns(y_proba, "y_proba", classes, wanted.labels)
  local excess = reduce.whole("max", on:abs(on:subtract(on:along("sum", y_proba, 2), 1)))
  if excess > 1e-8 + math.sqrt(algebra.EPSILON[wanted.result_type]) then
    on:warn "the rows of y_proba do not add up to 1"
  end
  return codes
end

--- Whether each column is the sample's own.
---@param on accel.Workspace
---@param codes accel.Array
---@param count integer
---@return accel.Array
local function one_hot(on, codes, count) return on:eq(on:column(codes), on:count_up(count)) end

metrics.log_loss = {
  y_true_labels,
  probabilities,
  options = options.merge(shared, { normalize = { is.boolean, default = true } }),
  run = function(on, wanted, y_true, y_proba)
    check_range(y_proba)
    local codes, own = true_columns(on, wanted, y_true, y_proba), on:slice(y_proba, {}, 1)
    own = y_proba.shape[2] > 1 and on:pick(y_proba, codes)
      or on:where(on:eq(codes, 2), own, on:subtract(1, own))
    local epsilon = algebra.EPSILON[wanted.result_type]
    local logs = on:log(on:minimum(on:maximum(own, epsilon), 1 - epsilon))
    return -(wanted.normalize and on:mean(logs) or reduce.whole("sum", on:weighted(logs)))
  end,
}

--- Which samples are of the class that a single column of probabilities is for.
---@param on accel.Workspace
---@param wanted table
---@param y_true accel.Labels
---@return accel.Array
local function brier_positives(on, wanted, y_true)
  local classes, codes = arguments.scored_classes(on, y_true, wanted.labels)
  if #classes > 2 then failure.raise("y_proba has 1 column, but there are %d classes", #classes) end
  local pos_label = wanted.pos_label
  if pos_label == nil and y_true.texts then
    failure.raise "y_true holds strings, so pos_label must name the positive class"
  elseif pos_label == nil then
    pos_label = arguments.imply_positive(classes) and 1 or labels.list(classes)[#classes]
  end
  return on:eq(codes, arguments.positive_code(classes, pos_label))
end

metrics.brier_score_loss = {
  y_true_labels,
  probabilities,
  options = options.merge(shared, {
    pos_label = { arguments.label },
    scale_by_half = { is.any_of(is.boolean, is.one_of { "auto" }), default = "auto" },
  }),
  run = function(on, wanted, y_true, y_proba)
    check_range(y_proba)
    local width = y_proba.shape[2]
    local outcomes = width == 1 and on:column(brier_positives(on, wanted, y_true))
      or one_hot(on, true_columns(on, wanted, y_true, y_proba), width)
    local loss = on:mean(on:along("sum", on:square(on:subtract(y_proba, outcomes)), 2))
    local is_halved = wanted.scale_by_half == true or wanted.scale_by_half == "auto" and width < 3
    return loss * (width == 1 and 2 or 1) / (is_halved and 2 or 1)
  end,
}

metrics.hinge_loss = {
  y_true_labels,
  { "pred_decision", arguments.numbers },
  options = shared,
  run = function(on, wanted, y_true, decisions)
    local classes, codes = arguments.scored_classes(on, y_true, wanted.labels)
    local width, margins = decisions.shape[2], on:slice(decisions, {}, 1)
    if #classes <= 2 and width == 1 then
      margins = on:where(on:eq(codes, 2), margins, on:multiply(margins, -1))
    else
      arguments.check_columns(decisions, "pred_decision", classes, wanted.labels)
      if width == 2 then failure.raise "pred_decision must be a vector for two classes" end
      local others = on:where(one_hot(on, codes, width), -math.huge, decisions)
      margins = on:subtract(on:pick(decisions, codes), on:along("max", others, 2))
    end
    return on:mean(on:maximum(on:subtract(1, margins), 0))
  end,
}

return metrics
