local accel = require "accel"
local cases = require "spec.learn.neighbor_cases"
local machine = require "spec.helpers.machine"

local learn, data = accel.learn, cases.data
local FITTED, ASKED = { 1, -data.queries - 1 }, { -data.queries, -1 }

for _, device in ipairs(machine.devices) do
  local function new(class, parameters)
    return learn[class](parameters):set_params { device = device }
  end

  for _, class in ipairs { "KNeighborsClassifier", "KNeighborsRegressor" } do
    describe(class .. " on " .. device, function()
      for _, case in ipairs(cases.of(class)) do
        it("matches scikit-learn on " .. cases.name(case), function()
          local X, y = cases.points(case.source), accel.array(data.targets[case.target])
          local is_given = case.parameters.metric == "precomputed"
          if is_given then X = cases.manhattan(X, X:slice(FITTED)) end
          local queries = X:slice(ASKED)
          for _, algorithm in ipairs { "brute", not is_given and "kd_tree" or nil } do
            local model = new(class, case.parameters):set_params { algorithm = algorithm }
            model:fit(X:slice(FITTED), y:slice(FITTED))
            assert.close(case.predict, model:predict(queries), 1e-11)
            assert.close(case.predict[2], model:predict_one(queries[2]:totable()), 1e-11)
            assert.close(case.score, model:score(queries, y:slice(ASKED)), 1e-11)
            if case.predict_proba then
              assert.close(case.predict_proba, model:predict_proba(queries), 1e-11)
            end
            if case.left_out then
              assert.close(case.left_out, model:predict():slice { 5, 14 }, 1e-11)
            end
          end
        end)
      end
    end)
  end

  describe("predicting from neighbours on " .. device, function()
    it("lets exact matches alone vote, and gives a tie to the first class", function()
      local model = new("KNeighborsClassifier", { n_neighbors = 4, weights = "distance" })
      model:fit({ { 0 }, { 0 }, { 1e-9 }, { 1e-9 } }, { "c", "b", "a", "a" })
      assert.close({ { 0, 0.5, 0.5 } }, model:predict_proba { { 0 } })
      assert.same({ "b", "a" }, model:predict { { 0 }, { 1 } })
    end)

    it("weighs distances whose inverses would overflow", function()
      local X = accel.array({ { 1e-37 }, { -3e-37 }, { 1 } }, { dtype = "f32" })
      local model = new("KNeighborsRegressor", { n_neighbors = 2, weights = "distance", p = 1 })
      assert.close({ 5e14 }, model:fit(X, { 4e14, 8e14, 0 }):predict { { 0 } }, 1e-6)
    end)

    it("searches precomputed distances as it does the points", function()
      local X = cases.points("lattice", "f32"):slice { 1, 60 }
      local given = new("NearestNeighbors", { metric = "precomputed", radius = 3 })
      local direct = new("NearestNeighbors", { p = 1, radius = 3 }):fit(X)
      given:fit(cases.manhattan(X, X))
      for _, method in ipairs { "kneighbors", "radius_neighbors" } do
        assert.close({ direct[method](direct) }, { given[method](given) })
        for _, queries in ipairs { X:slice { 1, 9 } + 1, X:slice { 1, 2 } + 99 } do
          assert.close(
            { direct[method](direct, queries) },
            { given[method](given, cases.manhattan(queries, X)) }
          )
        end
      end
    end)

    it("classifies several targets as scikit-learn does", function()
      local expected, X = data.several_targets, cases.points "blobs"
      local y, queries = accel.array(expected.y), X:slice(ASKED)
      local model = new("KNeighborsClassifier", { weights = "distance" })
      model:fit(X:slice(FITTED), y:slice(FITTED))
      assert.close(expected.predict, model:predict(queries))
      assert.close(expected.predict[1], model:predict_one(queries[1]))
      assert.close(expected.predict_proba, model:predict_proba(queries), 1e-11)
      assert.close(expected.score, model:score(queries, y:slice(ASKED)), 1e-11)
      assert.fails("but the model predicts 30x2", model.score, model, queries, y:slice(ASKED, 1))
    end)

    it("cross-validates on precomputed distances as scikit-learn does", function()
      local X, y = cases.points("blobs"):slice { 5, -1 }, accel.array(data.targets.blobs)
      local model = new("KNeighborsClassifier", { metric = "precomputed" })
      local scores =
        learn.cross_val_score(model, cases.manhattan(X, X), y:slice { 5, -1 }, { cv = 3 })
      assert.close(data.search.precomputed, scores, 1e-12)
    end)

    it("answers the same by tree as by brute force, ties included", function()
      local X = cases.points("tenths", "f32")
      for _, metric in ipairs { "euclidean", "manhattan", "cosine" } do
        local function answers(algorithm)
          local model = new("NearestNeighbors", { metric = metric, algorithm = algorithm }):fit(X)
          return { { model:kneighbors() }, { model:radius_neighbors(X, { radius = 0.1 }) } }
        end
        assert.close(answers "brute", answers "kd_tree")
      end
    end)

    it("scores in a search over a pipeline as scikit-learn does", function()
      local pipeline = learn.Pipeline { learn.StandardScaler(), learn.KNeighborsClassifier() }
      local search =
        new("GridSearchCV", { estimator = pipeline, param_grid = data.search.grid, cv = 3 })
      local rest = { 5, -1 }
      search:fit(cases.points("blobs"):slice(rest), accel.array(data.targets.blobs):slice(rest))
      assert.close(data.search.scores, search.cv_results_.mean_test_score, 1e-12)
    end)
  end)
end

describe("predicting from neighbours", function()
  it("works through more distances and more shares than one block holds #slow", function()
    local rows = 2100
    local X = accel.random.new(0):permutation(rows):astype("f32"):reshape { rows, 1 }
    local given = learn.NearestNeighbors({ metric = "precomputed" }):fit(cases.manhattan(X, X))
    local direct = learn.NearestNeighbors():fit(X)
    assert.close({ direct:kneighbors() }, { given:kneighbors() })
    assert.close({ direct:radius_neighbors() }, { given:radius_neighbors() })
    local y = X:reshape(-1):astype "i64"
    assert.close(y, learn.KNeighborsClassifier({ n_neighbors = 1 }):fit(X, y):predict(X))
  end)

  it("builds a tree once it would pay, keeps it, and drops it if the rows change", function()
    local build = spy.on(require "accel.learn.tree", "build")
    finally(function() build:revert() end)
    local X = accel.arange(1, 2001):reshape { 2000, 1 }
    local model = learn.KNeighborsRegressor({ n_neighbors = 1 }):fit(X, X:reshape(-1))
    assert.equal(7, model:predict_one { 7.2 })
    assert.spy(build).was.called(0)
    for value = 1, 40 do
      assert.equal(value, model:predict_one { value })
    end
    assert.spy(build).was.called(1)
    model._rows[5][1] = 1e6
    assert.close({ 5 }, model:set_params({ algorithm = "kd_tree" }):predict { { 9e5 } })
  end)

  it("takes one class, and does not follow later changes to y", function()
    assert.is_false(
      learn.KNeighborsClassifier({ n_neighbors = 1 }):fit({ { 1 } }, { false }):predict_one { 2 }
    )
    local y = accel.array { 3, 5 }
    local model = learn.KNeighborsRegressor({ n_neighbors = 2 }):fit({ { 1 }, { 2 } }, y)
    y:assign(0)
    assert.equal(4, model:predict_one { 0 })
  end)

  it("refuses bad distances, too many neighbours and what it lacks", function()
    local model = learn.KNeighborsRegressor { metric = "precomputed" }
    assert.fails("X must be square, got shape 1x2", model.fit, model, { { 0, 1 } }, { 1 })
    model:fit({ { 0, 1 }, { 1, 0 } }, { 1, 2 })
    assert.fails("n_neighbors is 5, but there are only 2 rows", model.predict, model, { { 1, 2 } })
    model.n_neighbors = 1
    assert.fails("must hold distances, but has -2", model.predict, model, { { 1, -2 } })
    model.algorithm = "kd_tree"
    assert.fails('algorithm "kd_tree" needs points', model.predict, model)
    assert.fails("weights must be", learn.KNeighborsClassifier, { weights = math.exp })
    local weighted = { sample_weight = 2 }
    assert.fails('unknown option "sample_weight"', model.fit, model, { { 0 } }, { 1 }, weighted)
  end)
end)
