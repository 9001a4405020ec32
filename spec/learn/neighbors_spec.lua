local accel = require "accel"
local machine = require "spec.helpers.machine"
local sklearn = require "spec.fixtures.sklearn"

for _, device in ipairs(machine.devices) do
  local function fit(X, parameters)
    return accel.learn.NearestNeighbors(parameters):set_params({ device = device }):fit(X)
  end

  describe("NearestNeighbors on " .. device, function()
    for _, expected in ipairs(sklearn.neighbors) do
      local parameters = { n_neighbors = 4, metric = expected.metric, p = expected.p }
      local name = expected.metric .. (expected.metric == "minkowski" and " " .. expected.p or "")

      it("matches scikit-learn: " .. name, function()
        local model = fit(sklearn.X, parameters)
        assert.close(
          { expected.distances, expected.indices },
          { model:kneighbors(sklearn.queries) },
          1e-12
        )
        assert.close(
          expected.others,
          model:kneighbors(nil, { return_distance = false }):slice { 1, 5 }
        )
        local distances, within =
          model:radius_neighbors(sklearn.queries, { radius = expected.radius })
        assert.close(expected.within, within)
        for query, found in ipairs(distances) do
          for i = 1, math.min(#found, 4) do
            assert.close(expected.distances[query][i], found[i], 1e-12)
          end
        end
      end)

      it("puts a stored row first, at exactly 0: " .. name, function()
        local X = accel.random.new(1):normal({ 70, 37 }, { loc = 1000, dtype = "f32" })
        local distances, indices = fit(X, parameters):kneighbors(X)
        for row = 1, #X do
          assert.same({ 0, row }, { distances[row][1], indices[row][1] })
        end
      end)
    end

    it("measures 0.031624 between f32 vectors of 1000 x 1.0 and 1000 x 1.001", function()
      local function vector(value) return accel.full({ 1, 1000 }, value, { dtype = "f32" }) end
      assert.close(
        { { 0.031624 } },
        fit(vector(1), { n_neighbors = 1 }):kneighbors(vector(1.001)),
        5e-7
      )
      local model = accel.learn.KMeans({ n_clusters = 1, device = device }):fit(vector(1))
      assert.close({ { 0.031624 } }, model:transform(vector(1.001)), 5e-7)
    end)

    it("ranks ties by the lower index, among 10x2 integers in 0..2", function()
      for seed = 1, 5 do
        local X = accel.random.new(seed):integers({ 10, 2 }, { high = 3 }):totable()
        for _, p in ipairs { 1, 2, 3 } do
          local found =
            fit(X, { n_neighbors = 3, p = p }):kneighbors(X, { return_distance = false })
          for q, query in ipairs(X) do
            local order = {}
            for i, row in ipairs(X) do
              order[i] = (math.abs(row[1] - query[1]) ^ p + math.abs(row[2] - query[2]) ^ p) * 100
                + i
            end
            table.sort(order)
            assert.close({ order[1] % 100, order[2] % 100, order[3] % 100 }, found[q])
          end
        end
      end
    end)

    it("leaves out the query's own row, not a duplicate of it", function()
      local model = fit({ { 5 }, { 5 }, { 5 }, { 9 } }, { n_neighbors = 2, radius = 0 })
      assert.close(
        { { 2, 3 }, { 1, 3 }, { 1, 2 }, { 1, 2 } },
        model:kneighbors(nil, { return_distance = false })
      )
      assert.close(
        { { 2, 3 }, { 1, 3 }, { 1, 2 }, {} },
        model:radius_neighbors(nil, { return_distance = false })
      )
    end)

    it("includes rows at exactly the radius", function()
      local model = fit { { 3, 4 }, { 0, 1 }, { 6, 8 } }
      assert.close(
        { { { 1, 5 } }, { { 2, 1 } } },
        { model:radius_neighbors({ { 0, 0 } }, { radius = 5 }) }
      )
      assert.close({ { {} }, { {} } }, { model:radius_neighbors({ { 0, 0 } }, { radius = 0.5 }) })
    end)

    it("puts a row of zeros at cosine distance 1 from other rows", function()
      local model = fit(
        { { 0, 0 }, { 3, 6 }, { -1, -2 }, { 1, 2 } },
        { metric = "cosine", n_neighbors = 4 }
      )
      assert.close(
        { { { 0, 0, 1, 2 } }, { { 2, 4, 1, 3 } } },
        { model:kneighbors { { 2, 4 } } },
        1e-15
      )
    end)

    it("survives an exponent whose powers overflow", function()
      local X = accel.array({ { 3e9, 4e9 }, { 3e-9, 4e-9 } }, { dtype = "f32" })
      for _, p in ipairs { 40, 1000 } do
        local distances = fit(X, { p = p, n_neighbors = 2 }):kneighbors { { 0, 0 } }
        assert.close({ 4, 4 }, { distances[1][1] * 1e9, distances[1][2] / 1e9 }, 1e-6)
      end
    end)
  end)
end

describe("NearestNeighbors", function()
  local NearestNeighbors = accel.learn.NearestNeighbors

  it("refuses more neighbours than there are rows", function()
    local model = NearestNeighbors({ n_neighbors = 3 }):fit { { 1 }, { 2 }, { 3 } }
    assert.fails(
      "n_neighbors is 4, but there are only 3 rows",
      model.kneighbors,
      model,
      { { 1 } },
      { n_neighbors = 4 }
    )
    assert.fails("n_neighbors is 3, but there are only 2 other rows", model.kneighbors, model)
  end)

  it("refuses an exponent that would overflow, and options in X's place", function()
    local model = NearestNeighbors { p = 0.001 }
    assert.fails(
      "p is 0.001, so small that distances over 3 columns",
      model.fit,
      model,
      { { 1, 2, 3 } }
    )
    model = NearestNeighbors():fit { { 1 } }
    assert.fails("as in kneighbors(nil, options)", model.kneighbors, model, { n_neighbors = 2 })
  end)

  it("keeps the metric that it was fitted with", function()
    local model = NearestNeighbors({ n_neighbors = 1, p = math.huge }):fit { { 3, 4 } }
    assert.equal("chebyshev", model.effective_metric_)
    assert.close({ { 4 } }, model:set_params({ metric = "cosine" }):kneighbors { { 0, 0 } })
  end)

  it("finds what a sort of all distances finds, at any scale and offset", function()
    for seed = 1, 24 do
      math.randomseed(seed)
      local rng, columns, scale = accel.random.new(seed), math.random(40), 10.0 ^ math.random(-8, 8)
      local shape = {
        loc = scale * 10 ^ math.random(0, 5),
        scale = scale,
        dtype = seed % 2 == 0 and "f32" or "f64",
      }
      local X, queries = rng:normal({ 400, columns }, shape), rng:normal({ 30, columns }, shape)
      X:slice({ 1, 50 }):assign(-shape.loc) -- duplicates, and far from the rest
      queries:slice({ 1, 10 }):assign(-shape.loc)
      local model =
        NearestNeighbors({ p = ({ 2, 2, 1, 1.7, 4, 0.5 })[seed // 2 % 6 + 1] }):fit(X)
      local distances, indices = model:kneighbors(queries, { n_neighbors = #X }) -- rules nothing out
      assert.close(
        { distances:slice({}, { 1, 5 }), indices:slice({}, { 1, 5 }) },
        { model:kneighbors(queries) }
      )
    end
  end)
end)
