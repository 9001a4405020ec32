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
  local ends = read:parameter(model, "clip") and read:deeply(read:parameter(model, "feature_range"))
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

function describers.Normalizer(read, model)
  local normalize = { kind = "normalize", norm = read:parameter(model, "norm") }
  return { transform = { steps.check(read, model), normalize } }
end

function describers.PolynomialFeatures(read, model)
  local count, terms = model._factors.shape[2], {}
  for _, factors in ipairs(read:matrix(model, "_factors", count)) do
    for k, column in ipairs(factors) do
      terms[k] = terms[k] or {}
      if column > 0 then table.insert(terms[k], column) end
    end
  end
  local products = { kind = "products", terms = terms, outputs = count }
  return { transform = { steps.check(read, model), products } }
end

return describers
