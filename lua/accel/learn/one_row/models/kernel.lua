--- The kernel methods.
local failure = require "accel.util.failure"
local steps = require "accel.learn.one_row.steps"

---@type table<string, accel.Describer>
local describers = {}

--- The steps from a row to its kernel values with the rows of a fitted matrix.
---@param read accel.ModelReader
---@param model table
---@param field string
---@return accel.RowStep[]
local function kernel_values(read, model, field)
  local form, rows = read:get(model, "_kernel"), read:matrix(model, field, model.n_features_in_)
  local gamma = read:get(model, "_gamma") + 0.0
  if form == "rbf" then
    return { { kind = "distances", rows = rows }, { kind = "rbf", values = { gamma } } }
  end
  local values = { gamma, read:get(model, "_coef0") + 0.0 }
  values[3] = form == "poly" and read:get(model, "_degree") or nil
  return steps.join(
    { kind = "project", rows = rows },
    form ~= "linear" and { kind = form, values = values }
  )
end

--- The steps to a decision for each pair of classes, or to the only one.
---@param read accel.ModelReader
---@param model table
---@return accel.RowStep[]
local function decisions(read, model)
  local form, count, pair_count = read:get(model, "_kernel"), #model.support_, #model.intercept_
  if form == "linear" then return (steps.linear(read, model)) end
  local values = form == "precomputed"
      and { kind = "take", positions = read:vector(model, "support_", count) }
    or kernel_values(read, model, "support_vectors_")
  local sums = { kind = "project", rows = read:matrix(model, "dual_coef_", count) }
  if pair_count > 1 then
    sums.kind, sums.counts = "pair_sums", read:vector(model, "n_support_", #sums.rows + 1)
    steps.check_fields(model)
  end
  local offsets = { kind = "add", values = read:vector(model, "intercept_", pair_count) }
  return steps.join(steps.check(read, model), values, sums, offsets)
end

function describers.SVR(read, model)
  return { predict = steps.join(decisions(read, model), { kind = "only_value" }) }
end

--- With two classes a positive decision is for the second, and with more for the first of a pair.
function describers.SVC(read, model)
  local count, decided = #model.n_support_, decisions(read, model)
  local shape, breaks_ties =
    read:parameter(model, "decision_function_shape"), read:parameter(model, "break_ties")
  if breaks_ties and shape == "ovo" then
    failure.raise 'break_ties needs decision_function_shape = "ovr"'
  end
  local leads = steps.join(decided, count == 2 and { kind = "multiply", values = { -1.0 } })
  local scores = steps.join(leads, { kind = "vote_scores", outputs = count })
  local standings = breaks_ties and count > 2 and scores
    or steps.join(leads, { kind = "votes", outputs = count })
  local has_sigmoids = #read:get(model, "probA_") > 0
  return {
    decision_function = count == 2 and steps.join(decided, { kind = "only_value" })
      or shape == "ovr" and scores
      or decided,
    predict = steps.join(standings, { kind = "argmax" }, steps.label(read, model, count)),
    predict_proba = has_sigmoids and steps.join(
      leads,
      { kind = "multiply", values = read:vector(model, "probA_", #model.intercept_) },
      { kind = "add", values = read:vector(model, "probB_", #model.intercept_) },
      { kind = "couple", outputs = count }
    ) or nil,
  }
end

function describers.KernelRidge(read, model)
  local duals, by_target = read:plain(read:get(model, "dual_coef_")), {}
  local is_single = model.dual_coef_.ndim == 1
  for target = 1, is_single and 1 or #duals[1] do
    by_target[target] = {}
    for i, dual in ipairs(duals) do
      by_target[target][i] = is_single and dual or dual[target]
    end
  end
  return {
    predict = steps.join(
      steps.check(read, model),
      read:get(model, "_kernel") ~= "precomputed" and kernel_values(read, model, "X_fit_"),
      { kind = "project", rows = by_target },
      is_single and { kind = "only_value" }
    ),
  }
end

return describers
