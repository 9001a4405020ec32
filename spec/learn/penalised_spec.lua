-- The linear models that choose a penalty, classify or iterate.
local accel = require "accel"
local fixtures = require "spec.fixtures.penalised"
local learn = require "accel.learn"
local machine = require "spec.helpers.machine"
local objectives = require "spec.learn.objectives"

-- For a direct fit, for an iterative one, and the share by which an objective may be higher.
local TOLERANCES = { f64 = { 1e-8, 2e-3, 2e-9 }, f32 = { 2e-3, 5e-3, 1e-5 } }

local function objective(model, fit, X, y, weights)
  local of_model = objectives[getmetatable(model).__name]
  return of_model(model, fit, X, y, weights or accel.ones(#X):totable())
end

local function check_case(case, device, dtype)
  local direct, iterative, slack = table.unpack(TOLERANCES[dtype])
  local data, tolerance = fixtures.data[case.data], case.usual and iterative or direct
  local X, y = accel.array(data.X, { dtype = dtype, device = device }), data[case.target]
  local weights = case.weighted and data.weights or nil
  local log <close> = machine.logged { log_level = "warn" }
  local model = learn[case.name](case.parameters):fit(X, y, { sample_weight = weights })
  assert.equal("", table.concat(log))
  for _, peer in ipairs(case.usual and { case.usual, case.fields } or {}) do
    local excess = objective(model, model, data.X, y, weights)
        / objective(model, peer, data.X, y, weights)
      - 1
    assert(excess <= slack, "the objective is higher by a share of " .. excess)
  end
  for name, expected in pairs(case.fields) do
    assert.close(expected, model[name], tolerance, name)
  end
  for name, expected in pairs(case.answers) do
    assert.close(expected, model[name](model, X:slice { 1, 2 }), tolerance, name)
  end
  assert.close(case.score, model:score(X, y, { sample_weight = weights }), tolerance, "score")
end

for _, device in ipairs(machine.devices) do
  describe("on " .. device .. " #library,", function()
    for dtype in pairs(TOLERANCES) do
      it("penalised fits in " .. dtype .. " are scikit-learn's, or better", function()
        local failures = {}
        for number, case in ipairs(fixtures) do
          local ok, problem = pcall(check_case, case, device, dtype)
          if not ok then
            table.insert(failures, ("%d, %s: %s"):format(number, case.name, tostring(problem)))
          end
        end
        assert.equal("", table.concat(failures, "\n"))
      end)
    end
  end)
end
