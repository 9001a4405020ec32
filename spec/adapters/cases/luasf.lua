-- Calls of LuaSF, all exact.
local elements = require "spec.adapters.cases.elements"

local cases = {}

function cases.labels() return {} end

-- A function among the arguments stands for a list of `length` of its elements.
local function add(call, about, length, wanted, declines)
  cases[#cases + 1] = {
    call = call,
    name = ("%s of %d %s"):format(call, length, about),
    declines = declines,
    arguments = function(random)
      local arguments = {}
      for i, value in ipairs(wanted) do
        arguments[i] = type(value) == "function" and random.list(length, value) or value
      end
      if wanted.edit then wanted.edit(table.unpack(arguments)) end
      return table.unpack(arguments)
    end,
  }
end

local floats, mixed = elements.floats, elements.mixed
local SUMS = { "sum", "mean", "min", "max", "range", "variance", "stddev" }
local SHAPES = { "skewness", "kurtosis", "excess_kurtosis" }
local ORDERS = { "median", "iqr", "mode", "frequency", "summary" }
local PAIRS = { "covariance", "correlation", "simple_linear_regression" }

local kinds = {
  { "floats", floats },
  { "integers", elements.integers },
  { "huge integers", elements.huge_integers },
  { "mixed", mixed },
  { "far from 0", function(random) return 1e9 + random.float() end },
  {
    "integers, then floats",
    function(random, i) return i < 90 and (1 << 52) + i or random.float() end,
  },
}

for _, kind in ipairs(kinds) do
  local about, element = table.unpack(kind)
  for _, calls in ipairs { SUMS, SHAPES, ORDERS } do
    for _, call in ipairs(calls) do
      add(call, about, 101, { element })
    end
  end
  for _, call in ipairs(PAIRS) do
    add(call, about, 100, { element, mixed })
  end
  add("median", about, 100, { element })
  add("central_moment", about, 100, { element, 5 })
  add("quantile", about, 100, { element, 0.37 })
  add("quantile", about .. " at the top", 100, { element, 1 })
  add("percentile", about, 101, { element, 90 })
  add("predict", about, 100, { { slope = 0.3, intercept = 2 }, element })
end

local function constant(value)
  return function() return value end
end

for _, call in ipairs(SUMS) do
  add(call, "with NaN", 100, { elements.unbounded })
  add(call, "zeros and ones", 100, { elements.sparse })
end
for _, alias in ipairs { "sumF", "avF", "stvF", "frecuencyF" } do
  add(alias, "floats", 100, { floats })
end
add("pearson", "floats", 100, { floats, floats })
add("pearson_correlation", "floats", 100, { floats, floats })
add("min", "with NaN first", 100, { floats, edit = function(x) x[1] = 0 / 0 end })
add("central_moment", "to a fraction", 100, { floats, 1.5 })
-- The mean of a hundred tenths is not quite a tenth, so the library sees some variance.
add("correlation", "tenths", 100, { constant(0.1), floats })
add(
  "simple_linear_regression",
  "on a line",
  100,
  { function(_, i) return i / 7 end, function(_, i) return i / 3 end }
)
add("simple_linear_regression", "on a level", 100, { floats, constant(4) })

local function endless(x) setmetatable(x, { __index = { [101] = 5 } }) end

add("sum", "strings", 100, { elements.strings }, "an element is not a number")
add("median", "strings", 101, { elements.strings }, "an element is not a number")
add(
  "mean",
  "with a hole",
  100,
  { floats, edit = function(x) x[9] = nil end },
  "an element is not a number"
)
add(
  "sum",
  "and an __index",
  100,
  { floats, edit = endless },
  "a list's __index supplies more elements"
)
add("mean", "floats", 0, { floats }, "a table is empty")
add("variance", "floats", 1, { floats }, "there are too few values")
add("summary", "floats", 1, { floats }, "there are too few values")
add("simple_linear_regression", "floats", 2, { floats, floats }, "there are too few values")
add("quantile", "past 1", 100, { floats, 1.5 }, "an argument is out of range")
add("percentile", "without p", 100, { floats }, "an argument is out of range")
add("central_moment", "of order 0", 100, { floats, 0 }, "an argument is out of range")
add(
  "predict",
  "by an integer slope",
  100,
  { { slope = 2, intercept = 1 }, mixed },
  "an argument is of another kind"
)
add(
  "covariance",
  "and 99",
  100,
  { floats, floats, edit = function(_, y) y[100] = nil end },
  "the shapes do not match"
)
add("correlation", "fours", 100, { floats, constant(4) }, "the values do not vary")
add("skewness", "fours", 100, { constant(4) }, "the values do not vary")
add("simple_linear_regression", "fours", 100, { constant(4), floats }, "the values do not vary")
add(
  "mode",
  "ones of both kinds",
  90,
  { elements.sparse },
  "equal elements differ in subtype or sign"
)

return cases
