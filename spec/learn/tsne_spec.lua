local accel = require "accel"
local fixtures = require "spec.fixtures.tsne"
local learn = require "accel.learn"
local machine = require "spec.helpers.machine"
local process = require "spec.helpers.process"

local data = fixtures.data
local X, start = accel.array(data.X), accel.array(data.start)

local function tsne(...)
  local parameters = { perplexity = 5, random_state = 0 }
  for _, changes in ipairs { ... } do
    for name, value in pairs(changes) do
      parameters[name] = value
    end
  end
  return learn.TSNE(parameters)
end

local function is_finite(model)
  return model.embedding_:isfinite():all() and math.abs(model.kl_divergence_) < math.huge
end

local function blobs(rows, dtype)
  return learn.datasets.make_blobs {
    n_samples = rows,
    n_features = 6,
    centers = 5,
    random_state = 1,
    dtype = dtype,
  }
end

-- The share of points whose nearest in the map has their label.
local function purity(map, labels)
  local _, nearest = learn.NearestNeighbors({ n_neighbors = 1 }):fit(map):kneighbors()
  return labels:take(nearest:reshape(-1)):eq(labels):mean()
end

for _, device in ipairs(machine.devices) do
  describe("TSNE on " .. device, function()
    local here = { device = device }

    for _, dtype in ipairs { "f32", "f64" } do
      it("takes scikit-learn's first steps in " .. dtype, function()
        for index, case in ipairs(fixtures) do
          local given = case.parameters
          local init = start:slice({}, { 1, given.n_components or 2 })
          local rows = given.metric == "precomputed" and accel.array(data.distances) or X
          local map =
            tsne(given, here, { init = init, max_iter = 6 }):fit_transform(rows:astype(dtype))
          assert.close(case.embedding_, map, 5e-5, "case " .. index)
        end
      end)
    end

    it("starts from scikit-learn's principal components", function()
      local given = { n_components = 3, learning_rate = 1, method = "exact", max_iter = 6 }
      assert.close(accel.array(data.from_pca) * 1e4, tsne(given, here):fit_transform(X) * 1e4, 1e-4)
    end)

    it("follows scikit-learn through both phases, to its divergence #slow", function()
      local model = tsne(data.slow.parameters, here, { init = start:slice({}, { 1, 2 }) }):fit(X)
      assert.close(data.slow.embedding_, model.embedding_, 1e-5) -- as its bells are fitted
      assert.close(data.slow.kl_divergence_, model.kl_divergence_, 1e-5)
      assert.same({ 270, 1e-4 }, { model.n_iter_, model.learning_rate_ })
    end)

    it("gives a finite map of rows that are all alike", function()
      for _, changes in ipairs { {}, { init = "random" }, { method = "exact" }, { n_components = 3 } } do
        local model = tsne(changes, here, { max_iter = 60 })
        assert.is_true(is_finite(model:fit(accel.ones({ 30, 4 }, { dtype = "f32" }))))
      end
      assert.is_true(is_finite(tsne(here, { max_iter = 9 }):fit(accel.full({ 900, 3 }, 0.1))))
    end)

    it("maps two and three rows", function()
      for _, rows in ipairs { { { 0, 1 }, { 2, 5 } }, { { 0, 1 }, { 2, 5 }, { 2, 5 } } } do
        for _, method in ipairs { "barnes_hut", "exact" } do
          local model = tsne(here, { perplexity = 1.5, method = method, max_iter = 60 }):fit(rows)
          assert.same({ #rows, 2 }, model.embedding_.shape)
          assert.is_true(is_finite(model))
        end
      end
    end)
  end)
end

describe("TSNE", function()
  for components, expected in pairs(data.whole) do
    it(("is as good as scikit-learn's in %d components #slow"):format(components), function()
      local model = learn.TSNE({ n_components = components }):fit(data.blobs)
      local score = learn.metrics.trustworthiness(data.blobs, model.embedding_)
      assert.close(expected.trustworthiness, score, 0.01)
      assert.is_true(model.kl_divergence_ < 1.05 * expected.kl_divergence_)
      assert.same({ 1000, 50.0 }, { model.n_iter_, model.learning_rate_ })
    end)
  end

  it("reaches the same divergence by the tree as by exact sums #slow", function()
    local rows, labels = blobs(2100, "f32")
    local fast, exact = learn.TSNE():fit(rows), learn.TSNE({ angle = 0 }):fit(rows)
    assert.close(exact.kl_divergence_, fast.kl_divergence_, 0.02)
    assert.is_true(purity(fast.embedding_, labels) > 0.99)
  end)

  it("gives the rows of a large map back in their order #slow", function()
    local init = accel.random.new(2):normal { 2100, 2 }
    assert.close(
      init,
      tsne({ init = init, max_iter = 1, learning_rate = 1e-9 }):fit_transform(blobs(2100)),
      1e-9
    )
  end)

  it("finds the same joint probabilities a block at a time as from all neighbours #slow", function()
    local rows, given = blobs(1100), { perplexity = 400, max_iter = 2, angle = 0 }
    given.init = accel.random.new(2):normal { 1100, 2 }
    local linked, blocked = tsne(given):fit(rows), tsne(given, { method = "exact" }):fit(rows)
    assert.close(linked.embedding_, blocked.embedding_, 1e-10)
    assert.close(linked.kl_divergence_, blocked.kl_divergence_, 1e-10)
  end)

  it("does not depend on the unit of X", function()
    local given = { max_iter = 3, learning_rate = 20 }
    local expected = tsne(given):fit_transform(X)
    for _, unit in ipairs { 1e-12, 1e13 } do
      assert.close(expected, tsne(given):fit_transform((X * unit):astype "f32"), 1e-4)
    end
  end)

  it("keeps clusters apart despite duplicates and a far outlier #slow", function()
    local rows, labels = blobs(200, "f32")
    rows:slice({ 2, 40 }):assign(rows[1])
    labels:slice({ 2, 40 }):assign(labels[1])
    rows[200]:assign(1e12)
    for _, init in ipairs { "pca", "random" } do
      local model = tsne({ init = init, perplexity = 10 }):fit(rows)
      assert.is_true(is_finite(model))
      assert.is_true(purity(model.embedding_:slice { 1, 199 }, labels:slice { 1, 199 }) > 0.98)
    end
  end)

  it("starts wide data from its principal components", function()
    local rng = accel.random.new(4)
    local wide = rng:normal({ 30, 2 }):matmul(rng:normal { 2, 600 })
    local scores = learn.PCA({ n_components = 2, svd_solver = "full" }):fit_transform(wide)
    local map = tsne({ max_iter = 1, learning_rate = 1e-12 }):fit_transform(wide)
    assert.close(scores / scores:slice({}, 1):std(), map * 1e4, 1e-4)
  end)

  it("draws a random start from its seed", function()
    local function map(seed)
      local unmoved = { init = "random", max_iter = 1, learning_rate = 1e-12 }
      return tsne(unmoved, { random_state = seed }):fit_transform(data.blobs)
    end
    assert.close(map(1), map(1))
    assert.is_false(map(1):eq(map(2)):any())
    assert.close(1, map(1):std() * 1e4, 0.1)
  end)

  it("sets the learning rate from the rows and the exaggeration", function()
    local model = tsne({ early_exaggeration = 1.25, max_iter = 1 }):fit(data.blobs)
    assert.equal(60, model.learning_rate_)
  end)

  it("ends each phase at a check that finds no slope, or no progress", function()
    assert.equal(100, tsne({ min_grad_norm = 1e9 }):fit(X).n_iter_)
    local still = { init = start:slice({}, { 1, 2 }), learning_rate = 1e-300, min_grad_norm = 0 }
    assert.equal(450, tsne(still, { n_iter_without_progress = 100 }):fit(X).n_iter_)
  end)

  it("leaves a given start as it was", function()
    local init = start:copy()
    tsne({ init = init, n_components = 3, max_iter = 3 }):fit(X)
    assert.close(start, init)
  end)

  it("may end a pipeline, and only end one", function()
    local scaled = learn.StandardScaler():fit_transform(X)
    local pipeline = learn.Pipeline { learn.StandardScaler(), tsne { max_iter = 5 } }
    assert.close(tsne({ max_iter = 5 }):fit_transform(scaled), pipeline:fit_transform(X))
    assert.fails("TSNE has no transform", pipeline.transform, pipeline, X)
    assert.fails(
      "TSNE has no transform",
      function() learn.Pipeline({ tsne(), learn.KMeans() }):fit(X) end
    )
  end)

  it("says what is wrong", function()
    local function refuses(message, changes, rows)
      assert.fails("TSNE:fit: " .. message, function() tsne(changes):fit(rows or X) end)
    end
    local precomputed = { metric = "precomputed", init = "random" }
    refuses("perplexity is 40, but must be less than the 40 rows", { perplexity = 40 })
    refuses("X has 1 row, and a map needs 2", { perplexity = 0.5 }, { { 1, 2 } })
    refuses("init has shape 40x3, but X's rows and n_components make 40x2", { init = start })
    refuses("init has NaN at row 1, column 1", { init = accel.full({ 40, 2 }, 0 / 0) })
    refuses('init "pca" needs 2 rows and columns', {}, X:slice({}, { 1, 1 }))
    refuses('init "pca" needs the rows themselves', { metric = "precomputed" }, data.distances)
    refuses('with metric "precomputed", X must have a column for each', precomputed)
    refuses('with metric "precomputed", X must hold distances', precomputed, -accel.eye(9))
    refuses('metric_params has "p", which the metric "euclidean"', { metric_params = { p = 3 } })
    refuses('metric_params has "w"', { metric = "minkowski", metric_params = { w = 3 } })
    refuses("p must be a number > 0", { metric = "minkowski", metric_params = { p = 0 } })
    refuses(
      'method "exact" takes the metric "minkowski" only with',
      { method = "exact", metric = "minkowski", metric_params = { p = 3 } }
    )
    for _, rows in ipairs { X:astype "f32", (blobs(900, "f32")) } do
      refuses("the map overflowed f32; lower learning_rate", { learning_rate = 1e300 }, rows)
    end
    assert.fails("n_components must be an integer from 1 to 3", learn.TSNE, { n_components = 4 })
  end)

  it("reports its progress, and can be cancelled there", function()
    local model, heard = tsne(), nil
    finally(function() accel.set_progress(true) end)
    accel.set_progress(function(name, fraction)
      heard = { name, fraction }
      error "enough"
    end)
    assert.fails("enough", model.fit, model, X)
    assert.same({ "TSNE:fit", 0.001 }, heard)
    assert.is_nil(model.embedding_)
  end)

  it("can be interrupted", function()
    local result = process.succeed [[
      local X = accel.random.new(0):normal { 900, 4 }
      local model = accel.learn.TSNE { max_iter = 1e9, n_iter_without_progress = 1e9, min_grad_norm = 0 }
      require("spec_host").interrupt_after(0.2)
      print(select(2, pcall(model.fit, model, X)):match "interrupted!", model.embedding_)]]
    assert.equal("interrupted!\tnil\n", result.out)
  end)
end)
