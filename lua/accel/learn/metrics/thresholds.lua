--- What a falling threshold lets through, which all the curves and their areas are made from.
local order = require "accel.array.order"
local reduce = require "accel.array.reduce"
local selection = require "accel.array.select"

local thresholds = {}

--- For each different score, from the highest, the weight at or above it.
---@class accel.Sweep
---@field scores accel.Array
---@field positives accel.Array
---@field negatives accel.Array

--- Samples of no weight set no threshold.
---@param on accel.Workspace
---@param is_positive accel.Array
---@param scores accel.Array
---@return accel.Sweep
function thresholds.sweep(on, is_positive, scores)
  local weights = on.weights
  if weights and not reduce.whole("all", weights) then
    local kept = on:keep(selection.true_positions(weights))
    is_positive, scores, weights =
      on:take(is_positive, kept), on:take(scores, kept), on:take(weights, kept)
  end
  local sorted, sources = on:sort(scores, true)
  local from_lowest = on:keep(order.first_of_each(on:slice(sorted, { -1, 1, -1 })))
  local ends = on:keep(selection.true_positions(on:slice(from_lowest, { -1, 1, -1 })))
  local marks, masses = on:take(is_positive, sources), weights and on:take(weights, sources)
  local function passed(mask)
    local inner <close> = on:nested()
    return on:take(inner:cumsum(masses and inner:multiply(mask, masses) or mask), ends)
  end
  local positives = passed(marks)
  local negatives = masses and passed(on:logical_not(marks)) or on:subtract(ends, positives)
  return {
    scores = on:take(sorted, ends),
    positives = on:ready(positives),
    negatives = on:ready(negatives),
  }
end

--- A vector with `value` put in front.
---@param on accel.Workspace
---@param value number
---@param a accel.Array
---@return accel.Array
function thresholds.after(on, value, a) return on:join { on:full({ 1 }, value), a } end

--- The differences between neighbours.
---@param on accel.Workspace
---@param a accel.Array
---@return accel.Array
function thresholds.steps(on, a) return on:subtract(on:slice(a, { 2 }), on:slice(a, { 1, -2 })) end

---@param on accel.Workspace
---@param sweep accel.Sweep
---@return accel.Array
function thresholds.precision(on, sweep)
  return on:divide(sweep.positives, on:add(sweep.positives, sweep.negatives))
end

return thresholds
