--- The areas under the ROC and precision-recall curves, for two classes or averaged over many.
local arguments = require "accel.learn.metrics.arguments"
local array = require "accel.array"
local failure = require "accel.util.failure"
local is = require "accel.util.constraints"
local native = require "accel.native"
local none = require "accel.util.none"
local order = require "accel.array.order"
local reduce = require "accel.array.reduce"
local text = require "accel.util.text"
local thresholds = require "accel.learn.metrics.thresholds"
local view = require "accel.array.view"

local after, steps = thresholds.after, thresholds.steps

---@type table<string, accel.Metric>
local metrics = {}

---@alias accel.Area fun(on: accel.Workspace, sweep: accel.Sweep, wanted: table): number

--- Up to `max_fpr`, and then rescaled by McClish's rule so that chance is still a half.
---@type accel.Area
local function roc_area(on, sweep, wanted)
  local positives, negatives = on:slice(sweep.positives, -1), on:slice(sweep.negatives, -1)
  if positives == 0 or negatives == 0 then
    on:warn "the area is NaN, since a class has no samples on one side"
    return 0 / 0
  end
  local x, y, limit =
    after(on, 0, sweep.negatives), after(on, 0, sweep.positives), wanted.max_fpr or 1
  local widths, rises = steps(on, x), steps(on, y)
  if limit < 1 then
    local within = steps(on, on:minimum(x, limit * negatives))
    widths, rises = within, on:where(within, on:multiply(rises, on:divide(within, widths)), 0)
  end
  local heights = on:add(on:slice(y, { 1, -2 }), on:multiply(rises, 0.5))
  local area = reduce.whole("sum", on:multiply(widths, heights)) / (positives * negatives)
  if limit == 1 then return area end
  return (1 + (area - limit ^ 2 / 2) / (limit - limit ^ 2 / 2)) / 2
end

---@type accel.Area
local function precision_area(on, sweep)
  local total = on:slice(sweep.positives, -1)
  if total == 0 then
    on:warn "the area is taken as 0, since a class has no positive sample"
    return 0.0
  end
  local gains = steps(on, after(on, 0, sweep.positives))
  return reduce.whole("sum", on:multiply(gains, thresholds.precision(on, sweep))) / total
end

--- Each column against the rest.
---@param on accel.Workspace
---@param wanted table
---@param area accel.Area
---@param marks accel.Array which samples are positive in each column
---@param scores accel.Array
---@return number|accel.Array
local function by_column(on, wanted, area, marks, scores)
  if wanted.average == "micro" then
    local flat <close> = on:nested()
    local spread = on.weights and on:keep(view.broadcast(on:column(on.weights), marks.shape))
    flat.weights = spread and on:reshape(spread, { marks.size })
    marks, scores = on:reshape(marks, { marks.size }), on:reshape(scores, { marks.size })
    return area(flat, thresholds.sweep(flat, marks, scores), wanted)
  end
  local list = {}
  for column = 1, marks.shape[2] do
    local one <close> = on:nested()
    local sweep = thresholds.sweep(one, one:slice(marks, {}, column), one:slice(scores, {}, column))
    list[column] = area(one, sweep, wanted)
  end
  local areas = on:ready(list)
  if wanted.average == none then return areas end
  if wanted.average == "macro" then return reduce.whole("mean", areas) end
  local support = on:ready(on:along("sum", on:weighted(marks), 1))
  local mass = reduce.whole("sum", support)
  if mass == 0 then return 0.0 end
  return reduce.whole("sum", on:where(support, on:multiply(areas, support), 0)) / mass
end

--- Hand and Till's mean over pairs of classes. One pass over a class's column finds how many of its
--- own samples outrank each other sample, which gives its area against every other class.
---@param on accel.Workspace
---@param codes accel.Array
---@param scores accel.Array
---@param average string
---@return number
local function by_pair(on, codes, scores, average)
  local sizes, total, mass = array.totable(on:totals(codes, scores.shape[2])), 0.0, 0
  for class, size in ipairs(sizes) do
    local one <close> = on:nested()
    local column = one:ready(one:slice(scores, {}, class))
    local own = one:keep(order.sort(one:take(column, one:eq(codes, class)), 1))
    local places = one:add(
      one:keep(native.ops.search_sorted(own, column, false)),
      one:keep(native.ops.search_sorted(own, column, true))
    )
    local twice_above = one:ready(one:subtract(2 * size + 2, places))
    for other, wins in ipairs(array.totable(one:totals(codes, #sizes, twice_above))) do
      if other ~= class and size > 0 and sizes[other] > 0 then
        local weight = average == "weighted" and size + sizes[other] or 1
        total, mass = total + weight * wins / (2.0 * size * sizes[other]), mass + weight
      end
    end
  end
  if mass == 0 then on:warn "the area is NaN, since y_true has only one class" end
  return total / mass
end

---@param on accel.Workspace
---@param wanted table
---@param y_score accel.Array
local function check_multiclass(on, wanted, y_score)
  if wanted.multi_class == "raise" then
    failure.raise 'with more than two classes, multi_class must be "ovr" or "ovo"'
  elseif (wanted.max_fpr or 1) < 1 then
    failure.raise "max_fpr needs two classes"
  elseif wanted.multi_class == "ovo" and on.weights then
    failure.raise 'multi_class = "ovo" takes no sample_weight'
  elseif wanted.multi_class == "ovo" and (wanted.average == none or wanted.average == "micro") then
    failure.raise 'with multi_class = "ovo", average must be "macro" or "weighted"'
  end
  local excess = on:abs(on:subtract(on:along("sum", y_score, 2), 1))
  if reduce.whole("max", excess) > 1e-5 + 1e-8 then
    local row = reduce.whole("argmax", excess)
    failure.raise("y_score must hold probabilities, but row %d does not add up to 1", row)
  end
end

---@param y_true accel.Array
---@param y_score accel.Array
local function check_marks(y_true, y_score)
  if y_true.shape[2] == y_score.shape[2] then return end
  local count = text.count(y_score.shape[2], "column")
  failure.raise("y_score has %s, but y_true has %d", count, y_true.shape[2])
end

--- Whether one column of scores ranks two classes. Two columns for two classes are an error.
---@param classes accel.Classes
---@param y_score accel.Array
---@return boolean
local function is_binary(classes, y_score)
  if #classes <= 2 and y_score.shape[2] == 2 then
    failure.raise "y_score has 2 columns; pass that of the positive class"
  end
  return #classes <= 2 and y_score.shape[2] == 1
end

local y_true_targets, scores = { "y_true", arguments.targets }, { "y_score", arguments.numbers }
local average =
  { is.any_of(is.one_of { "micro", "macro", "weighted" }, is.none), default = "macro" }
local share = is.such_that(
  "a number above 0 and at most 1",
  function(value) return type(value) == "number" and value > 0 and value <= 1 end
)

metrics.roc_auc_score = {
  y_true_targets,
  scores,
  options = {
    average = average,
    sample_weight = arguments.sample_weight,
    max_fpr = { share },
    multi_class = { is.one_of { "raise", "ovr", "ovo" }, default = "raise" },
    labels = arguments.label_list,
  },
  run = function(on, wanted, y_true, y_score)
    if native.is_array(y_true) then
      check_marks(y_true, y_score)
      return by_column(on, wanted, roc_area, y_true, y_score)
    end
    if wanted.labels and not select(3, arguments.distinct_labels(on, wanted.labels)) then
      failure.raise "labels must be sorted, as the columns of y_score are"
    end
    local classes, codes = arguments.scored_classes(on, y_true, wanted.labels)
    if is_binary(classes, y_score) then
      return roc_area(on, thresholds.sweep(on, on:eq(codes, 2), on:slice(y_score, {}, 1)), wanted)
    end
    arguments.check_columns(y_score, "y_score", classes, wanted.labels)
    check_multiclass(on, wanted, y_score)
    if wanted.multi_class == "ovo" then return by_pair(on, codes, y_score, wanted.average) end
    return by_column(on, wanted, roc_area, on:eq(on:column(codes), on:count_up(#classes)), y_score)
  end,
}

metrics.average_precision_score = {
  y_true_targets,
  scores,
  options = {
    average = average,
    pos_label = { arguments.label, default = 1 },
    sample_weight = arguments.sample_weight,
  },
  run = function(on, wanted, y_true, y_score)
    local marks = y_true
    if not native.is_array(y_true) then
      local classes, codes = on:encode({ y_true }, arguments.NOT_CLASSES)
      if is_binary(classes, y_score) then
        local is_positive = on:eq(codes, arguments.positive_code(classes, wanted.pos_label))
        return precision_area(
          on,
          thresholds.sweep(on, is_positive, on:slice(y_score, {}, 1)),
          wanted
        )
      end
      if #classes ~= y_score.shape[2] then
        local count = text.count(y_score.shape[2], "column")
        failure.raise("y_score has %s, but y_true has %d classes", count, #classes)
      end
      marks = on:eq(on:column(codes), on:count_up(#classes))
    end
    check_marks(marks, y_score)
    if wanted.pos_label ~= 1 then failure.raise "pos_label needs two classes" end
    return by_column(on, wanted, precision_area, marks, y_score)
  end,
}

return metrics
