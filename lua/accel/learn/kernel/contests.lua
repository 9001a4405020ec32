--- SVC's fit: a contest between each pair of classes and, for probabilities, one more for each fold
--- of each pair. native/math/svm_classes.h has the layouts.
local algebra = require "accel.learn.algebra"
local array = require "accel.array"
local failure = require "accel.util.failure"
local labels = require "accel.learn.labels"
local machine = require "accel.learn.kernel.machine"
local native = require "accel.native"
local order = require "accel.array.order"
local planes = require "accel.learn.kernel.planes"
local predictors = require "accel.learn.predictors"
local sampling = require "accel.random.sampling"
local selection = require "accel.array.select"
local solver = require "accel.learn.kernel.solver"
local view = require "accel.array.view"

local ops = native.ops

local contests = {}

local FOLDS <const> = 5
local FIRST_COUNT <const>, SECOND_COUNT <const> = 2, 5

--- The rows that have any weight, class by class. Its arrays go with the places in `order`.
---@class accel.Lineup
---@field order accel.Array
---@field codes accel.Array
---@field counts integer[] for each class
---@field weights accel.Array?
---@field folds accel.Array?
---@field coefficients accel.Array rivals x places, filled in as contests are solved
---@field margins accel.Array? the same, for the decision values of held-out rows

--- Shuffles the places within each class and deals them out, so that every fold has its share.
---@param m accel.Algebra
---@param codes accel.Array sorted
---@param rng accel.Generator
---@return accel.Array
local function deal_folds(m, codes, rng)
  local shuffled = m:keep(sampling.even(rng, #codes, #codes, false, codes.device))
  local by_class = m:keep(order.argsort(m:keep(array.take(codes, shuffled)), 1))
  return m:map("add", m:map("remainder", m:keep(array.take(shuffled, by_class)), FOLDS), 1)
end

---@param m accel.Algebra
---@param parameters table
---@param X accel.Array
---@param context accel.FitContext
---@param weights accel.Array?
---@return accel.Lineup
local function line_up(m, parameters, X, context, weights)
  local classes = #context.classes
  local codes = weights and m:where(m:map("gt", weights, 0), context.y, 0) or context.y
  local counts, places, present = array.totable(m:keep(labels.totals(codes, classes))), 0, 0
  for _, count in ipairs(counts) do
    places, present = places + count, present + math.min(count, 1)
  end
  if present < 2 then failure.raise "the weights leave only one class, but two are needed" end
  local sorted, rows = m:keep(order.rank(codes, 1, { values = true, indices = true }))
  sorted, rows = m:slice(sorted, { -places }), m:slice(rows, { -places })
  local function by_rival() return m:keep(native.empty({ classes - 1, places }, X.dtype, X.device)) end
  return {
    order = rows,
    codes = sorted,
    counts = counts,
    weights = weights and m:keep(array.take(weights, rows)),
    folds = parameters.probability and deal_folds(m, sorted, context.rng) or nil,
    coefficients = by_rival(),
    margins = parameters.probability and by_rival() or nil,
  }
end

--- Every pair's contest with that fold held out, or with none for 0.
---@param counts integer[]
---@param fold integer
---@param list integer[][] to add them to
---@return integer[][] list
local function add_contests(counts, fold, list)
  local before = { 0 }
  for class, count in ipairs(counts) do
    before[class + 1] = before[class] + count
  end
  for a = 1, #counts do
    for b = a + 1, #counts do
      list[#list + 1] = { before[a], counts[a], a, before[b], counts[b], b, fold }
    end
  end
  return list
end

--- The next contests to solve together, and the length of the longest.
---@param list integer[][]
---@param first integer
---@param parameters table
---@param dtype accel.Dtype
---@return integer[][], integer
local function next_batch(list, first, parameters, dtype)
  local chosen, length = {}, 1
  for at = first, #list do
    local longest = math.max(length, list[at][FIRST_COUNT] + list[at][SECOND_COUNT])
    if #chosen >= solver.batch_size(parameters, dtype, longest) then break end
    chosen[#chosen + 1], length = list[at], longest
  end
  return chosen, length
end

---@param m accel.Algebra
---@param list integer[][]
---@param device string
---@return accel.Array
local function placed(m, list, device)
  return (m:keep(array.to(m:keep(array.from(list, "contests", "i64")), device)))
end

--- Solves the contests, a batch at a time, into the lineup.
---@param list integer[][]
---@param lineup accel.Lineup
---@param kernel accel.Kernel
---@param parameters table
---@param X accel.Array
---@return accel.DualOutcome[]
local function solve_all(list, lineup, kernel, parameters, X)
  local outcomes, wide, folds = {}, array.widest_real(X.device), lineup.folds
  while #outcomes < #list do
    local m <close> = algebra.workspace()
    local chosen, length = next_batch(list, #outcomes + 1, parameters, X.dtype)
    local batch, own = { X = X, kernel = kernel, epsilon = 0 }, placed(m, chosen, X.device)
    local duals = m:keep(native.empty({ #chosen, length }, wide, X.device))
    local residuals = m:keep(native.empty({ #chosen, length }, wide, X.device))
    batch.duals, batch.residuals = duals, residuals
    batch.rows, batch.bounds = m:keep(
      ops.svm_pose(
        duals,
        residuals,
        own,
        lineup.order,
        folds,
        lineup.weights,
        parameters.C,
        X.dtype
      )
    )
    local intercepts = {}
    for i, outcome in ipairs(solver.solve(batch, parameters, #outcomes / #list, #chosen / #list)) do
      outcomes[#outcomes + 1], intercepts[i] = outcome, outcome.intercept
    end
    local offsets = m:like(m:keep(array.from(intercepts, "intercepts")), X)
    ops.svm_collect(lineup.coefficients, lineup.margins, own, folds, duals, residuals, offsets)
  end
  return outcomes
end

--- With two classes scikit-learn turns the signs, so that a positive decision is for the second.
---@param m accel.Algebra
---@param lineup accel.Lineup
---@param outcomes accel.DualOutcome[] of the whole contests
---@return table
local function gather_fit(m, lineup, outcomes)
  local all, classes = lineup.coefficients, #lineup.counts
  local used = m:keep(selection.true_positions(m:along("any", all, 1)))
  local duals = m:keep(selection.take(all, used, 2))
  local intercepts, steps = {}, {}
  for pair, outcome in ipairs(outcomes) do
    intercepts[pair] = classes == 2 and 0 - outcome.intercept or outcome.intercept
    steps[pair] = outcome.steps
  end
  return {
    support_ = array.take(lineup.order, used),
    n_support_ = labels.totals(m:keep(array.take(lineup.codes, used)), classes),
    dual_coef_ = view.alias(classes == 2 and m:map("negative", duals) or duals),
    intercept_ = array.ready(m:keep(array.from(intercepts, "intercept_")), all.dtype, all.device),
    n_iter_ = view.alias(placed(m, steps, all.device)),
  }
end

---@param parameters table
---@param X accel.Array
---@param context accel.FitContext
---@return table, string?
function contests.fit(parameters, X, context)
  predictors.need_two_classes(context)
  local m <close> = algebra.workspace()
  local kernel = machine.kernel(parameters, X)
  local weights, of_classes = predictors.weigh(m, parameters.class_weight, X, context)
  solver.check_cost(parameters.C, weights, X.dtype)
  local lineup = line_up(m, parameters, X, context, weights)
  local whole, list = add_contests(lineup.counts, 0, {}), {}
  for fold = 0, parameters.probability and FOLDS or 0 do
    add_contests(lineup.counts, fold, list)
  end
  local rows, origin = planes.centre(m, kernel, X)
  local outcomes = solve_all(list, lineup, kernel, parameters, rows)
  local fit = gather_fit(m, lineup, table.move(outcomes, 1, #whole, 1, {}))
  fit.class_weight_ = array.ready(m:keep(array.from(of_classes, "class_weight")), X.dtype, X.device)
  if parameters.probability then
    fit.probA_, fit.probB_ = ops.svm_sigmoids(lineup.margins, placed(m, whole, X.device))
  else
    fit.probA_ = native.empty({ 0 }, X.dtype, X.device)
    fit.probB_ = view.alias(fit.probA_)
  end
  return machine.finish(fit, kernel, X, origin, solver.warning(outcomes))
end

return contests
