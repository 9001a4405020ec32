-- The problems of spec/fixtures/make_forest.py, and what the forests' specs share.
local accel = require "accel"
local fixtures = require "spec.fixtures.forest"

local cases = {}

function cases.uniform(rows, columns)
  local state, values = 1, {}
  for i = 1, rows * columns do
    state = state * 48271 % 2147483647
    values[i] = state / 2147483647
  end
  return accel.array(values):reshape { rows, columns }
end

local function digits()
  local pixels = {}
  for i, letters in ipairs(fixtures.data.digits.letters) do
    pixels[i] = { letters:byte(1, -1) }
  end
  return accel.array(pixels) - ("a"):byte(), accel.array(fixtures.data.digits.labels)
end

local u = cases.uniform(6000, 7)
local x, noise, first = u:slice({}, { 1, 6 }), u:slice({}, 7) - 0.5, u:slice({}, 1)
local score = (6 * first):sin() + 4 * x:slice({}, 2) * x:slice({}, 3) + noise
local label, tail = score // 1.5, (1 - x) ^ -0.4

-- Each gives X and y.
cases.problems = {
  digits = digits,
  plain = function() return x, label end,
  skewed = function() return (25 * x):exp(), label end,
  few_valued = function() return x * 4 // 1, label end,
  gapped = function()
    local chances = 0.15 + 0.2 * label:gt(0):astype("f64"):reshape { -1, 1 }
    return accel.where((x * 1000 % 1):lt(chances), 0 / 0, x), label
  end,
  wide = function()
    local wide = cases.uniform(1200, 150)
    return wide, wide:slice({}, 1):gt(0.5):astype "i64"
  end,
  first_column = function() return x, first:gt(0.5):astype "i64" end,
  rare = function() return x, score:gt(3):astype "i64" end,
  smooth = function() return x, score end,
  fine = function() return x:slice({}, { 1, 1 }), (600 * first):sin() end,
  heavy_tailed = function() return tail:slice({}, { 1, 2 }), tail:slice({}, 1) + noise end,
}

-- A small forest, unless the parameters say otherwise.
function cases.forest(class, ...)
  local model = accel.learn[class] { n_estimators = 4, random_state = 0 }
  for _, parameters in ipairs { ... } do
    model:set_params(parameters)
  end
  return model
end

function cases.classifier(...) return cases.forest("RandomForestClassifier", ...) end

function cases.regressor(...) return cases.forest("RandomForestRegressor", ...) end

return cases
