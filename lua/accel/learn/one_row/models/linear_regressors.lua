local steps = require "accel.learn.one_row.steps"

---@type accel.Describer
return function(read, model)
  local scores = steps.linear(read, model)
  return { predict = steps.join(scores, model.coef_.ndim == 1 and { kind = "only_value" }) }
end
