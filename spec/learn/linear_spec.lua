-- The estimators that rest on learn/moments.lua, and the scalers.
local accel = require "accel"
local fixtures = require "spec.fixtures.linear"
local learn = require "accel.learn"
local machine = require "spec.helpers.machine"
local process = require "spec.helpers.process"

local function check_case(case, device, dtype, tolerance)
  local function placed(values)
    return values and accel.array(values, { dtype = dtype, device = device })
  end
  local data = fixtures.data[case.data]
  local X, y = placed(data.X), placed(data[case.target])
  local weighted = case.weighted and { sample_weight = data.weights } or nil
  local model, queries =
    learn[case.name](case.parameters):fit(X, y, weighted), X:slice { 1, 2 } * 1.5
  for name, expected in pairs(case.fields) do
    assert.close(expected, model[name], tolerance, name)
  end
  if y then
    assert.close(case.predict, model:predict(queries), tolerance, "predict")
    assert.close(case.predict[1], model:predict_one(queries[1]:totable()), tolerance, "predict_one")
    assert.close(case.score, model:score(X, y + 1, weighted), tolerance, "score")
  else
    assert.close(case.transform, model:transform(queries), tolerance, "transform")
    assert.close(
      case.inverse_transform,
      model:inverse_transform(case.transform),
      tolerance,
      "inverse"
    )
  end
end

for _, device in ipairs(machine.devices) do
  local placed = { device = device }

  describe("on " .. device .. " #library,", function()
    for dtype, tolerance in pairs { f64 = 1e-8, f32 = 1e-3 } do
      it("fits in " .. dtype .. " are scikit-learn's", function()
        local failures = {}
        for number, case in ipairs(fixtures) do
          local ok, problem = pcall(check_case, case, device, dtype, tolerance)
          if not ok then
            table.insert(failures, ("%d, %s: %s"):format(number, case.name, tostring(problem)))
          end
        end
        assert.equal("", table.concat(failures, "\n"))
      end)
    end

    it("a fit that checks X through its Gram matrix refuses what any other does", function()
      for _, model in ipairs {
        learn.Ridge(),
        learn.LinearRegression { positive = true },
        learn.PCA(),
      } do
        for value, message in pairs {
          [1e16] = "too large to square",
          [-math.huge] = "infinity at row 600, column 2",
        } do
          local X = accel.zeros({ 1100, 2 }, { dtype = "f32", device = device })
          X[600][2] = value
          assert.fails(message, model.fit, model, X, accel.ones(1100))
          X[600][2] = 0 / 0
          assert.fails("NaN at row 600, column 2", model.fit, model, X, accel.ones(1100))
          X[600][2] = 1e-16
          assert.fails("too small to square", model.fit, model, X, accel.ones(1100))
        end
      end
    end)

    it("the rounding that centring leaves in a column is no part of the rank", function()
      local t = accel.arange(1, 51, placed):sin()
      local X, y =
        accel.stack({ t, t + 273.15 }, { axis = 2 }), 2 * t + (7 * accel.arange(1, 51)):cos()
      local half = learn.LinearRegression():fit(t:reshape { 50, 1 }, y).coef_[1] / 2
      for _, model in ipairs { learn.LinearRegression(), learn.Ridge { alpha = 0 } } do
        assert.close({ half, half }, model:fit(X, y).coef_, 1e-9)
      end
    end)

    it("a row of no weight changes nothing, whatever it holds", function()
      local rng = accel.random.new(0)
      local X = rng:normal({ 100, 4 }, { dtype = "f32", device = device })
      X:slice({}, 4):assign(0.1)
      local y, weights, rest =
        X:matmul { 1, 2, 3, 0 } + rng:normal(100), accel.ones(100), { 2, 100 }
      X[1]:assign(1e9)
      weights[1] = 0
      for name, parameters in pairs {
        LinearRegression = {},
        Ridge = {},
        Lasso = { alpha = 0.01 },
        LogisticRegression = {},
        LinearSVC = {},
      } do
        local model = learn[name](parameters)
        local target = model.class_weight and y:gt(0) or y
        local without = model:fit(X:slice(rest), target:slice(rest)).coef_
        assert.close(without, model:fit(X, target, { sample_weight = weights }).coef_, 1e-3, name)
      end
    end)

    it("whitening keeps a small component beside a large column, or a distant one", function()
      for dtype, scales in pairs { f32 = { 5e4, 10, 1, 0 }, f64 = { 3e7, 0.5, 1, 0 } } do
        local X = (accel.random.new(0):normal({ 1000, 4 }, placed) * scales + { 0, 0, 0, 2e7 }):astype(
          dtype
        )
        assert.close(
          { 1, 1, 1, 0 },
          learn.PCA({ whiten = true }):fit_transform(X):std { axis = 1 },
          2e-3
        )
      end
    end)

    it("a positive fit in f32 is not lost to one long row", function()
      local X = accel.random.new(0):normal({ 30, 5 }, { dtype = "f32", device = device })
      X[1]:assign(X[1] * 1e4)
      local model = learn.LinearRegression({ positive = true }):fit(X, X:matmul { 1, 0, 2, 3, 4 })
      assert.close({ 1, 0, 2, 3, 4 }, model.coef_, 1e-2)
    end)

    it("a large wide fit is the shortest that passes through every row", function()
      local rng = accel.random.new(2)
      local X, y = rng:normal({ 120, 800 }, placed) + 9, rng:normal(120, placed)
      local model, centred = learn.LinearRegression():fit(X, y), X - X:mean { axis = 1 }
      assert.close(accel.linalg.pinv(centred, { rtol = 1e-9 }):matmul(y), model.coef_, 1e-10)
      assert.close({ y, 119 }, { model:predict(X), model.rank_ }, 1e-10)
      assert.close(select(2, accel.linalg.svd(centred)):slice { 1, 119 }, model.singular_, 1e-10)
    end)

    it("residuals are orthogonal to the columns, by the quick way and the careful one", function()
      local rng = accel.random.new(1)
      for _, noise in ipairs { 1, 1e-6 } do -- which decides how nearly one column repeats another
        local X = rng:normal({ 50000, 25 }, placed) + 100
        X:slice({}, 2):assign(X:slice({}, 1) + noise * rng:normal(50000, placed))
        local truth = accel.arange(1, 26)
        local exact = learn.LinearRegression():fit(X, X:matmul(truth) + 7)
        assert.close({ truth, 7, 25 }, { exact.coef_, exact.intercept_, exact.rank_ }, 1e-6)
        local y = rng:normal(50000, placed)
        local residuals = y - learn.LinearRegression():fit(X, y):predict(X)
        assert.is_true((residuals:matmul(X - 100) / #X):abs():max() < 1e-10)
      end
    end)

    it("f32 data far from the origin loses nothing to cancellation", function()
      local near = (accel.random.new(2):normal({ 3000, 4 }, placed) * { 64, 32, 16, 8 }):round() / 8
      local far, y = (near + 100000):astype "f32", near:matmul { 1, 2, 3, 4 }
      for _, solver in ipairs { "covariance_eigh", "full", "randomized" } do
        local function fit(X) return learn.PCA({ n_components = 2, svd_solver = solver }):fit(X) end
        assert.close(fit(near).explained_variance_, fit(far).explained_variance_, 1e-4)
      end
      assert.close({ 1, 2, 3, 4 }, learn.Ridge({ alpha = 0 }):fit(far, y).coef_, 1e-4)
    end)

    it("whitening gives 0 past the rank, and constant data gives finite results", function()
      local line = accel.arange(1, 41, 1.0, placed):outer { 0.1, 0.2, 0.7 }
      for _, solver in ipairs { "covariance_eigh", "full", "randomized" } do
        local model = learn.PCA { whiten = true, svd_solver = solver }
        assert.close({ 1, 0, 0 }, model:fit_transform(line):std { axis = 1, ddof = 1 }, 1e-12)
        assert.close(accel.zeros { 40, 3 }, model:fit_transform(line * 0 + 0.1))
      end
      local flat = learn.LinearRegression():fit(line * 0 + 0.1, accel.arange(40))
      assert.close({ { 0, 0, 0 }, 19.5, 0 }, { flat.coef_, flat.intercept_, flat.rank_ }, 1e-14)
    end)

    it("positive coefficients meet the conditions of a minimum", function()
      for seed = 1, 6 do
        local rng = accel.random.new(seed)
        local rows = seed % 2 == 0 and 200 or 15
        local X, y =
          rng:normal({ rows, 30 }, placed) + rng:normal({ rows, 1 }, placed),
          rng:normal(rows, placed)
        local model = learn.LinearRegression({ positive = true }):fit(X, y)
        local slopes = (y - model:predict(X)):matmul(X)
        assert.is_true(model.coef_:min() >= 0 and slopes:max() < 1e-8)
        assert.is_true((slopes * model.coef_):abs():max() < 1e-8)
      end
    end)
  end)
end

describe("these estimators", function()
  local X = { { 1, 2 }, { 2, 1 }, { 4, 4 } }

  it("say what is wrong with y and their parameters", function()
    local ridge, pca = learn.Ridge { alpha = { 1, 2 } }, learn.PCA { n_components = 3 }
    assert.fails("Ridge:fit: y is missing", ridge.fit, ridge, X)
    assert.fails("y is missing; the options come third", ridge.fit, ridge, X, { sample_weight = 1 })
    assert.fails("y has shape 2, but X has 3 rows", ridge.fit, ridge, X, { 1, 2 })
    assert.fails("y has NaN at row 2", ridge.fit, ridge, X, { 1, 0 / 0, 3 })
    assert.fails("alpha has 2 values, but y has 1", ridge.fit, ridge, X, { 1, 2, 3 })
    assert.fails(
      "y has shape 3, but the model predicts 3x2",
      ridge.score,
      ridge:fit(X, X),
      X,
      { 1, 2, 3 }
    )
    assert.fails("n_components is 3, but X has only 2", pca.fit, pca, X)
    pca:set_params({ n_components = 1 }):fit(X)
    assert.fails("X has 2 columns, but transform gives 1", pca.inverse_transform, pca, X)
    assert.fails("X has 1 row, and a variance needs 2", pca.fit, pca, { X[1] })
  end)

  local check = (machine.sanitized or not machine.exists "/proc/self/status") and pending or it
  check("make no copy of their input", function()
    local growth = process.succeed(
      [[
      local function peak() return io.open("/proc/self/status"):read("a"):match "VmHWM:%s*(%d+)" / 1024 end
      local X = accel.random.new(0):normal { 400000, 32 } -- 98 MB
      local y, before = X:sum { axis = 2 }, peak()
      accel.learn.Ridge():fit(X, y)
      accel.learn.StandardScaler():fit(X)
      accel.learn.PCA({ n_components = 2, svd_solver = "full" }):fit(X)
      print(peak() - before)]],
      { ACCEL_THREADS = 2 }
    ).out
    assert.is_true(tonumber(growth) < 49, growth)
  end)
end)

-- The correct digits of NumPy 2.4's lstsq, on the same columns with one of ones. Filip's are a floor.
local NIST = {
  Norris = 12.3,
  Pontius = 6.23,
  NoInt1 = 14.72,
  NoInt2 = 15.04,
  Filip = 6,
  Longley = 10.93,
  Wampler1 = 9.32,
  Wampler2 = 10.18,
  Wampler3 = 9.62,
  Wampler4 = 7.85,
  Wampler5 = 5.85,
}

describe("LinearRegression on NIST's certified problems", function()
  for name, least_digits in pairs(NIST) do
    local path = machine.data("nist/" .. name .. ".dat")
    for _, device in ipairs(machine.devices) do
      local check = path and it or pending
      check(("solves %s on %s #library"):format(name, device), function()
        local header, body = process.read(path):match "^(.*)\nData:[^\n]*(.*)$"
        local certified, X, y = {}, {}, {}
        for value in header:gmatch "\n%s*B%d+%s+(%S+)" do
          table.insert(certified, tonumber(value))
        end
        local has_intercept = header:find "\n%s*B0%s" ~= nil
        for line in body:gmatch "[^\n]*%d[^\n]*" do
          local row = {}
          for word in line:gmatch "%S+" do
            table.insert(row, tonumber(word))
          end
          table.insert(y, table.remove(row, 1))
          for power = #row + 1, #certified - 1 do
            row[power] = row[1] ^ power
          end
          table.insert(X, row)
        end
        local model =
          learn.LinearRegression({ fit_intercept = has_intercept, device = device }):fit(X, y)
        local found = has_intercept and accel.concatenate { { model.intercept_ }, model.coef_ }
          or model.coef_
        local digits = -math.log((found / certified - 1):abs():max(), 10)
        assert.is_true(digits >= least_digits, digits .. " digits")
      end)
    end
  end
end)
