local failure = require "accel.util.failure"
local steps = require "accel.learn.one_row.steps"

---@type table<string, accel.Describer>
local describers = {}

function describers.StandardScaler(read, model)
  local centres, scales = read:parameter(model, "with_mean"), read:parameter(model, "with_std")
  if (centres and not model.mean_) or (scales and not model.scale_) then
    failure.raise "with_mean or with_std was turned on after the fit; fit again"
  end
  return {
    transform = steps.join(
      steps.check(read, model),
      centres and steps.by_column("subtract", read, model, "mean_"),
      scales and steps.by_column("divide", read, model, "scale_")
    ),
  }
end

function describers.MinMaxScaler(read, model)
  local ends = read:parameter(model, "clip") and read:items(read:parameter(model, "feature_range"))
  return {
    transform = steps.join(
      steps.check(read, model),
      steps.by_column("multiply", read, model, "scale_"),
      steps.by_column("add", read, model, "min_"),
      ends and { kind = "clip", values = { ends[1] + 0.0, ends[2] + 0.0 } }
    ),
  }
end

function describers.MaxAbsScaler(read, model)
  return {
    transform = steps.join(
      steps.check(read, model),
      steps.by_column("divide", read, model, "scale_"),
      read:parameter(model, "clip") and { kind = "clip", values = { -1.0, 1.0 } }
    ),
  }
end

return describers
