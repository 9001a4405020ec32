local accel = require "accel"
local machine = require "spec.helpers.machine"
local sklearn = require "spec.fixtures.sklearn"

local KMeans, make_blobs = accel.learn.KMeans, accel.learn.datasets.make_blobs

for _, device in ipairs(machine.devices) do
  local function new(parameters) return KMeans(parameters):set_params { device = device } end

  describe("KMeans on " .. device, function()
    for name, expected in pairs(sklearn.kmeans) do
      it("matches scikit-learn: " .. name, function()
        local model = new({ n_clusters = 5, init = expected.init }):set_params(expected.parameters)
        model:fit(sklearn.X, nil, { sample_weight = name == "weighted" and sklearn.weights or nil })
        assert.close(expected.labels, model.labels_)
        assert.close(expected.centers, model.cluster_centers_, 1e-12)
        assert.close(expected.inertia, model.inertia_, 1e-12)
        assert.equal(expected.rounds, model.n_iter_)
        assert.close(expected.predict, model:predict(sklearn.queries))
        assert.close(expected.transform, model:transform(sklearn.queries), 1e-12)
        assert.close(expected.score, model:score(sklearn.queries), 1e-12)
      end)
    end

    it("matches scikit-learn on the earthquakes", function()
      local path = machine.data "points/earthquakes-23k.csv"
      if not path then return pending "needs ACCEL_TEST_DATA" end
      local X = accel.read_csv(path):matrix { "Latitude", "Longitude", "Magnitude" }
      local model = new({ init = X:slice { 1, 8 } }):fit(X)
      assert.close(sklearn.earthquakes.inertia, model.inertia_, 1e-9)
      assert.equal(sklearn.earthquakes.rounds, model.n_iter_)
    end)

    for _, init in ipairs { "k-means++", "random" } do
      it("comes near scikit-learn's best of 200 from many starts by " .. init, function()
        local one =
          new({ n_clusters = 5, init = init, n_init = 1, random_state = 3 }):fit(sklearn.X)
        local many =
          new({ n_clusters = 5, init = init, n_init = 30, random_state = 3 }):fit(sklearn.X)
        assert.is_true(many.inertia_ < one.inertia_)
        assert.close(sklearn.best_inertia, many.inertia_, 0.01)
      end)

      it("ends and warns with 17 rows, 9 different, and 10 clusters, by " .. init, function()
        local log <close> = machine.logged { log_level = "warn" }
        local rows = {}
        for i = 1, 17 do
          rows[i] = { i % 9 / 10, i % 9 % 4 / 3 }
        end
        local model = new({ n_clusters = 10, init = init, random_state = 0 }):fit(rows)
        assert.is_true(model.n_iter_ < 20)
        assert.close(0, model.inertia_, 1e-25)
        assert.close({
          "KMeans:fit: found only 9 distinct clusters, fewer than n_clusters (10); "
            .. "X may have duplicate rows",
        }, log)
      end)

      it("never starts from a row of no weight, by " .. init, function()
        for seed = 1, 5 do
          local model =
            new { n_clusters = 2, init = init, n_init = 1, max_iter = 1, random_state = seed }
          model:fit({ { 1000 }, { 1 }, { -1000 }, { 2 } }, nil, { sample_weight = { 0, 1, 0, 3 } })
          local centers = model.cluster_centers_:reshape(2):totable()
          table.sort(centers)
          assert.same({ 1, 2 }, centers)
        end
      end)
    end

    it("refills several empty clusters with the farthest rows", function()
      local model = new { n_clusters = 3, init = { { 0 }, { 500 }, { 600 } }, max_iter = 1 }
      assert.close(
        { { 1 }, { -30 }, { 20 } },
        model:fit({ { 0 }, { 20 }, { 2 }, { -30 } }).cluster_centers_
      )
    end)

    it("tells tight f32 clusters apart far from the origin and from each other", function()
      local centers = { { 1e5, 1e5 }, { 1e5 + 1, 1e5 }, { -1e5, 0 }, { -1e5, 1 } }
      local X, truth = make_blobs {
        n_samples = 400,
        centers = centers,
        cluster_std = 0.05,
        dtype = "f32",
        random_state = 0,
      }
      local model = new({ n_clusters = 4, init = centers }):fit(X)
      assert.close(truth, model.labels_)
      assert.is_true(model.inertia_ < 400 * 2 * 0.06 ^ 2)
    end)

    it("gives a tie to the lower cluster", function()
      local model =
        new({ n_clusters = 3, init = { { 4 }, { 0 }, { 2 } } }):fit { { 0 }, { 2 }, { 4 } }
      assert.close({ 2, 1 }, model:predict { { 1 }, { 3 } })
    end)

    it("sees a change to its centres", function()
      local model = new({ n_clusters = 2, init = { { 0 }, { 10 } } }):fit { { 0 }, { 10 } }
      assert.close({ 1 }, model:predict { { 4 } })
      model.cluster_centers_[2][1] = 5
      assert.close({ 2 }, model:predict { { 4 } })
      model.cluster_centers_ = model.cluster_centers_:astype "f32"
      assert.fails(
        "cluster_centers_ must stay a 2x1 f64 array, got a 2x1 f32 array",
        model.predict,
        model,
        { { 4 } }
      )
    end)
  end)
end

describe("KMeans", function()
  it("gives identical bits on 1 and 2 threads for 1000x100", function()
    local _ <close> = machine.settings()
    local X, fits = accel.random.new(0):normal { 1000, 100 }, {}
    for threads = 1, 2 do
      accel.set_threads(threads)
      local model = KMeans({ random_state = 5 }):fit(X)
      fits[threads] = { model.cluster_centers_, model.labels_, model.inertia_ }
    end
    assert.close(fits[1], fits[2])
  end)

  it("treats a weight of 2 as a row given twice", function()
    for seed = 1, 10 do
      local rng = accel.random.new(seed)
      local X, weights, repeated = rng:normal { 60, 3 }, rng:integers(60, { low = 1, high = 4 }), {}
      for row, weight in ipairs(weights) do
        for _ = 1, weight do
          table.insert(repeated, row)
        end
      end
      local parameters = { n_clusters = 4, init = X:slice { 1, 4 }, tol = 0 }
      local weighted = KMeans(parameters):fit(X, nil, { sample_weight = weights })
      local plain = KMeans(parameters):fit(X:take(repeated))
      assert.close(
        { plain.cluster_centers_, plain.inertia_ },
        { weighted.cluster_centers_, weighted.inertia_ },
        1e-12
      )
      assert.close(-plain.inertia_, weighted:score(X, nil, { sample_weight = weights }), 1e-12)
    end
  end)

  it("finds every one of many separate blobs with k-means++", function()
    for seed = 1, 5 do
      local X = make_blobs {
        n_samples = 600,
        n_features = 10,
        centers = 20,
        cluster_std = 0.01,
        random_state = seed,
      }
      assert.is_true(KMeans({ n_clusters = 20, random_state = seed }):fit(X).inertia_ < 1)
    end
  end)

  it("has the usual short forms", function()
    local X = { x = { 0, 1, 10, 11 }, y = { 0, 0, 0, 0 } }
    local model = KMeans { n_clusters = 2, init = { { 0, 0 }, { 9, 0 } } }
    do
      local labels <close> = model:fit_predict(X)
      assert.close({ 1, 1, 2, 2 }, labels)
    end
    assert.close({ 1, 1, 2, 2 }, model.labels_)
    assert.equal(1, model:predict_one { y = 0, x = true })
    assert.fails("row has 1 value, but the model was fitted on 2", model.predict_one, model, { 1 })
    assert.close({ 0.5, 10.5 }, model:fit_transform(X)[1])
    assert.equal(2, model:predict_one { 9, 1 })
    assert.equal(1, model:predict_one { y = 9, x = 1 })
    assert.fails(
      "KMeans:predict_one: row.y must be a number, got nil",
      model.predict_one,
      model,
      { x = 1 }
    )
    assert.equal("KMeans{n_clusters = 3}", tostring(KMeans { n_clusters = 3.0 }))
  end)

  it("refuses starts and weights that do not fit", function()
    local X = { { 1 }, { 2 }, { 3 } }
    local function fit(parameters, weights)
      return KMeans(parameters):fit(X, nil, { sample_weight = weights })
    end
    assert.fails("n_clusters is 8, but X has only 3 rows", fit)
    assert.fails(
      "init has shape 1x1, but n_clusters and X's columns make 2x1",
      fit,
      { n_clusters = 2, init = { { 1 } } }
    )
    assert.fails("init has NaN at row 1, column 1", fit, { n_clusters = 1, init = { { 0 / 0 } } })
    assert.fails("sample_weight has shape 2, but X has 3 rows", fit, { n_clusters = 1 }, { 1, 1 })
    assert.fails("sample_weight has the negative value -1", fit, { n_clusters = 1 }, { 1, -1, 1 })
    assert.fails("sample_weight has NaN at row 2", fit, { n_clusters = 1 }, { 1, 0 / 0, 1 })
    assert.fails("sample_weight, 1e+308, is too large for f64", fit, { n_clusters = 1 }, 1e308)
    X = { { 1e144 }, { -1e144 }, { 0 } }
    assert.fails("the weighted sums overflow f64", fit, { n_clusters = 1 }, 1e99)
    X = accel.array({ { 2 ^ 49 }, { -2 ^ 49 }, { 0 } }, { dtype = "f32" })
    assert.fails("sample_weight, 1e-50, is too small for f32", fit, { n_clusters = 1 }, 1e-50)
    assert.close(2 ^ 138, fit({ n_clusters = 1 }, 2 ^ 39).inertia_, 1e-6)
    assert.fails("sample_weight is all zero", fit, { n_clusters = 1 }, { 0, 0, 0 })
  end)
end)
