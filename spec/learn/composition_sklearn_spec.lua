-- The preprocessors, pipelines and searches against scikit-learn's, from fixtures/make_composition.py.
local accel = require "accel"
local fixtures = require "spec.fixtures.composition"
local learn = require "accel.learn"
local machine = require "spec.helpers.machine"

local data = fixtures.data

local function build(value)
  if type(value) ~= "table" then return value end
  local built = {}
  for key, item in pairs(value) do
    if key ~= "class" then built[key] = build(item) end
  end
  return value.class and learn[value.class](built) or built
end

local function frame_of(source, names, on)
  local columns = {}
  for _, name in ipairs(names) do
    local cells = data[source][name]
    columns[name] = type(cells[1]) == "string" and cells or accel.array(cells, { dtype = on.dtype })
  end
  return accel.frame(columns, { names = names, device = on.device })
end

local function by_column(result)
  if accel.is_array(result) then return result:t() end
  local columns = {}
  for i, name in ipairs(result.names) do
    columns[i] = result:col(name)
  end
  return columns
end

local function weights_of(case)
  local options = {}
  for _, name in ipairs(case.weighted) do
    options[name] = data.weights
  end
  return options
end

local checks = {}

function checks.transformer(case, X, _, on)
  local model = build(case.model):fit(X)
  local result = model:transform(frame_of(case.queries, case.columns, on):head(5))
  assert.equal(on.device, result.device)
  assert.close(case.transform, by_column(result), on.tolerance, "transform")
  assert.same(case.names, model:get_feature_names_out())
  for name, expected in pairs(case.fields) do
    assert.close(expected, model[name], on.tolerance, name)
  end
  if case.inverse then
    assert.close(case.inverse, by_column(model:inverse_transform(result)), on.tolerance, "inverse")
  end
end

function checks.predictor(case, X, y, on)
  local model, queries =
    build(case.model):fit(X, y, weights_of(case)), frame_of("new", case.columns, on)
  for method, expected in pairs(case.answers or {}) do
    assert.close(expected, model[method](model, queries), on.tolerance, method)
    for row = 1, model[method .. "_one"] and #queries or 0 do
      local found = model[method .. "_one"](model, queries:row(row))
      assert.close(expected[row], found, on.tolerance, method .. "_one")
    end
  end
  assert.close(case.score, model:score(X, y), on.tolerance, "score")
  return model
end

function checks.validation(case, X, y, on)
  local options = build(case.options)
  options.params = weights_of(case)
  assert.close(case.scores, learn.cross_val_score(build(case.model), X, y, options), on.tolerance)
end

function checks.search(case, X, y, on)
  local search = checks.predictor(case, X, y, on)
  for name, expected in pairs(case.results) do
    assert.close(expected, search.cv_results_[name], on.tolerance, name)
  end
  for name, expected in pairs(case.fields) do
    assert.close(expected, search[name], on.tolerance, name)
  end
end

for _, device in ipairs(machine.devices) do
  for dtype, tolerance in pairs { f64 = 1e-8, f32 = 2e-3 } do
    local on = { device = device, dtype = dtype, tolerance = tolerance }
    -- To save time, other devices have each case in only one of the two types.
    local stride = device == "cpu" and 1 or 2

    it(("composed models on %s in %s are scikit-learn's #library"):format(device, dtype), function()
      local _ <close> = machine.logged { log_level = "error" }
      local failures = {}
      for number = dtype == "f32" and stride or 1, #fixtures, stride do
        local case = fixtures[number]
        local X, y = frame_of("seen", case.columns, on), data.targets[case.target]
        local ok, problem = pcall(checks[case.kind], case, X, y, on)
        if not ok then
          table.insert(
            failures,
            ("%d, %s: %s"):format(number, build(case.model), tostring(problem))
          )
        end
      end
      assert.equal("", table.concat(failures, "\n"))
    end)
  end
end
