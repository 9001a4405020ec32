local steps = require "accel.learn.one_row.steps"

--- Two classes share one score, which is the second's lead over the first.
---@type accel.Describer
return function(read, model)
  local scores, count = steps.linear(read, model)
  local by_class = steps.join(scores, count == 1 and { kind = "against_zero" })
  local label = steps.label(read, model, math.max(count, 2))
  return {
    decision_function = steps.join(scores, count == 1 and { kind = "only_value" }),
    predict = steps.join(by_class, { kind = "argmax" }, label),
    predict_proba = model.predict_proba and steps.join(by_class, { kind = "softmax" }),
  }
end
