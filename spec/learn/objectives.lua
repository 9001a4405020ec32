-- What each iterative linear model minimises, in plain Lua, from scikit-learn's user guide.
local accel = require "accel"

local objectives = {}

local function plain(value) return accel.is_array(value) and value:totable() or value end

local function fold(list, term)
  local total = 0
  for i, item in ipairs(list) do
    total = total + term(item, i)
  end
  return total
end

-- The scores of each row, and the sums of the coefficients' sizes and squares.
local function describe(fit, X)
  local coef, intercepts, scores = plain(fit.coef_), plain(fit.intercept_), {}
  if type(intercepts) == "number" then
    coef, intercepts = { coef }, { intercepts }
  end
  for i, row in ipairs(X) do
    scores[i] = {}
    for c, w in ipairs(coef) do
      scores[i][c] = intercepts[c] + fold(w, function(value, f) return value * row[f] end)
    end
  end
  local l1 = fold(coef, function(w) return fold(w, math.abs) end)
  local l2 = fold(coef, function(w)
    return fold(w, function(value) return value * value / 2 end)
  end)
  return scores, l1, l2, intercepts
end

local function class_weight(model, y, weights, label)
  if model.class_weight == accel.none then return 1 end
  if model.class_weight ~= "balanced" then return model.class_weight[label] or 1 end
  local own = fold(weights, function(weight, i) return y[i] == label and weight or 0 end)
  return fold(weights, math.abs) / #model.classes_ / own
end

function objectives.ElasticNet(model, fit, X, y, weights)
  local scores, l1, l2 = describe(fit, X)
  local squares = fold(scores, function(row, i)
    local targets = type(y[i]) == "table" and y[i] or { y[i] }
    return weights[i] * fold(row, function(score, t) return (score - targets[t]) ^ 2 end)
  end)
  local ratio = model.l1_ratio or 1
  return squares / 2 / fold(weights, math.abs) + model.alpha * (ratio * l1 + (1 - ratio) * l2)
end

objectives.Lasso = objectives.ElasticNet

function objectives.LogisticRegression(model, fit, X, y, weights)
  local scores, l1, l2 = describe(fit, X)
  local classes = plain(model.classes_)
  local loss = fold(scores, function(row, i)
    if #row == 1 then row = { 0, row[1] } end
    local own = fold(row, function(score, c) return classes[c] == y[i] and score or 0 end)
    local odds = fold(row, function(score) return math.exp(score - own) end)
    return weights[i] * class_weight(model, y, weights, y[i]) * math.log(odds)
  end)
  if model.penalty == accel.none then return loss end
  return loss + (model.l1_ratio * l1 + (1 - model.l1_ratio) * l2) / model.C
end

local function machine(model, fit, X, shortfall)
  local scores, l1, l2, intercepts = describe(fit, X)
  local power = model.loss:find "^squared" and 2 or 1
  local loss = fold(scores, function(row, i)
    return fold(row, function(score, c)
      local lack, weight = shortfall(score, i, c)
      return weight * math.max(lack, 0) ^ power
    end)
  end)
  local of_intercepts = fold(intercepts, function(intercept)
    local size = math.abs(intercept / model.intercept_scaling)
    return model.penalty == "l1" and size or size * size / 2
  end)
  return model.C * loss + (model.penalty == "l1" and l1 or l2) + of_intercepts
end

function objectives.LinearSVC(model, fit, X, y, weights)
  local classes = plain(model.classes_)
  return machine(model, fit, X, function(score, i, c)
    local is_own = y[i] == classes[#classes == 2 and 2 or c]
    local extra = (is_own or #classes == 2) and class_weight(model, y, weights, y[i]) or 1
    return 1 - (is_own and score or -score), weights[i] * extra
  end)
end

function objectives.LinearSVR(model, fit, X, y, weights)
  return machine(
    model,
    fit,
    X,
    function(score, i) return math.abs(score - y[i]) - model.epsilon, weights[i] end
  )
end

return objectives
