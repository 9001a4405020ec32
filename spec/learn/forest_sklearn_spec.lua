local accel = require "accel"
local cases = require "spec.learn.forest_cases"
local fixtures = require "spec.fixtures.forest"
local machine = require "spec.helpers.machine"

-- More are needed where scores vary by about 0.01 from seed to seed.
local SEEDS = { digits = 12, rare = 24 }

local small = fixtures.data.small

describe("a forest of one tree on all rows and columns", function()
  for _, device in ipairs(machine.devices) do
    for dtype, tolerance in pairs { f32 = 2e-6, f64 = 1e-11 } do
      it(("is scikit-learn's tree on %s in %s"):format(device, dtype), function()
        for i, case in ipairs(fixtures) do
          local rows, name = accel.array(small[case.source], { dtype = dtype }), "case " .. i
          local X, queries = rows:slice { 1, #small.weights }, rows:slice { -#case.predict, -1 }
          local model =
            cases.forest(case.class, case.parameters, { n_estimators = 1, device = device })
          model:fit(
            X,
            small[case.target],
            { sample_weight = case.weighted and small.weights or nil }
          )
          assert.equal(case.leaves, model:apply(X):max(), name)
          assert.close(case.importances, model.feature_importances_, 1e-6, name)
          assert.close(case.predict, model:predict(queries), tolerance, name)
          if case.predict_proba then
            assert.close(case.predict_proba, model:predict_proba(queries), tolerance, name)
          end
        end
      end)
    end
  end
end)

-- Other devices grow the same trees as the CPU, which forest_spec.lua checks on these problems.
describe("a forest is within 0.01 of scikit-learn's, over a few seeds #slow", function()
  for _, case in ipairs(fixtures.data.held_out) do
    it(("on %s data %s"):format(case.name, case.parameters.class_weight or ""), function()
      local _ <close> = machine.logged { device = "cpu" } -- keeps warnings out of the report
      local X, y = cases.problems[case.name]()
      local odd, even, seeds = { 1, -1, 2 }, { 2, -1, 2 }, SEEDS[case.name] or 4
      local score, oob_score, importance = 0, 0, 0
      for seed = 1, seeds do
        local model =
          cases.forest(case.class, case.parameters, { oob_score = true, random_state = seed })
        model:fit(X:slice(odd), y:slice(odd))
        score = score + model:score(X:slice(even), y:slice(even)) / seeds
        oob_score = oob_score + model.oob_score_ / seeds
        importance = importance + model.feature_importances_[1] / seeds
      end
      assert.near(case.score, score, 0.01)
      assert.near(case.oob_score, oob_score, 0.01)
      assert.near(case.first_importance, importance, 0.04)
    end)
  end
end)
