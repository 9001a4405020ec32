--- The estimators that hold others.
local calls = require "accel.learn.calls"
local column_choice = require "accel.learn.composition.column_choice"
local describe = require "accel.learn.one_row.describe"
local failure = require "accel.util.failure"
local members = require "accel.learn.composition.members"
local none = require "accel.util.none"
local steps = require "accel.learn.one_row.steps"

---@type table<string, accel.Describer>
local describers = {}

--- Steps go by position, so a member that has been fitted apart must still take what it is given.
---@param read accel.ModelReader
---@param model any
---@param width integer of what it is given
---@param names string[]? of those columns
---@return accel.RowMethods
local function describe_member(read, model, width, names)
  if model == "passthrough" then
    return { transform = { { kind = "pass", model = "passthrough", width = width } } }
  end
  local methods = describe.model(read, model)
  if model.n_features_in_ ~= width then
    failure.raise("it is given %d columns, but was fitted on %d", width, model.n_features_in_)
  end
  for i, name in ipairs(names and read:get(model, "feature_names_in_") or {}) do
    if name ~= (names or {})[i] then
      failure.raise "it was fitted on other columns than it is given"
    end
  end
  return methods
end

---@param ... any as for `describe_member`
---@return accel.RowStep[]
local function describe_transformer(...)
  return describe_member(...).transform or failure.raise "it has no transform"
end

function describers.Pipeline(read, model)
  read:deeply(read:get(model, "steps"))
  local list = calls.parameters(getmetatable(model).definition, model).steps
  local last = table.remove(list)
  local before, width, names = {}, model.n_features_in_, read:get(model, "feature_names_in_")
  for _, step in ipairs(list) do
    if step[2] ~= "passthrough" then
      local own = members.within("step", step[1], describe_transformer, read, step[2], width, names)
      before, width, names = steps.join(before, own), steps.width_after(own), nil
    end
  end
  local methods = members.within("step", last[1], describe_member, read, last[2], width, names)
  for name, own in pairs(methods) do
    methods[name] = steps.join(before, own)
  end
  return methods
end

---@param read accel.ModelReader
---@param model table
---@param member accel.Member
---@param weight number?
---@return { positions: integer[], steps: accel.RowStep[] }
local function describe_branch(read, model, member, weight)
  local all_names = read:get(model, "feature_names_in_")
  local positions = column_choice.positions(member[3], all_names, model.n_features_in_)
  local names = all_names and {}
  for i, position in ipairs(names and positions or {}) do
    names[i] = all_names[position]
  end
  local own = describe_transformer(read, member[2], #positions, names)
  steps.name_columns(own, names or positions)
  if not weight then return { positions = positions, steps = own } end
  local width, weights = steps.width_after(own), {}
  for i = 1, width do
    weights[i] = weight + 0.0
  end
  local check = { kind = "check", model = "its weight", width = width }
  check.limit, check.takes_nan = math.huge, true
  return {
    positions = positions,
    steps = steps.join(own, check, { kind = "multiply", values = weights }),
  }
end

function describers.ColumnTransformer(read, model)
  local weights = read:parameter(model, "transformer_weights")
  steps.check_fields(model)
  local list = read:deeply(read:get(model, "transformers_"))
  local split = { kind = "split", branches = {}, outputs = 0 }
  for _, member in ipairs(list) do
    if member[2] ~= "drop" and #member[3] > 0 then
      local weight = weights ~= none and read:get(weights, member[1]) or nil
      local branch =
        members.within("transformer", member[1], describe_branch, read, model, member, weight)
      table.insert(split.branches, branch)
      split.outputs = split.outputs + steps.width_after(branch.steps)
    end
  end
  return { transform = { split } }
end

function describers.GridSearchCV(read, model)
  local best = read:get(model, "best_estimator_")
  if not best then failure.raise "refit was false, so there is no best_estimator_" end
  return describe_member(read, best, model.n_features_in_, read:get(model, "feature_names_in_"))
end

return describers
