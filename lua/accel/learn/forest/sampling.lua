--- How much each row weighs in each tree. As in scikit-learn, weights are chances of being drawn if
--- there is a bootstrap, and otherwise they weigh in the trees themselves.
local array = require "accel.array"
local elementwise = require "accel.array.elementwise"
local native = require "accel.native"
local reduce = require "accel.array.reduce"
local settings = require "accel.learn.forest.settings"
local view = require "accel.array.view"

local sampling = {}

--- Running totals of the weights as whole numbers, which are the same on every device.
---@param on accel.Workspace
---@param weights accel.Array
---@return accel.Array
local function chances(on, weights)
  local shares = on:divide(weights, reduce.whole("max", weights))
  local scaled = on:multiply(shares, 2.0 ^ (61 - math.ceil(math.log(#weights, 2))))
  return on:cumsum(on:ready(scaled, "i64"))
end

--- Gives every class that a tree has drawn the same mass in it, for each target in turn.
---@param on accel.Workspace
---@param masses accel.Array trees x rows, which is changed
---@param codes accel.Array rows x targets
---@param classes integer
local function balance(on, masses, codes, classes)
  for tree = 1, #masses do
    local step <close> = on:nested()
    local own = step:slice(masses, tree)
    local counts = step:keep(array.copy(own))
    for target = 1, codes.shape[2] do
      local column = step:ready(step:slice(codes, {}, target), "i64")
      local totals = step:divisors(step:totals(column, classes, counts))
      local factors = step:divide(#own / classes, totals)
      elementwise.binary("multiply", own, step:take(factors, column), own)
    end
  end
end

--- A function from the keys of some trees to their masses, which the workspace it is given holds.
---@param on accel.Workspace
---@param parameters table
---@param problem accel.ForestProblem
---@return fun(batch: accel.Workspace, keys: accel.Array): accel.Array
function sampling.new(on, parameters, problem)
  local rows, weights = #problem.y, problem.weights
  if not parameters.bootstrap then
    weights = weights or on:full({ rows }, 1)
    return function(batch, keys)
      return batch:ready(batch:keep(view.broadcast(weights, { #keys, rows })))
    end
  end
  local weight = weights and reduce.whole("sum", weights) or rows
  local draws = settings.draws(parameters.max_samples, rows, weight)
  local ends = weights and chances(on, weights)
  return function(batch, keys)
    local counts <close> = native.empty({ #keys, rows }, "i32", on.device)
    native.ops.forest_draw(counts, keys, ends, draws)
    local masses = batch:ready(counts)
    if problem.balances_trees then balance(batch, masses, problem.y, problem.classes) end
    return masses
  end
end

return sampling
