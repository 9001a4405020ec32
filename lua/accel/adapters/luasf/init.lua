--- HubertRonald/LuaSF. Every sum runs in the library's order, so results agree to the bit.
local native = require "accel.native"
local regression = require "accel.adapters.luasf.regression"
local samples = require "accel.adapters.luasf.sample"
local statistics = require "accel.adapters.luasf.statistics"

---@type accel.AdaptedFunctions
local functions = {}

---@param list any
---@return accel.CallCost
local function describe(list)
  local is_integer = type(list) == "table" and math.type(rawget(list, 1)) == "integer"
  return { shape = { native.count_rows(list) }, dtype = is_integer and "i64" or "f64" }
end

--- The length from which each statistic of one list gains.
local OF_ONE_LIST = {
  sum = 48,
  mean = 48,
  min = 48,
  max = 48,
  range = 24,
  variance = 24,
  stddev = 24,
  central_moment = 16,
  skewness = 16,
  kurtosis = 16,
  excess_kurtosis = 16,
  summary = 16,
  iqr = 48,
  median = 128,
  quantile = 128,
  percentile = 128,
  mode = 128,
  frequency = 128,
}

for name, least in pairs(OF_ONE_LIST) do
  functions[name] = {
    least = least,
    describe = describe,
    run = function(_, list, parameter)
      local x <close> = samples.read(list)
      return statistics[name](x, parameter)
    end,
  }
end

---@param least integer
---@param statistic fun(x: accel.Sample, y: accel.Sample): any
---@return accel.AdaptedFunction
local function of_two_lists(least, statistic)
  return {
    least = least,
    describe = describe,
    run = function(call, first, second)
      local x <close> = samples.read(first)
      local y <close> = samples.read(second)
      if x.count ~= y.count then call.decline "the shapes do not match" end
      return statistic(x, y)
    end,
  }
end

functions.covariance = of_two_lists(16, statistics.covariance)
functions.correlation = of_two_lists(16, statistics.correlation)
functions.simple_linear_regression = of_two_lists(32, regression.fit)

functions.predict = {
  least = 64,
  size = native.count_second_rows,
  run = regression.predict,
}

return function() return functions end
