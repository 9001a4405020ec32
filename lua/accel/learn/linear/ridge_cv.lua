--- Ridge regression and classification that choose their own penalty.
local algebra = require "accel.learn.algebra"
local alpha_search = require "accel.learn.linear.alpha_search"
local array = require "accel.array"
local classifier = require "accel.learn.linear.classifier"
local failure = require "accel.util.failure"
local is = require "accel.util.constraints"
local leave_one_out = require "accel.learn.linear.leave_one_out"
local native = require "accel.native"
local none = require "accel.util.none"
local options = require "accel.util.options"
local progress = require "accel.progress"
local reduce = require "accel.array.reduce"
local regressor = require "accel.learn.linear.regressor"
local ridge = require "accel.learn.linear.ridge"
local scorers = require "accel.learn.selection.scorers"
local solvers = require "accel.learn.linear.solvers"
local splits = require "accel.learn.selection.splits"

---@class accel.PenaltyTrials
---@field merits accel.Array a row for each penalty, and a column or one for each target; more is better
---@field results accel.Array? rows × targets × penalties
---@field fit_with accel.FitWith?

---@param m accel.Algebra
---@param parameters table
---@param data accel.Data
---@return accel.PenaltyTrials
local function by_squares(m, parameters, data)
  local X, alphas, targets = data.X, parameters.alphas, assert(data.Y).shape[2]
  local totals = m:keep(array.full({ #alphas, targets }, 0, array.widest_real(X.device), X.device))
  local results = parameters.store_cv_results
      and m:keep(native.empty({ #X, targets, #alphas }, X.dtype, X.device))
    or nil
  local fit_with = leave_one_out.run(m, data, alphas, function(one, number, range, misses)
    local squares, total = one:map("square", misses), one:slice(totals, number)
    native.ops.map(total, "add", total.dtype, total, one:along("sum", squares, 1))
    if results then array.assign(one:slice(results, range, {}, number), squares) end
    progress.report((range[1] - 1 + (range[2] - range[1]) * number / #alphas) / #X)
  end)
  return { merits = m:map("divide", totals, -#X), results = results, fit_with = fit_with }
end

---@param m accel.Algebra
---@param parameters table
---@param data accel.Data
---@param context accel.FitContext
---@return accel.PenaltyTrials
local function by_scoring(m, parameters, data, context)
  local X, Y, alphas, merits = data.X, assert(data.Y), parameters.alphas, {}
  local predicted = m:keep(native.empty({ #X, Y.shape[2], #alphas }, X.dtype, X.device))
  local roots = data.weights and m:column(m:divisors(m:map("sqrt", data.weights)))
  local fit_with = leave_one_out.run(m, data, alphas, function(one, number, range, misses)
    local unscaled = one:map("divide", misses, roots and one:slice(roots, range) or 1)
    array.assign(
      one:slice(predicted, range, {}, number),
      one:map("subtract", one:slice(Y, range), unscaled)
    )
  end)
  local apart = parameters.alpha_per_target and Y.shape[2] > 1
  for number = 1, #alphas do
    local one <close> = algebra.workspace()
    merits[number] = {}
    for target = 1, apart and Y.shape[2] or 1 do
      local own = one:slice(predicted, {}, apart and { target, target } or {}, number)
      local wanted = apart and { y = one:slice(Y, {}, target) } or context
      merits[number][target] =
        alpha_search.score(one, parameters.scoring, own, wanted, data.weights)
    end
  end
  local results = parameters.store_cv_results and predicted or nil
  return { merits = m:keep(array.from(merits, "scores")), results = results, fit_with = fit_with }
end

---@param m accel.Algebra
---@param parameters table
---@param data accel.Data
---@param context accel.FitContext
---@return accel.PenaltyTrials
local function try_penalties(m, parameters, data, context)
  if (data.weights and reduce.whole("count_nonzero", data.weights) or #data.X) < 2 then
    failure.raise "X has only 1 row with any weight, and leaving rows out needs 2"
  end
  if parameters.cv == none then
    return (parameters.scoring == none and by_squares or by_scoring)(m, parameters, data, context)
  end
  for _, name in ipairs { "store_cv_results", "alpha_per_target" } do
    if parameters[name] then failure.raise("%s cannot be used with cv", name) end
  end
  local means = alpha_search.on_folds(m, parameters, data.X, context)
  return { merits = m:column(m:keep(array.from(means, "scores"))) }
end

---@param m accel.Algebra
---@param parameters table
---@param data accel.Data
---@param context accel.FitContext
---@return accel.LinearFit
local function solve(m, parameters, data, context)
  if type(parameters.alphas) == "number" then parameters.alphas = { parameters.alphas } end
  local trials, alphas = try_penalties(m, parameters, data, context), parameters.alphas
  local merits = trials.merits
  if not parameters.alpha_per_target then merits = m:column(m:along("mean", merits, 2)) end
  local known = m:where(m:map("isnan", merits), -math.huge, merits)
  if reduce.whole("min", m:along("max", known, 1)) == -math.huge then
    failure.raise "no penalty in alphas has a finite score"
  end
  local chosen, best = array.totable(m:along("argmax", known, 1)), m:along("max", known, 1)
  for target, number in ipairs(chosen) do
    chosen[target] = alphas[number]
  end
  local fields =
    { alpha_ = chosen[1], best_score_ = array.totable(best)[1], cv_results_ = trials.results }
  if #chosen > 1 then
    fields.alpha_, fields.best_score_ = m:keep(array.from(chosen, "alphas")), best
  end
  if not trials.fit_with then
    local found = ridge.solve(m, { alpha = chosen[1] }, data)
    found.fields = fields
    return found
  end
  local columns, means = trials.fit_with(#chosen > 1 and chosen or chosen[1])
  return solvers.through_means(m, columns, means, fields)
end

local penalty = is.number { above = 0 }

local common = {
  alphas = { is.any_of(penalty, is.vector_of(penalty)), default = { 0.1, 1.0, 10.0 } },
  cv = { splits.constraint, default = none },
  scoring = { scorers.constraint, default = none },
  store_cv_results = { is.boolean, default = false },
}

local state = {
  alpha_ = { regressor.per_target },
  best_score_ = { regressor.per_target },
  cv_results_ = {
    "rows",
    "second",
    "third",
    may_lack_last = true,
    any_value = true,
    optional = true,
  },
}

return {
  RidgeCV = regressor.define {
    name = "RidgeCV",
    parameters = options.merge(common, { alpha_per_target = { is.boolean, default = false } }),
    state = state,
    solve = function(m, parameters, data, context)
      local found = solve(m, parameters, data, context)
      local results = found.fields.cv_results_
      if results and context.y.ndim == 1 then found.fields.cv_results_ = m:slice(results, {}, 1) end
      return found
    end,
  },
  RidgeClassifierCV = classifier.define {
    name = "RidgeClassifierCV",
    parameters = common,
    state = state,
    solve = function(m, parameters, X, context)
      return solve(m, parameters, ridge.class_data(m, parameters, X, context), context)
    end,
  },
}
