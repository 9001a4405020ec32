--- Gradient descent with momentum and gains, on scikit-learn's schedule.
local array = require "accel.array"
local failure = require "accel.util.failure"
local native = require "accel.native"
local progress = require "accel.progress"
local reduce = require "accel.array.reduce"
local workspace = require "accel.learn.workspace"

local ops = native.ops

local descent = {}

local EXAGGERATED_STEPS <const>, STEPS_PER_CHECK <const> = 250, 50

---@class accel.DescentPhase
---@field last integer the step that it ends with at the latest
---@field exaggeration number
---@field momentum number
---@field patience integer steps without a new least divergence that it puts up with

---@class accel.Descent
---@field y accel.Array
---@field attract accel.Attraction
---@field repel accel.Repulsion
---@field parameters table
---@field rate number
---@field steps integer
---@field divergence number at the last check

--- The Kullback-Leibler divergence before the step, and the length of its gradient times the gains.
---@param costs accel.Array
---@param total accel.Array
---@param gradient accel.Array
---@return number, number
local function read_back(costs, total, gradient)
  local flat <close> = array.reshape(gradient, { gradient.size })
  local divergence = ops.weighted_sum(costs) + math.log(array.item(total))
  return divergence, math.sqrt(ops.weighted_sum(flat, flat))
end

---@param run accel.Descent
---@param phase accel.DescentPhase
local function descend(run, phase)
  local y, parameters = run.y, run.parameters
  local on <close> = workspace.new(y.device, y.dtype)
  local velocity, gains = on:full(y.shape, 0), on:full(y.shape, 1)
  local pulls, costs = on:full(y.shape, 0), on:full({ #y }, 0)
  local least, least_at = math.huge, run.steps
  for step = run.steps + 1, phase.last do
    local is_checked = step % STEPS_PER_CHECK == 0 or step == phase.last
    run.attract(y, pulls, is_checked and costs or nil)
    local new_pushes, new_crowding = run.repel:forces(y)
    local pushes <close> = new_pushes
    local crowding <close> = new_crowding
    local total <close> = reduce.along("sum", crowding, 1)
    ops.tsne_move(
      y,
      velocity,
      gains,
      pulls,
      pushes,
      total,
      phase.exaggeration,
      phase.momentum,
      run.rate
    )
    run.steps = step
    progress.report(step / parameters.max_iter)
    if is_checked then
      local divergence, slope = read_back(costs, total, pulls)
      local is_finite = math.abs(divergence) < math.huge and ops.value_range(y) == 0
      if not is_finite then
        failure.raise("the map overflowed %s; lower learning_rate or early_exaggeration", y.dtype)
      end
      run.divergence = divergence
      if divergence < least then
        least, least_at = divergence, step
      elseif step - least_at > phase.patience then
        return
      end
      if slope <= parameters.min_grad_norm then return end
    end
  end
end

--- Moves the points of `y`.
---@param y accel.Array
---@param attract accel.Attraction
---@param repel accel.Repulsion
---@param parameters table
---@param rate number
---@return number divergence, integer steps
function descent.run(y, attract, repel, parameters, rate)
  ---@type accel.Descent
  local run = {
    y = y,
    attract = attract,
    repel = repel,
    parameters = parameters,
    rate = rate,
    steps = 0,
    divergence = math.huge,
  }
  descend(run, {
    last = math.min(EXAGGERATED_STEPS, parameters.max_iter),
    exaggeration = parameters.early_exaggeration,
    momentum = 0.5,
    patience = EXAGGERATED_STEPS,
  })
  descend(run, {
    last = parameters.max_iter,
    exaggeration = 1,
    momentum = 0.8,
    patience = parameters.n_iter_without_progress,
  })
  return run.divergence, run.steps
end

return descent
