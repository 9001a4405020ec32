--- LuaSF's descriptive, shape and bivariate statistics. It words its own refusals.
local failure = require "accel.util.failure"
local native = require "accel.native"
local numbers = require "accel.adapters.numbers"

---@type table<string, fun(x: accel.Sample, parameter: any): any>
local statistics = {}

---@param value any
---@param least number
---@param most number
local function require_between(value, least, most)
  if type(value) ~= "number" or not (value >= least and value <= most) then
    failure.raise "an argument is out of range"
  end
end

---@param spread number
---@return number spread
local function require_spread(spread)
  if spread <= 0 or spread ~= spread then failure.raise "the values do not vary" end
  return spread
end

function statistics.sum(x) return x:sum() end

function statistics.mean(x) return x:mean() end

function statistics.min(x) return (x:extremes()) end

function statistics.max(x) return (select(2, x:extremes())) end

function statistics.range(x)
  local lowest, highest = x:extremes()
  return highest - lowest
end

function statistics.covariance(x, y)
  x:require_count(2)
  return x:comoment(y) / (x.count - 1)
end

function statistics.variance(x) return statistics.covariance(x, x) end

function statistics.stddev(x) return math.sqrt(statistics.variance(x)) end

function statistics.correlation(x, y)
  local scale = require_spread(statistics.stddev(x)) * require_spread(statistics.stddev(y))
  return statistics.covariance(x, y) / scale
end

function statistics.central_moment(x, order)
  x:require_count(2)
  require_between(order, 1, math.huge)
  return native.sum_powers(x.values, x:mean(), order) / x.count
end

function statistics.skewness(x)
  local spread = require_spread(statistics.central_moment(x, 2))
  return statistics.central_moment(x, 3) / spread ^ 1.5
end

function statistics.kurtosis(x)
  local spread = require_spread(statistics.central_moment(x, 2))
  return statistics.central_moment(x, 4) / (spread * spread)
end

function statistics.excess_kurtosis(x) return statistics.kurtosis(x) - 3 end

--- A fraction that falls on an element gives that element, so an integer stays one.
function statistics.quantile(x, fraction)
  require_between(fraction, 0, 1)
  local place = 1 + (x.count - 1) * fraction
  local below = math.floor(place)
  local low, share = numbers.at(x:sorted(), below), place - below
  if share == 0 then return low end
  return low * (1 - share) + numbers.at(x:sorted(), below + 1) * share
end

function statistics.median(x) return statistics.quantile(x, 0.5) end

function statistics.percentile(x, percent)
  require_between(percent, 0, 100)
  return statistics.quantile(x, percent / 100)
end

function statistics.iqr(x) return statistics.quantile(x, 0.75) - statistics.quantile(x, 0.25) end

--- The distinct values in order, and how often each comes.
---@param x accel.Sample
---@return accel.Numbers, accel.Array
local function tally(x)
  local starts <close>, counts = native.find_runs(x:sorted().values)
  return numbers.take(x:sorted(), starts), counts
end

function statistics.frequency(x)
  local distinct <close>, tallies = tally(x)
  local _ <close> = tallies
  local values, counts = numbers.write(distinct), native.write_numbers(tallies)
  return { values = values, counts = counts, g = values, c = counts }
end

function statistics.mode(x)
  local distinct <close>, tallies = tally(x)
  local _ <close> = tallies
  return numbers.at(distinct, (select(2, native.find_extremes(tallies))))
end

function statistics.summary(x)
  local summary = { count = x.count, mean = x:mean(), median = statistics.median(x) }
  summary.min, summary.max = x:extremes()
  summary.variance = statistics.variance(x)
  summary.stddev = math.sqrt(summary.variance)
  return summary
end

return statistics
