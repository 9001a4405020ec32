local accel = require "accel"
local fixtures = require "spec.fixtures.umap"
local learn = require "accel.learn"
local machine = require "spec.helpers.machine"

local data, trustworthiness = fixtures.data, learn.metrics.trustworthiness

local FITTED = 400

-- The fitted model and what it logged.
local function fitted(parameters, X, y, changes)
  local log <close> = machine.logged { log_level = "warn", device = "cpu" }
  local model = learn.UMAP({ random_state = 0, device = "cpu" }):set_params(parameters)
  return model:set_params(changes):fit(X, y), table.concat(log, "\n")
end

local function graph_of(model)
  local edges, n = model.graph_, #model.embedding_
  local matrix = accel.zeros { n, n }
  local rows, columns, weights = edges:col "row", edges:col "column", edges:col "weight"
  for at = 1, #edges do
    matrix[rows[at]][columns[at]] = weights[at]
  end
  return matrix
end

local function distances_between(A, B)
  return ((A:reshape { #A, 1, -1 } - B) ^ 2):sum({ axis = 3 }):sqrt()
end

local function assert_finite(a) assert.is_true(a:isfinite():all()) end

-- The share of rows whose nearest other row has their label.
local function purity(points, y)
  local _, nearest = learn.NearestNeighbors({ n_neighbors = 1 }):fit(points):kneighbors()
  return y:take(nearest:reshape(-1)):eq(y):mean()
end

for _, device in ipairs { "cpu", table.unpack(machine.gpus) } do
  describe("UMAP on " .. device .. (device == "cpu" and "" or " #slow"), function()
    local placed = { device = device }

    for index, case in ipairs(fixtures) do
      if case.graph_ then
        it("has umap-learn's graph in case " .. index, function()
          for _, dtype in ipairs { "f32", "f64" } do
            local X = accel.array(data.small, { dtype = dtype })
            local changes = { device = device, n_epochs = 0, init = "random" }
            local model = fitted(case.parameters, X, data[case.y], changes)
            assert.close(case.graph_, graph_of(model), 1e-4)
          end
        end)
      elseif device == "cpu" or case.data == "blobs" and not case.parameters.init then
        it("is as trustworthy as umap-learn in case " .. index .. " #slow", function()
          local X = accel.array(data[case.data], { dtype = index % 2 == 0 and "f32" or "f64" })
          local model = fitted(case.parameters, X:slice { 1, FITTED }, nil, placed)
          local whole = model:transform(X)
          assert.close(model.embedding_, whole:slice { 1, FITTED })
          assert.is_true(
            trustworthiness(X:slice { 1, FITTED }, model.embedding_) > case.trust[1] - 0.01
          )
          assert.is_true(trustworthiness(X, whole) > case.trust[2] - 0.01)
        end)
      end
    end

    it("has umap-learn's starts, up to a reflection", function()
      for init, expected in pairs(data.starts) do
        local start = fitted({ init = init, n_epochs = 0 }, data.sheet, nil, placed).embedding_
        for axis = 1, 2 do
          local wanted, own =
            accel.array(expected):slice({}, axis), start:slice({ 1, -1, 10 }, axis)
          assert.is_true(
            math.min((own - wanted):abs():max(), (10 - own - wanted):abs():max()) < 0.05
          )
        end
      end
    end)

    it("starts the pieces of a disconnected graph apart, each unfolded", function()
      for _, pieces in ipairs { 3, 6 } do
        local along = accel.linspace(0, 1, 30)
        local rows, y = {}, {}
        for row = 1, 30 * pieces do
          local piece = row % pieces
          rows[row] =
            { piece % 2 * 9, piece // 2 * 7, along[(row - 1) // pieces + 1] ^ 1.1 }
          y[row] = piece
        end
        local start = fitted({ n_neighbors = 5, n_epochs = 0 }, rows, nil, placed).embedding_
        assert.equal(1, purity(start, accel.array(y)))
        for first = 1, pieces do
          local line = start:slice({ first, -1, pieces }, 1)
          local covariance = ((line - line:mean()) * (along - along:mean())):mean()
          assert.is_true(math.abs(covariance / line:std() / along:std()) > 0.95)
        end
      end
    end)

    it("starts from a dense solve with n_components near the row count, or above it", function()
      for _, count in ipairs { 14, 15, 16, 20 } do
        local model =
          fitted({ n_neighbors = 5, n_components = count, n_epochs = 5 }, data.small, nil, placed)
        assert.same({ 16, count }, model.embedding_.shape)
        assert_finite(model.embedding_)
      end
    end)

    it("transforms finitely with more duplicates than n_neighbors", function()
      local X = accel.array(data.blobs):slice({ 1, 130 }):copy()
      X:slice({ 1, 100 }):assign(X[1]:copy())
      local model = fitted({ n_neighbors = 5, n_epochs = 30 }, X, nil, placed)
      assert_finite(model.embedding_)
      assert_finite(model:transform(X:slice { 95, 105 }))
      assert_finite(model:transform(X:slice { 95, 105 } + 1e-3))
    end)

    it("places a row alone as in a batch, after a whole descent", function()
      local X = accel.array(data.roll, { dtype = "f32" })
      local model = fitted({ n_epochs = 60 }, X:slice { 1, 100 }, nil, placed)
      local batch = model:transform(X:slice { 101, 400 })
      for _, row in ipairs { 1, 73, 300 } do
        assert.close(batch[row], model:transform(X:slice { 100 + row, 100 + row })[1])
      end
    end)
  end)
end

describe("UMAP", function()
  local QUICK = { n_neighbors = 6, n_epochs = 20 }

  it("has umap-learn's a and b, unless it is given them", function()
    for _, row in ipairs(data.curves) do
      local model = fitted(QUICK, data.small, nil, { spread = row[1], min_dist = row[2] })
      assert.close({ row[3], row[4] }, { model.a_, model.b_ }, 1e-4)
    end
    local model = fitted(QUICK, data.small, nil, { a = 2, b = 0.5 })
    assert.same({ 2, 0.5 }, { model.a_, model.b_ })
  end)

  it("repeats a whole fit from a seed, at any thread count #slow", function()
    local _ <close> = machine.settings()
    local X, found = learn.datasets.make_blobs { n_samples = 1500, random_state = 0 }, {}
    for threads = 1, 3 do
      accel.set_threads(threads)
      found[threads] =
        learn.UMAP({ n_epochs = 30, random_state = threads // 3 }):fit_transform(X)
    end
    assert.close(found[1], found[2])
    assert.is_true((found[1] - found[3]):abs():max() > 0.1)
  end)

  -- A bias in the draws of edges bends a ring, though trustworthiness stays high.
  it("keeps a ring round #slow", function()
    local angles, unevenness = accel.linspace(0, 1.998 * math.pi, 1000), 0
    local X = accel.stack({ angles:cos(), angles:sin() }, { axis = 2 })
      + accel.random.new(0):normal({ 1000, 2 }, { scale = 0.02 })
    for seed = 1, 5 do
      local points = fitted({ random_state = seed }, X).embedding_
      local radii = distances_between(points, points:mean { axis = 1 })
      unevenness = unevenness + radii:std() / radii:mean() / 5
    end
    assert.is_true(unevenness < 0.25)
  end)

  it("reports its progress, and stops when the function for that raises", function()
    local model, reached = fitted(QUICK, data.small), 0
    local before = model.embedding_
    finally(function() accel.set_progress(true) end)
    accel.set_progress(function(name, fraction)
      reached = fraction
      if name == "UMAP:fit" and fraction > 0.5 then error "enough" end
    end)
    assert.fails("enough", model.fit, model:set_params { n_epochs = 1000000 }, data.small)
    assert.is_true(reached < 0.9)
    assert.equal(before, model.embedding_)
  end)

  it("stretches a given start to a box, and parts its coincident points", function()
    local start = accel.array(data.small):slice({}, { 1, 2 })
    local low, high = start:min { axis = 1 }, start:max { axis = 1 }
    local model = fitted(QUICK, data.small, nil, { init = start, n_epochs = 0 })
    assert.close((start - low) / (high - low) * 10, model.embedding_, 1e-12)
    model = fitted(QUICK, data.small, nil, { init = accel.ones { 16, 2 } })
    assert.is_true(model.embedding_:std { axis = 1 }:min() > 0.1)
  end)

  it("gives from distances what it gives from the rows", function()
    local X, queries = accel.array(data.small), accel.array(data.small) + 0.25
    local gentle = { n_neighbors = 6, n_epochs = 9, learning_rate = 0.01 }
    local plain = fitted(gentle, X)
    local given = fitted(gentle, distances_between(X, X), nil, { metric = "precomputed" })
    assert.close(plain.embedding_, given.embedding_, 1e-6)
    given = accel.loads(accel.dumps(given))
    assert.close(plain:transform(queries), given:transform(distances_between(queries, X)), 1e-6)
  end)

  it("has a graph that is symmetric, within 1, and free of X's scale", function()
    for seed = 1, 8 do
      local X = accel.random.new(seed):normal { 20 + seed, seed }
      local parameters = { n_neighbors = 1 + seed, n_epochs = 0, set_op_mix_ratio = 1 / seed }
      local graph = graph_of(fitted(parameters, X))
      assert.close(graph, graph:t(), 1e-15)
      assert.close({ 0, 1 }, { graph:min(), graph:max() }, 1e-15)
      assert.close(graph, graph_of(fitted(parameters, X * 10 ^ (30 * seed - 130))), 1e-9)
    end
  end)

  it("takes labels of any kind, and knows missing ones", function()
    local expected = graph_of(fitted(QUICK, data.small, data.classes))
    local words, gaps = {}, {}
    for row, class in ipairs(data.classes) do
      words[row], gaps[row] = ({ "a", "b", "c" })[class + 1] or "", class < 0 and 0 / 0 or class
    end
    for _, y in ipairs { words, gaps, accel.frame { kind = words } } do
      assert.close(expected, graph_of(fitted(QUICK, data.small, y)))
    end
    local flags = accel.array(data.classes):gt(0)
    assert.close(
      graph_of(fitted(QUICK, data.small, flags:astype "i32")),
      graph_of(fitted(QUICK, data.small, flags))
    )
  end)

  it("parts classes that overlap when it is given them, also in a pipeline", function()
    local X = accel.random.new(0):normal { 300, 3 }
    local y = accel.random.new(1):integers(300, { high = 2 })
    local step = learn.UMAP { n_epochs = 100, random_state = 0 }
    assert.is_true(purity(step:fit_transform(X), y) < 0.65)
    assert.is_true(
      purity(learn.Pipeline({ learn.StandardScaler(), step }):fit_transform(X, y), y) > 0.95
    )
  end)

  it("gives NaN, and a warning, for a row with no neighbour in reach", function()
    local X = accel.array(data.small)
    X[4]:assign(100)
    local model, log = fitted(QUICK, X, nil, { disconnection_distance = 50 })
    assert.matches("the embedding is NaN for 1 row with no neighbours left", log)
    assert.same({ 2, 2 }, { model.embedding_:isnan():sum(), model.embedding_[4]:isnan():sum() })
    local placed = accel.loads(accel.dumps(model)):transform { { 0, 0, 0, 0 }, { 99, 99, 99, 99 } }
    assert.same({ { false, false }, { true, true } }, placed:isnan():totable())
    assert.is_true(fitted(QUICK, X, nil, { disconnection_distance = 0 }).embedding_:isnan():all())
  end)

  it("works on two rows, and on identical ones", function()
    local model, log = fitted({ n_epochs = 20 }, { { 0 }, { 1 } })
    assert.matches("n_neighbors is cut to 2, since X has only 2 rows", log)
    assert_finite(model:transform { { 0 }, { 0.25 } })
    for _, init in ipairs { "spectral", "pca" } do
      assert_finite(fitted(QUICK, accel.ones { 300, 3 }, nil, { init = init }).embedding_)
    end
  end)

  it("keeps to the metric of its fit", function()
    local model, queries = fitted(QUICK, data.small), accel.array(data.small) + 0.25
    local before = model:transform(queries)
    assert.close(
      before,
      model:set_params({ metric = "cosine", n_neighbors = 99 }):transform(queries)
    )
  end)

  for message, case in pairs {
    ["min_dist is 2, but must not exceed spread (1)"] = { min_dist = 2 },
    ["a and b must be given together"] = { a = 1 },
    ["init has shape 1x2, but X's rows and n_components make 16x2"] = { init = { { 1, 2 } } },
    ['n_components is 5, but init "pca" has only 4'] = { init = "pca", n_components = 5 },
    ['metric_kwds has p, which is for metric "minkowski"'] = { metric_kwds = { p = 3 } },
    ["metric_kwds must be a table such as {p = 3}"] = { metric_kwds = { w = 3 } },
    ["X must have a column for each of the 16 rows"] = { metric = "precomputed" },
    ['unknown option "densmap"'] = { densmap = true },
  } do
    it("refuses: " .. message, function() assert.fails(message, fitted, case, data.small) end)
  end

  it("refuses targets that do not suit", function()
    local numeric = { target_metric = "l2" }
    assert.fails("y has shape 2, but X has 16 rows", fitted, QUICK, data.small, { 1, 2 })
    assert.fails('set target_metric = "l2"', fitted, QUICK, data.small, data.numbers)
    assert.fails("y holds text", fitted, numeric, { { 1 }, { 2 } }, { "a", "b" })
    assert.fails("y has NaN", fitted, numeric, { { 1 }, { 2 } }, { 1, 0 / 0 })
    assert.fails("X has 1 row, and a graph needs 2", fitted, QUICK, { { 1 } })
  end)

  it("is not saved with fields that do not go together", function()
    local model = fitted(QUICK, data.small)
    model._n_neighbors = 17
    assert.fails("_n_neighbors is 17, with only 16 rows", accel.dumps, model)
    model._n_neighbors, model._metric = 6, "precomputed"
    assert.fails('_rows does not go with _metric "precomputed"', accel.dumps, model)
  end)
end)
