-- Linear fits to wide data, judged by the conditions that a minimum must meet.
local accel = require "accel"
local machine = require "spec.helpers.machine"

local learn = accel.learn

local function largest(a) return a:abs():max() end

-- Centred rows sum to 0, and so depend on each other.
local function kinds_of_data(rng, n, d)
  local plain = rng:normal { n, d }
  return {
    plain = plain,
    centred = plain - plain:mean { axis = 1 },
    graded = plain * 30 / accel.arange(1, d + 1) + 1,
  }
end

describe("a wide linear fit", function()
  for _, device in ipairs(machine.devices) do
    local tag = device:find "^opencl" and " #slow" or ""

    it("with a squared loss has no slope left, on " .. device .. tag, function()
      local rng, log <close> = accel.random.new(0), machine.logged { log_level = "warn" }
      local weights = rng:uniform(40):gt(0.2) * rng:uniform(40) * 3
      for name, X in pairs(kinds_of_data(rng, 40, 130)) do
        local y = X:matmul(rng:normal(130)) + rng:normal(40)
        local signs = (y - y:mean()):sign()
        local function check(model, target, shortfalls_of)
          model:fit(X, target, { sample_weight = weights })
          local coef, intercept = model.coef_:reshape(130), accel.array({ model.intercept_ }):sum()
          local pulls = shortfalls_of(X:matmul(coef) + intercept) * weights * (2 * model.C)
          assert.close(coef, pulls:matmul(X), 1e-6 * largest(coef), name)
          assert.close({ intercept }, { pulls:sum() * 4 }, 1e-6, name)
        end
        local common = { intercept_scaling = 2, C = 0.1, tol = 1e-8, device = device }
        check(learn.LinearSVC(common), signs, function(s) return (1 - signs * s):clip(0) * signs end)
        common.loss, common.epsilon = "squared_epsilon_insensitive", 2
        check(learn.LinearSVR(common), y, function(s) return y - s - (y - s):clip(-2, 2) end)
      end
      assert.equal("", table.concat(log))
    end)
  end

  it("of more rows than the curvature has blocks for converges #slow", function()
    local rng, log <close> = accel.random.new(1), machine.logged { log_level = "warn" }
    for name, X in pairs(kinds_of_data(rng, 530, 1100)) do
      local y = (X - X:mean { axis = 1 }):matmul(rng:normal(1100)):gt(0) * 1
      local model = learn.LogisticRegression():fit(X, y)
      local misses = y - model:predict_proba(X):slice({}, 2)
      assert.close(model.coef_[1], misses:matmul(X), 5e-3 * largest(model.coef_), name)
      assert.is_true(learn.LinearSVC():fit(X, y).n_iter_ < 20, name)
    end
    assert.equal("", table.concat(log))
  end)

  it("by a factor of a large Gram matrix is exact, unless that is ill-conditioned #slow", function()
    local rng = accel.random.new(2)
    local X, y = rng:normal { 270, 600 }, rng:normal(270)
    local model = learn.Ridge({ alpha = 3 }):fit(X, y)
    assert.close(model.coef_ * 3, (y - model:predict(X)):matmul(X), 1e-10)
    X[2]:assign(X[1] + 1e-6 * rng:normal(600)) -- whose products would leave 4 digits
    local shortest = accel.linalg.pinv(X):matmul(y)
    local found = learn.Ridge({ alpha = 0, fit_intercept = false }):fit(X, y).coef_
    assert.close(shortest, found, 1e-7 * largest(shortest))
  end)
end)
