--- Two ways to learn a function's curvature from how its slopes change, and to propose steps from it.
local algebra = require "accel.learn.algebra"
local array = require "accel.array"
local descent = require "accel.learn.linear.descent"
local native = require "accel.native"
local view = require "accel.array.view"

local ops = native.ops
local dot = ops.weighted_sum

local secants = {}

local MEMORY <const> = 12

---@class accel.Secants
---@field propose fun(m: accel.Algebra, here: accel.Iterate): accel.Array, number a step, and its slope
---@field learn fun(step: accel.Array, change: accel.Array)
---@field confine (fun(m: accel.Algebra, here: accel.Iterate, x: accel.Array): accel.Array)?

--- The history as the variables in `free` saw it, without the pairs that show no curvature.
---@param m accel.Algebra
---@param history { step: accel.Array, change: accel.Array }[]
---@param free accel.Array?
---@return table[]
local function usable_pairs(m, history, free)
  local usable = {}
  for _, pair in ipairs(history) do
    local step = free and m:map("multiply", pair.step, free) or pair.step
    local change = free and m:map("multiply", pair.change, free) or pair.change
    local curvature = dot(step, change)
    local is_sound = curvature > (free and math.max(dot(pair.step, pair.change) / 2, 0) or 0)
    if is_sound then
      usable[#usable + 1] = { step = step, change = change, curvature = curvature }
    end
  end
  return usable
end

--- The two-loop recursion, which divides slopes by the learnt curvature.
---@param m accel.Algebra
---@param guess accel.Curvature
---@param usable table[]
---@param slopes accel.Array
---@return accel.Array
local function divide(m, guess, usable, slopes)
  local result, spare = m:keep(array.copy(slopes)), m:keep(native.empty({ #slopes }, "f64", "cpu"))
  local function add(factor, vector)
    ops.map(spare, "multiply", "f64", vector, factor)
    ops.map(result, "add", "f64", result, spare)
  end
  for i = #usable, 1, -1 do
    usable[i].share = dot(usable[i].step, result) / usable[i].curvature
    add(-usable[i].share, usable[i].change)
  end
  local last = usable[#usable]
  local scale = last and last.curvature / dot(last.change, guess:divide(m, last.change)) or 1
  result = m:map("multiply", guess:divide(m, result), scale)
  for _, pair in ipairs(usable) do
    add(pair.share - dot(pair.change, result) / pair.curvature, pair.step)
  end
  return result
end

--- Limited-memory BFGS. With absolute values the guess must be diagonal, and a step keeps to one
--- orthant, among the variables that are free to move in it.
---@param guess accel.Curvature
---@param l1 accel.Array?
---@return accel.Secants
function secants.limited(guess, l1)
  local history, model = {}, {}
  function model.propose(m, here)
    local free = l1
      and m:map("logical_or", m:map("logical_or", here.x, here.steepest), m:map("eq", l1, 0))
    local step = m:map("negative", divide(m, guess, usable_pairs(m, history, free), here.steepest))
    return step, dot(step, here.steepest)
  end
  function model.learn(step, change)
    if #history == MEMORY then table.remove(history, 1) end
    history[#history + 1] = { step = view.alias(step), change = view.alias(change) }
  end
  model.confine = l1
    and function(m, here, x)
      local side = m:where(m:map("eq", here.x, 0), m:map("negative", here.steepest), here.x)
      local stays = m:map("gt", m:map("multiply", x, m:map("sign", side)), 0)
      return m:where(m:map("logical_or", stays, m:map("eq", l1, 0)), x, 0)
    end
  return model
end

--- BFGS on a whole matrix. A step goes to the least of that quadratic plus the absolute values, so
--- that correlated variables can reach 0 and leave it together.
---@param guess accel.Curvature
---@param l1 accel.Array
---@return accel.Secants
function secants.proximal(guess, l1)
  local matrix, model, last_slope = guess:matrix(), {}, nil
  function model.propose(m, here)
    local x, slopes = m:keep(array.copy(here.x)), m:keep(array.copy(here.slopes))
    descent.improve(matrix, x, slopes, l1, false, 1e-6 * math.abs(last_slope or here.value / 1e4))
    local step = m:map("subtract", x, here.x)
    last_slope = dot(step, here.slopes)
      + dot(m:map("subtract", m:map("abs", x), m:map("abs", here.x)), l1)
    return step, last_slope
  end
  function model.learn(step, change)
    local m <close> = algebra.workspace()
    local expected = m:reshape(m:product(matrix, m:column(step)), { #step })
    local found, foreseen = dot(step, change), dot(step, expected)
    if foreseen <= 0 or found <= 1e-6 * foreseen then return end
    local function add(vector, factor)
      ops.map(
        matrix,
        "add",
        "f64",
        matrix,
        m:map("multiply", m:column(vector), m:map("multiply", vector, factor))
      )
    end
    add(change, 1 / found)
    add(expected, -1 / foreseen)
  end
  return model
end

return secants
