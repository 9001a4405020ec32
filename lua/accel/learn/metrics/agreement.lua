--- How well two clusterings agree, whatever their clusters are called.
local arguments = require "accel.learn.metrics.arguments"
local chance = require "accel.learn.metrics.chance"
local is = require "accel.util.constraints"
local labels = require "accel.learn.labels"
local reduce = require "accel.array.reduce"
local text = require "accel.util.text"

---@type table<string, accel.Metric>
local metrics = {}

--- The cells that are not 0 of the table of classes against clusters, so it is never larger than
--- the data. All are i64.
---@class accel.Contingency
---@field n integer
---@field row_sizes accel.Array
---@field column_sizes accel.Array
---@field cells accel.Array their flat positions, from 0
---@field counts accel.Array

---@param on accel.Workspace
---@param labels_true accel.Labels
---@param labels_pred accel.Labels
---@return accel.Contingency
local function contingency(on, labels_true, labels_pred)
  local classes, rows = on:encode({ labels_true }, false)
  local clusters, columns = on:encode({ labels_pred }, false)
  local positions = on:add(on:multiply(rows, #clusters), on:subtract(columns, #clusters + 1))
  local as_labels <close> = labels.read(positions, "cells")
  local cells, codes = on:encode({ as_labels }, false)
  return {
    n = #rows,
    row_sizes = on:totals(rows, #classes),
    column_sizes = on:totals(columns, #clusters),
    cells = cells,
    counts = on:totals(codes, #cells),
  }
end

---@param score fun(on: accel.Workspace, joint: accel.Contingency, wanted: table): ...
---@param if_empty number[]
---@param schema accel.Schema?
---@return accel.Metric
local function agreement(score, if_empty, schema)
  return {
    { "labels_true", arguments.labels },
    { "labels_pred", arguments.labels },
    options = schema,
    if_empty = if_empty,
    run = function(on, wanted, labels_true, labels_pred)
      return score(on, contingency(on, labels_true, labels_pred), wanted)
    end,
  }
end

--- The ordered pairs of samples that are together in both clusterings, in only the true one, in
--- only the predicted one, and in neither. They are counted exactly, then made floats.
---@param on accel.Workspace
---@param joint accel.Contingency
---@return number, number, number, number
local function pair_counts(on, joint)
  local function together(sizes) return reduce.whole("sum", on:square(sizes)) - joint.n end
  local both = together(joint.counts)
  local split, merged = together(joint.row_sizes) - both, together(joint.column_sizes) - both
  local neither = joint.n * (joint.n - 1) - both - split - merged
  return both + 0.0, split + 0.0, merged + 0.0, neither + 0.0
end

metrics.rand_score = agreement(function(on, joint)
  local both, split, merged, neither = pair_counts(on, joint)
  return split + merged == 0 and 1.0 or (both + neither) / (both + split + merged + neither)
end, { 1.0 })

metrics.adjusted_rand_score = agreement(function(on, joint)
  local both, split, merged, neither = pair_counts(on, joint)
  if split + merged == 0 then return 1.0 end
  local scale = (both + split) * (split + neither) + (both + merged) * (merged + neither)
  return 2 * (both * neither - split * merged) / scale
end, { 1.0 })

--- In nats: the mutual information, and the entropy of each clustering.
---@param on accel.Workspace
---@param joint accel.Contingency
---@return number shared, number of_true, number of_pred
local function information(on, joint)
  local n, width = joint.n, #joint.column_sizes
  local function mean_log(counts, ratios)
    return reduce.whole("sum", on:multiply(counts, on:log(ratios))) / n
  end
  local rows, columns = on:ready(joint.row_sizes), on:ready(joint.column_sizes)
  local of_true, of_pred =
    mean_log(rows, on:divide(n, rows)), mean_log(columns, on:divide(n, columns))
  -- Where one clustering only divides the other, rounding must not keep a score from 1.
  if #joint.counts == width then return of_true, of_true, #rows == width and of_true or of_pred end
  if #joint.counts == #rows then return of_pred, of_true, of_pred end
  local counts = on:ready(joint.counts)
  local by_chance = on:multiply(
    on:take(rows, on:add(on:floor_divide(joint.cells, width), 1)),
    on:take(columns, on:add(on:remainder(joint.cells, width), 1))
  )
  return math.max(mean_log(counts, on:divide(on:multiply(counts, n), by_chance)), 0.0),
    of_true,
    of_pred
end

---@type table<string, fun(a: number, b: number): number>
local means = {
  min = math.min,
  max = math.max,
  geometric = function(a, b) return math.sqrt(a * b) end,
  arithmetic = function(a, b) return (a + b) / 2 end,
}

local mean_option =
  { average_method = { is.one_of(text.sorted_keys(means)), default = "arithmetic" } }

---@param joint accel.Contingency
---@return boolean
local function is_identical(joint)
  return #joint.counts == #joint.row_sizes and #joint.counts == #joint.column_sizes
end

metrics.mutual_info_score = agreement(
  function(on, joint) return (information(on, joint)) end,
  { 0.0 }
)

metrics.normalized_mutual_info_score = agreement(function(on, joint, wanted)
  if is_identical(joint) then return 1.0 end
  local shared, of_true, of_pred = information(on, joint)
  return shared == 0 and 0.0 or shared / means[wanted.average_method](of_true, of_pred)
end, { 1.0 }, mean_option)

metrics.adjusted_mutual_info_score = agreement(function(on, joint, wanted)
  if is_identical(joint) then return 1.0 end
  local rows, columns = joint.row_sizes, joint.column_sizes
  -- With one cluster, or one for each sample, every arrangement shares the same information.
  if math.min(#rows, #columns) == 1 or math.max(#rows, #columns) == joint.n then return 0.0 end
  local shared, of_true, of_pred = information(on, joint)
  local expected = chance.mutual_information(on, rows, columns, joint.n)
  return (shared - expected) / (means[wanted.average_method](of_true, of_pred) - expected)
end, { 1.0 }, mean_option)

---@param on accel.Workspace
---@param joint accel.Contingency
---@param wanted { beta: number? }
---@return number homogeneity, number completeness, number v_measure
local function v_measures(on, joint, wanted)
  local shared, of_true, of_pred = information(on, joint)
  local homogeneity = of_true > 0 and shared / of_true or 1.0
  local completeness, beta = of_pred > 0 and shared / of_pred or 1.0, wanted.beta or 1
  local divisor = beta * homogeneity + completeness
  return homogeneity,
    completeness,
    divisor > 0 and (1 + beta) * homogeneity * completeness / divisor or 0.0
end

---@param position integer among the results of v_measures
---@param schema accel.Schema?
---@return accel.Metric
local function one_measure(position, schema)
  return agreement(function(...) return (select(position, v_measures(...))) end, { 1.0 }, schema)
end

local beta_option = { beta = { is.number { at_least = 0 }, default = 1 } }

metrics.homogeneity_score = one_measure(1)
metrics.completeness_score = one_measure(2)
metrics.v_measure_score = one_measure(3, beta_option)
metrics.homogeneity_completeness_v_measure = agreement(v_measures, { 1.0, 1.0, 1.0 }, beta_option)

return metrics
