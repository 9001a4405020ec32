--- LuaSF's least-squares line, with its table of diagnostics.
local failure = require "accel.util.failure"
local native = require "accel.native"
local numbers = require "accel.adapters.numbers"

local regression = {}

--- The library reports anything smaller as the integer 0.
local NEGLIGIBLE <const> = 1e-12

---@param value number
---@return number
local function unless_negligible(value)
  return value ~= 0 and math.abs(value) < NEGLIGIBLE and 0 or value
end

---@param top number
---@param bottom number
---@return number?
local function ratio(top, bottom) return bottom ~= 0 and top / bottom or nil end

---@param x accel.Array
---@param slope number
---@param intercept number
---@return accel.Array
local function line_at(x, slope, intercept)
  local heights = numbers.map("multiply", x, slope)
  return numbers.map("add", heights, intercept, heights)
end

--- How much of y the line explains; nothing is said of a constant y.
---@param model table
local function add_goodness(model)
  if model.sst > 0 then
    model.r = model.sxy / math.sqrt(model.sxx * model.syy)
    model.r_squared = unless_negligible(1 - model.sse / model.sst)
    model.adjusted_r_squared = 1 - (1 - model.r_squared) * (model.n - 1) / model.degrees_freedom
  end
end

---@param model table
local function add_uncertainty(model)
  local mse = model.sse / model.degrees_freedom
  local leverage_at_zero = 1 / model.n + model.mean_x * model.mean_x / model.sxx
  model.mse, model.rmse, model.residual_standard_error = mse, math.sqrt(mse), math.sqrt(mse)
  model.standard_error_slope = math.sqrt(mse / model.sxx)
  model.standard_error_intercept = math.sqrt(mse * leverage_at_zero)
  model.t_slope = ratio(model.slope, model.standard_error_slope)
  model.t_intercept = ratio(model.intercept, model.standard_error_intercept)
  model.anova = {
    regression = { df = 1, ss = model.ssr, ms = model.ssr, f = ratio(model.ssr, mse) },
    residual = { df = model.degrees_freedom, ss = model.sse, ms = mse },
    total = { df = model.n - 1, ss = model.sst },
  }
end

---@param x accel.Sample
---@param y accel.Sample
---@return table
function regression.fit(x, y)
  x:require_count(3)
  local model = { n = x.count, degrees_freedom = x.count - 2, mean_x = x:mean(), mean_y = y:mean() }
  model.sxx, model.syy, model.sxy = x:comoment(x), y:comoment(y), x:comoment(y)
  if model.sxx == 0 or model.sxx ~= model.sxx then failure.raise "the values do not vary" end
  model.slope = model.sxy / model.sxx
  model.intercept = model.mean_y - model.slope * model.mean_x
  model.coefficients = { slope = model.slope, intercept = model.intercept }
  local fitted <close> = line_at(x.values, model.slope, model.intercept)
  local residuals <close> = numbers.map("subtract", y.values, fitted)
  model.fitted_values = native.write_numbers(fitted)
  model.residuals = native.write_numbers(residuals)
  model.sst = unless_negligible(model.syy)
  model.ssr = unless_negligible(native.sum_powers(fitted, model.mean_y, 2))
  model.sse = unless_negligible(native.sum_powers(residuals, 0, 2))
  add_goodness(model)
  add_uncertainty(model)
  return model
end

---@param call accel.AdaptedCall
---@param model any
---@param list any
---@return number[]
function regression.predict(call, model, list)
  if
    type(model) ~= "table"
    or math.type(model.slope) ~= "float"
    or not math.type(model.intercept)
  then
    call.decline "an argument is of another kind"
  end
  local x <close> = numbers.read_list(list)
  local heights <close> = line_at(x.values, model.slope, model.intercept)
  return native.write_numbers(heights)
end

return regression
