local accel = require "accel"
local cases = require "spec.learn.forest_cases"
local learn = require "accel.learn"
local machine = require "spec.helpers.machine"
local native = require "accel.native"
local process = require "spec.helpers.process"

local classifier, regressor, NAN = cases.classifier, cases.regressor, 0 / 0
local EXACT = { bootstrap = false, max_features = accel.none, n_estimators = 1 }

local function start_of(name, rows)
  local X, y = cases.problems[name]()
  return X:slice { 1, rows }, y:slice { 1, rows }
end

local X, label = start_of("gapped", 300)
local _, number = start_of("smooth", 300)

for _, device in ipairs(machine.devices) do
  local there = { device = device }

  describe("a forest on " .. device, function()
    it("predicts the only class there is", function()
      local rows = { { 3, 2 }, { 2, 3 } }
      local model = classifier(there):fit(rows, { 0, 0 })
      assert.same({ 0, 0 }, model:predict(rows):totable())
      assert.same({ { 1 }, { 1 } }, model:predict_proba(rows):totable())
      assert.same({ 0, 0 }, model.feature_importances_:totable())
      assert.equal(0, accel.loads(accel.dumps(model)):predict_one { 9, 9 })
      assert.equal(2.5, regressor(there):fit({ { 1 } }, { 2.5 }):predict({ { 7 } })[1])
    end)

    it("sends continuous targets to the regressor", function()
      local model = classifier(there)
      assert.fails("use a regressor", model.fit, model, start_of("smooth", 200))
    end)

    it("goes on past constant columns", function()
      local rows = accel.zeros { 90, 40 }
      rows:slice({}, 17):assign(number:slice { 1, 90 })
      local y = rows:slice({}, 17):gt(1)
      local model = classifier(there, { max_features = 1, bootstrap = false }):fit(rows, y)
      assert.same({ 1, 1 }, { model:score(rows, y), model.feature_importances_[17] })
    end)

    it("learns where missing values go, and otherwise follows the most rows", function()
      local function stump(values, y)
        local model = classifier(there, EXACT):fit(accel.array(values):reshape { -1, 1 }, y)
        return model:predict { { NAN }, { -1e9 }, { 1e9 } }
      end
      assert.same({ "a", "a", "b" }, stump({ NAN, 1, 5, 6, 7 }, { "a", "a", "b", "b", "b" }))
      assert.same({ "b", "a", "b" }, stump({ 1, 2, 3, 7, NAN }, { "a", "a", "a", "b", "b" }))
      assert.same({ "b", "a", "a" }, stump({ 1, 2, NAN }, { "a", "a", "b" }))
      assert.same({ "a", "a", "b" }, stump({ 1, 2, 7 }, { "a", "a", "b" }))
      assert.same({ "a", "a", "a" }, stump({ NAN, NAN, NAN }, { "a", "a", "b" }))
    end)

    it("finds a step exactly among many values", function()
      local rows = accel.linspace(1, 40000, 40000):reshape { -1, 1 }
      for _, step in ipairs { 3, 17777 } do
        local y = rows:gt(step):astype "f64"
        local model = regressor(there, EXACT, { max_depth = 1 }):fit(rows, y)
        assert.same({ 0, 1 }, model:predict({ { step + 0.5 }, { step + 0.51 } }):totable())
      end
    end)

    it("parts neighbouring floats, and keeps targets of any size exactly", function()
      for dtype, gap in pairs { f32 = 2 ^ -23, f64 = 2 ^ -52 } do
        local rows = accel.array(
          { { 1 }, { 1 + gap }, { 1 + 2 * gap }, { 2 }, { 3 } },
          { dtype = dtype }
        )
        local y = accel.array({ 1e14, 1e-20, 3e-20, 1 + gap, 1 }, { dtype = dtype })
        assert.same(y:totable(), regressor(there, EXACT):fit(rows, y):predict(rows):totable())
      end
    end)

    it("ignores rows of weight 0, and draws the others by weight", function()
      local rows, y = { { 1 }, { 1 }, { 1 } }, { 0, 1, 1000 }
      local weighted = { sample_weight = { 3, 1, 0 } }
      assert.close(0.25, regressor(there, EXACT):fit(rows, y, weighted):predict_one { 1 }, 1e-15)
      local sampled = regressor(there, { max_samples = 5000 }):fit(rows, y, weighted)
      assert.near(0.25, sampled:predict_one { 1 }, 0.01)
      local by_tree = classifier(there, { class_weight = "balanced_subsample", max_samples = 99 })
      assert.close({ 0.5, 0.5 }, by_tree:fit(rows, { 1, 1, 2 }):predict_proba_one { 1 }, 1e-12)
    end)

    it("judges each row by the trees that did not draw it", function()
      local log <close> = machine.logged { log_level = "warn", device = "cpu" }
      local rows = X:slice({}, { 1, 1 }):isnan():astype "f64" + number:reshape { -1, 1 }
      local model = regressor(there, { n_estimators = 1, oob_score = true }):fit(rows, number)
      local predicted = model:predict(rows)
      local drawn = predicted:eq(number)
      assert.close(accel.where(drawn, 0, predicted), model.oob_prediction_)
      assert.close(learn.metrics.r2_score(number, model.oob_prediction_), model.oob_score_, 1e-12)
      assert.matches(("every tree drew %d of the rows"):format(drawn:sum()), log[1])
    end)

    it("adds trees with warm_start, as if all were grown at once", function()
      local settings = { n_estimators = 12, max_samples = 40, oob_score = true, warm_start = true }
      local whole = classifier(there, settings):fit(X, label)
      local grown = classifier(there, settings, { n_estimators = 7 }):fit(X, label)
      grown = accel.loads(accel.dumps(grown)):set_params { n_estimators = 12, device = device }
      assert.equal(accel.dumps(whole), accel.dumps(grown:fit(X, label)))
    end)

    it("is harmless whatever its arrays hold", function()
      math.randomseed(3)
      local model = regressor(there, { max_depth = 5 }):fit(X, number)
      for round = 1, 30 do
        local splits = model._splits:reshape(-1)
        for _ = 1, 20 do
          splits[math.random(#splits)] = round % 3 == 0 and math.random(-0x80000000, 0x7fffffff)
            or math.random(-40, 40)
        end
        model._thresholds[math.random(#model._thresholds)] = NAN
        if round > 20 then model._ends[math.random(4)] = math.random(-9, 200) end
        for _, found in ipairs { model:predict(X), model:predict(X:slice { 1, 2 }) } do
          assert.is_true(found:min() >= number:min() and found:max() <= number:max())
        end
        assert.is_true(model:predict_one(X[round]) <= number:max())
      end
    end)
  end)
end

describe("every device grows the CPU's trees", function()
  for _, device in ipairs(machine.gpus) do
    for name, parameters in pairs {
      digits = { criterion = "entropy" },
      gapped = { min_samples_leaf = 3, class_weight = "balanced" },
      first_column = { max_features = 1, class_weight = "balanced_subsample" },
      wide = { max_leaf_nodes = 9 },
      fine = { max_samples = 0.7 },
      heavy_tailed = { min_weight_fraction_leaf = 0.002 },
    } do
      it(("on %s, from %s data"):format(device, name), function()
        local rows, y = start_of(name, 1200)
        local make = (name == "fine" or name == "heavy_tailed") and regressor or classifier
        local expected = make(parameters, { n_estimators = 2 }):fit(rows, y)
        local found = make(parameters, { n_estimators = 2, device = device }):fit(rows, y)
        assert.close(expected:apply(rows), found:apply(rows))
        assert.close(expected:predict(rows), found:predict(rows), 1e-12)
      end)
    end
  end
end)

describe("a forest", function()
  it("tries each column equally often, whichever carries the signal", function()
    for _, width in ipairs { 3, 5, 8 } do
      local rows = accel.linspace(0, 1, 2):reshape { 2, 1 } * accel.ones { width }
      local model = classifier({ n_estimators = 2000, bootstrap = false, max_features = 1 })
      assert.close(
        accel.full({ width }, 1 / width),
        model:fit(rows, { 1, 2 }).feature_importances_,
        0.035
      )
    end
  end)

  it("draws a pair of columns without favour", function()
    -- The best of two of these five is the first in 4 of the 10 pairs, the next in 3, and so on.
    local rows, y = {}, {}
    for i = 1, 12 do
      y[i], rows[i] = i > 6, {}
      for column = 1, 5 do
        rows[i][column] = i > 5 + column and 1 or 0
      end
    end
    local stumps = { n_estimators = 2000, bootstrap = false, max_features = 2, max_depth = 1 }
    local found = classifier(stumps):fit(rows, y).feature_importances_
    assert.close({ 0.4, 0.3, 0.2, 0.1, 0 }, found, 0.035)
  end)

  it("has the same bits however its trees are batched among threads #slow", function()
    local _ <close> = machine.settings()
    local rows = accel.random.new(1):normal({ 70000, 2 }, { dtype = "f32" })
    local function bytes(threads)
      accel.set_threads(threads)
      local model =
        regressor { n_estimators = 9, max_depth = 3, max_samples = 900, oob_score = true }
      return accel.dumps(model:fit(rows, rows:sum { axis = 2 }))
    end
    assert.is_true(bytes(1) == bytes(4))
  end)

  it("reads 1.0 as a share and 1 as a count, also after saving", function()
    local all = regressor({ max_features = 6 }):fit(X, number):predict(X)
    assert.close(all, accel.loads(accel.dumps(regressor())):fit(X, number):predict(X))
    assert.is_true(regressor({ max_features = 1 }):fit(X, number):predict(X):ne(all):any())
    assert.equal(1, regressor({ max_samples = 1 }):fit(X, number):apply(X):max())
  end)

  it("takes several targets of classes", function()
    local Y = accel.stack({ label:gt(0), number:gt(2) }, { axis = 2 })
    local model = classifier({ n_estimators = 30, oob_score = true }):fit(X, Y)
    assert.same({ { false, true }, 2, 2 }, { model.classes_, model.n_classes_, model.n_outputs_ })
    assert.same({ 300, 2, 2 }, model.oob_decision_function_.shape)
    local predicted = model:predict(X)
    assert.same(Y[1]:totable(), predicted[1])
    assert.same(predicted[1], model:predict_one(X[1]))
    local spoilt = Y:copy()
    spoilt:slice({ 1, 150 }, 2):assign(Y:slice({ 1, 150 }, 2):eq(false))
    assert.near(0.5, model:score(X, spoilt), 0.02)
    assert.fails(
      "y has shape 300, but the model predicts 300x2",
      model.score,
      model,
      X,
      label:gt(0)
    )
    assert.fails("y has NaN at row 2", model.fit, model, { { 1 }, { 2 } }, { { 1, 2 }, { 1, NAN } })
  end)

  it("refuses what it cannot do", function()
    local function refuses(message, model, y) assert.fails(message, model.fit, model, X, y or label) end
    refuses("oob_score needs bootstrap = true", classifier { bootstrap = false, oob_score = true })
    refuses("max_samples needs bootstrap = true", classifier { bootstrap = false, max_samples = 5 })
    refuses("max_samples comes to", classifier { max_samples = 1e9 })
    refuses("never negative", regressor { criterion = "poisson" })
    refuses("too small to square", regressor(), label * 1e-200)
    refuses("not all 0", regressor { criterion = "poisson" }, label * 0)
    refuses("class_weight names 7", classifier { class_weight = { [7] = 2 } })
    assert.fails(
      'criterion must be "squared_error" or "poisson"',
      regressor,
      { criterion = "absolute_error" }
    )
    assert.fails('unknown option "monotonic_cst"', regressor, { monotonic_cst = { 1 } })
    local warm = classifier({ warm_start = true }):fit(X, label)
    refuses("the same classes", warm, label + 1)
    assert.fails("as many columns", warm.fit, warm, X:slice({}, { 1, 2 }), label)
    refuses("at least the 4 trees", warm:set_params { n_estimators = 3 })
  end)

  it("is neither saved nor exported with a tree that is damaged", function()
    for column, value in ipairs { 7, 1, 0, -999 } do
      local model = regressor():fit(X, number)
      model._splits[model._ends[1] + 1][column] = value
      assert.fails("_splits is damaged in tree 2", accel.dumps, model)
      assert.fails("_splits is damaged in tree 2", accel.export_lua, "never-written.lua", model)
    end
  end)

  it("opens its first saved files", function()
    local path = "spec/fixtures/saved/RandomForest%s.safetensors"
    assert.same({ "a", "c" }, accel.load(path:format "Classifier"):predict { { 1, 5 }, { 7, 7 } })
    local found = accel.load(path:format "Regressor"):predict { { 1, 5 }, { 8, 0 } }
    assert.is_true(found[1] < 3 and found[2] > 6)
  end)

  it("reports its progress, and can be cancelled", function()
    local _ <close> = machine.settings()
    local _ <close> = setmetatable({}, { __close = function() accel.set_progress(true) end })
    accel.set_threads(1)
    accel.set_progress(function(name, fraction) error(("%s at %g"):format(name, fraction), 0) end)
    local rows, model = accel.ones { 131072, 1 }, regressor { n_estimators = 32, max_samples = 9 }
    assert.fails("RandomForestRegressor:fit at 0.25", model.fit, model, rows, rows)
    assert.is_nil(model.n_features_in_)
  end)

  it("stops within a tree at Ctrl-C #slow", function()
    local result = process.succeed [[
      local X = accel.random.new(0):uniform({ 200000, 8 }, { dtype = "f32" })
      local Y = accel.random.new(1):integers({ 200000, 30 }, { high = 20 })
      local model = accel.learn.RandomForestClassifier { criterion = "entropy", max_features = 8 }
      require("spec_host").interrupt_after(1)
      local started = os.clock()
      print(select(2, pcall(model.fit, model, X, Y)):match "interrupted!", os.clock() - started < 4)]]
    assert.equal("interrupted!\ttrue\n", result.out)
  end)

  it("is exported with a deep tree and many numbers #slow", function()
    local rows = accel.linspace(1, 9000, 9000):reshape { -1, 1 }
    local model = classifier(EXACT):fit(rows:slice { 1, 400 }, rows:slice { 1, 400 } % 2)
    local large = regressor({ n_estimators = 9 }):fit(rows, rows:sin())
    local folder <close> = process.folder()
    accel.export_lua(folder.path .. "/deep.lua", model)
    accel.export_lua(folder.path .. "/large.lua", large)
    local script = ([[local deep, large = dofile %q, dofile %q
      io.write(("%%d %%.17g"):format(deep.predict_one { 399 }, large.predict_one { 77.2 }))]]):format(
      folder.path .. "/deep.lua",
      folder.path .. "/large.lua"
    )
    for _, lua in ipairs { "lua5.1", "lua5.4", "luajit" } do
      if os.getenv "CI" or os.execute(("command -v %s >/dev/null"):format(lua)) then
        local result = process.run({ lua, "-e", script }, { LD_PRELOAD = "" })
        assert.equal(("1 %.17g"):format(large:predict_one { 77.2 }), result.out, result.err)
      end
    end
  end)

  it("is tuned in a pipeline", function()
    local search = learn.GridSearchCV {
      estimator = learn.Pipeline { learn.StandardScaler(), { "forest", classifier() } },
      param_grid = { forest__max_depth = { 1, accel.none }, forest__max_features = { 1.0 } },
      cv = 3,
    }
    local rows, y = start_of("plain", 900)
    assert.equal(accel.none, search:fit(rows, y).best_params_.forest__max_depth)
    assert.equal(search:predict(rows)[5], search:predict_one(rows[5]))
  end)

  it("scores one row in C however large it is, exactly as a batch", function()
    for _, dtype in ipairs { "f32", "f64" } do
      local model = classifier({ n_estimators = 900 }):fit(X:astype(dtype), label)
      local rows, expected = X:totable(), model:predict_proba(X):totable()
      model:predict_proba_one(rows[1])
      native.set_fault("cpu", "allocation")
      for i = 1, 40 do
        assert.same(expected[i], model:predict_proba_one(rows[i]))
      end
      assert.equal(0, native.device("cpu").allocations)
    end
  end)
end)
