--- Solves a batch of the dual problems of native/math/svm_dual.h. Each round picks a working set,
--- solves that against its kernel matrix, and then corrects the residuals of all rows.
local algebra = require "accel.learn.algebra"
local array = require "accel.array"
local dtypes = require "accel.array.dtypes"
local failure = require "accel.util.failure"
local kernels = require "accel.learn.kernel.kernels"
local native = require "accel.native"
local progress = require "accel.progress"

local ops = native.ops

local solver = {}

--- A working set starts at FIRST_SIZE, and grows to hold the free duals with room to spare.
local FIRST_SIZE <const>, ROOM <const>, SIZE_UNIT <const> = 768, 1.5, 256

--- Past this share of the rows, it costs less to take them all than to go through more rounds. That
--- comes sooner for wide rows, whose kernel costs more to work out than to store.
local WHOLE_SHARE <const>, WIDE_WHOLE_SHARE <const>, WIDE_COLUMNS <const> = 0.5, 0.15, 200

--- A round narrows the gap within its set to this share, since other rows will then matter more.
local ROUND_SHARE <const> = 0.03

--- Sets are solved beyond `tol`, so that the rest of the rows seldom call for another round.
local FINAL_SHARE <const> = 0.1

--- A round ends after this many steps, which keeps each launch short.
local ROUND_STEPS <const> = 100000

--- With max_iter = -1, steps end at the larger of these, since rounding can make a fit endless.
local MOST_STEPS <const>, MOST_STEPS_PER_ROW <const> = 10000000, 100

--- Problems share a batch while they have this many variables, and sets of this size fit the cache.
local BATCH_VARIABLES <const>, BATCH_SIZE <const>, MOST_PROBLEMS <const> = 1 << 16, 2048, 1024

---@class accel.DualBatch
---@field X accel.Array
---@field kernel accel.Kernel
---@field epsilon number
---@field rows accel.Array each problem's rows of X
---@field bounds accel.Array
---@field duals accel.Array which start at 0, and end solved
---@field residuals accel.Array which start as the targets

---@class accel.DualOutcome
---@field steps integer
---@field intercept number?
---@field ending ("solved"|"limit"|"stalled")?
---@field first_gap number?
---@field goal number? of the last round

--- How many values of the kernel may be held.
---@param parameters table
---@param dtype accel.Dtype
---@return number
local function cache_capacity(parameters, dtype)
  return parameters.cache_size * 2 ^ 20 / dtypes.size[dtype]
end

--- How many problems of this length to solve together.
---@param parameters table
---@param dtype accel.Dtype
---@param length integer
---@return integer
function solver.batch_size(parameters, dtype, length)
  local by_cache = cache_capacity(parameters, dtype) / math.min(length, BATCH_SIZE) ^ 2
  return math.max(math.floor(math.min(by_cache, BATCH_VARIABLES / length, MOST_PROBLEMS)), 1)
end

--- The mean slope of the free duals or, with none, the middle of the range that is optimal.
---@param survey number[]
---@return number
local function intercept_of(survey)
  local rise, fall, sum, free = table.unpack(survey)
  if free > 0 then return sum / free end
  if rise == -math.huge then return fall < math.huge and fall or 0 end
  return fall < math.huge and (rise + fall) / 2 or rise
end

---@class accel.RoundRules
---@field round integer
---@field size integer of the working sets
---@field is_whole boolean? they hold every row
---@field tol number
---@field most_steps integer
---@field precision number of the residuals
---@field deepest number the least share of a gap that steps in the type of the fit can reach

--- The share of the free duals to favour: all if they fit, and otherwise enough for half of the set.
---@param free number
---@param size integer
---@return number
local function favoured_share(free, size) return ROOM * free <= size and 1 or size / (2 * free) end

--- Ends a problem, or gives its row of the next round's plan.
---@param outcome accel.DualOutcome
---@param survey number[]
---@param rules accel.RoundRules
---@return number[]
local function plan_round(outcome, survey, rules)
  local rise, fall, _, free = table.unpack(survey)
  local gap, intercept = rise - fall, intercept_of(survey)
  outcome.intercept, outcome.first_gap = intercept, outcome.first_gap or gap
  outcome.ending = outcome.ending
    or gap < rules.tol and "solved"
    or outcome.steps >= rules.most_steps and "limit"
    or gap <= 4 * rules.precision * math.max(rise, -fall) and "stalled"
    or nil
  if outcome.ending then return { 0, 0, 0, 0, 0, 0, 0 } end
  local last_set_sufficed = outcome.goal and gap < 2 * outcome.goal
  local share = (rules.is_whole or last_set_sufficed) and rules.deepest or ROUND_SHARE
  outcome.goal = math.max(FINAL_SHARE * rules.tol, share * gap)
  return {
    rise,
    fall,
    math.min(math.max(intercept, fall + gap / 16), rise - gap / 16),
    favoured_share(free, rules.size),
    rules.round,
    outcome.goal,
    math.min(ROUND_STEPS, rules.most_steps - outcome.steps),
  }
end

--- The share of a problem that is done, as its gap falls about geometrically.
---@param outcome accel.DualOutcome
---@param survey number[]
---@param tol number
---@return number
local function share_done(outcome, survey, tol)
  if outcome.ending then return 1 end
  local narrowed = math.log(outcome.first_gap / (survey[1] - survey[2]))
  return narrowed > 0 and narrowed / math.log(outcome.first_gap / tol) or 0
end

---@param batch accel.DualBatch
---@return number[][]
local function survey_of(batch)
  local survey <close> = native.empty({ #batch.rows, 5 }, batch.duals.dtype, batch.X.device)
  ops.svm_survey(survey, batch.duals, batch.residuals, batch.bounds, batch.epsilon)
  local rows = array.totable(survey)
  for _, row in ipairs(rows) do
    if row[5] ~= 0 then kernels.raise_overflow(batch.X.dtype) end
  end
  return rows
end

---@param batch accel.DualBatch
---@param plans number[][]
---@param size integer
---@return integer[] steps
local function run_round(batch, plans, size)
  local m <close> = algebra.workspace()
  local duals, residuals, bounds, epsilon =
    batch.duals, batch.residuals, batch.bounds, batch.epsilon
  local plan = m:like(m:keep(array.from(plans, "plan")), duals)
  local members = m:keep(ops.svm_select(duals, residuals, bounds, epsilon, plan, size))
  local steps = ops.svm_improve(
    duals,
    residuals,
    bounds,
    epsilon,
    plan,
    members,
    batch.X,
    batch.rows,
    kernels.arguments(batch.kernel)
  )
  return array.totable(m:keep(steps))
end

--- The size of the working sets, which never shrinks.
---@param size integer
---@param surveys number[][]
---@param batch accel.DualBatch
---@param largest integer
---@return integer
local function grown(size, surveys, batch, largest)
  local length = batch.rows.shape[2]
  local is_wide = batch.kernel._kernel ~= "precomputed" and batch.X.shape[2] >= WIDE_COLUMNS
  for _, survey in ipairs(surveys) do
    size = math.max(size, math.ceil(ROOM * survey[4] / SIZE_UNIT) * SIZE_UNIT)
  end
  local enough = (is_wide and WIDE_WHOLE_SHARE or WHOLE_SHARE) * length
  if largest == length and size > enough then return length end
  return math.min(size, largest)
end

---@param batch accel.DualBatch
---@param parameters table
---@param done number the share of the fit that came before
---@param share number the share that this is
---@return accel.DualOutcome[]
function solver.solve(batch, parameters, done, share)
  local problems, length = table.unpack(batch.rows.shape)
  local dtype, outcomes = batch.X.dtype, {}
  local fitting = math.sqrt(cache_capacity(parameters, dtype) / problems)
  local largest = math.floor(math.min(math.max(fitting, 2), length))
  local rules = {
    round = 0,
    size = parameters.shrinking and FIRST_SIZE or largest,
    tol = parameters.tol,
    precision = algebra.EPSILON[batch.duals.dtype],
    deepest = algebra.EPSILON[dtype] ^ (2 / 3),
    most_steps = parameters.max_iter >= 0 and parameters.max_iter
      or math.max(MOST_STEPS, MOST_STEPS_PER_ROW * length),
  }
  while true do
    local surveys, plans, least_done, is_over = survey_of(batch), {}, 1, true
    rules.round, rules.size = rules.round + 1, grown(rules.size, surveys, batch, largest)
    rules.is_whole = rules.size == length
    for problem, survey in ipairs(surveys) do
      outcomes[problem] = outcomes[problem] or { steps = 0 }
      plans[problem] = plan_round(outcomes[problem], survey, rules)
      least_done = math.min(least_done, share_done(outcomes[problem], survey, rules.tol))
      is_over = is_over and outcomes[problem].ending ~= nil
    end
    progress.report(done + share * least_done)
    if is_over then return outcomes end
    for problem, steps in ipairs(run_round(batch, plans, rules.size)) do
      local outcome = outcomes[problem]
      outcome.steps = outcome.steps + steps
      outcome.ending = outcome.ending or steps == 0 and "stalled" or nil
    end
  end
end

--- What to tell the user, if any problem was left unsolved.
---@param outcomes accel.DualOutcome[]
---@return string?
function solver.warning(outcomes)
  for _, outcome in ipairs(outcomes) do
    if outcome.ending == "limit" then
      local problem = "did not converge in %d steps; scale the columns, lower C, or raise max_iter"
      return problem:format(outcome.steps)
    elseif outcome.ending == "stalled" then
      return "rounding stopped it short of tol; scale the columns, lower C, or raise tol"
    end
  end
end

--- Duals, each times a value of the kernel, are summed in the type of the fit.
---@param cost number
---@param weights accel.Array?
---@param dtype accel.Dtype
function solver.check_cost(cost, weights, dtype)
  local largest = cost * (weights and select(3, ops.value_range(weights)) or 1)
  if math.max(largest, 1 / largest) > (dtype == "f32" and 1e30 or 1e300) then
    local fault = largest > 1 and "large" or "small"
    failure.raise("C%s is too %s for %s", weights and " times the weights" or "", fault, dtype)
  end
end

return solver
