local accel = require "accel"
local descent = require "accel.learn.graph.descent"
local graph = require "accel.learn.graph"
local machine = require "spec.helpers.machine"
local native = require "accel.native"
local sklearn = require "spec.fixtures.sklearn"

local function seeded() return accel.random.new(3) end

-- Near a plane of six dimensions, and far from the origin.
local function sheet(rows, dtype, device)
  local rng = accel.random.new(0)
  return (rng:normal({ rows, 6 }):matmul(rng:normal { 6, 20 }) + 1000):astype(dtype):to(device)
end

for _, device in ipairs(machine.devices) do
  describe("the neighbour graph on " .. device, function()
    local function placed(values) return accel.array(values, { device = device }) end

    it("has scikit-learn's neighbours under every metric", function()
      for _, expected in ipairs(sklearn.neighbors) do
        local search, X = { metric = expected.metric, p = expected.p }, placed(sklearn.X)
        assert.close(expected.others, select(2, graph.nearest(X, 4, search)):slice { 1, 5 })
        assert.close(
          { expected.distances, expected.indices },
          { graph.nearest_to(X, placed(sklearn.queries), 4, search) },
          1e-12
        )
      end
    end)

    it("leaves a row out of its own precomputed neighbours, wherever it ranks", function()
      local distances = placed { { 0, 0, 5 }, { 0, 0, 2 }, { 5, 2, 9 } }
      assert.close(
        { { { 0 }, { 0 }, { 2 } }, { { 2 }, { 1 }, { 2 } } },
        { graph.nearest(distances, 1, { metric = "precomputed" }) }
      )
    end)

    it("holds a matrix and its transpose when undirected", function()
      local n, X = 40, sheet(40, "f64", device)
      local weights, indices = graph.nearest(X, 3)
      local links, dense = graph.undirected(indices, weights), accel.zeros { n, n }
      local listed, distances = indices:totable(), weights:totable()
      for row = 1, n do
        for i, column in ipairs(listed[row]) do
          dense[row][column] = distances[row][i]
        end
      end
      local expected = { starts = { 0 }, rows = {}, columns = {}, forward = {}, backward = {} }
      for row = 1, n do
        for column = 1, n do
          if dense[row][column] + dense[column][row] > 0 then
            table.insert(expected.rows, row)
            table.insert(expected.columns, column)
            table.insert(expected.forward, dense[row][column])
            table.insert(expected.backward, dense[column][row])
          end
        end
        table.insert(expected.starts, #expected.rows)
      end
      for name, values in pairs(expected) do
        assert.close(values, links[name], 0, name)
      end
    end)

    it("is found almost whole by NN-descent", function()
      local X = sheet(device == "cpu" and 3000 or 500, "f32", device)
      for _, metric in ipairs { "euclidean", "manhattan" } do
        local _, exact = native.ops.nearest_neighbors(X, X, metric, 2, true, 10)
        local _, found = descent.nearest(X, metric, 10, seeded())
        assert.is_true(found:eq(exact):mean() > 0.99)
      end
    end)

    it("gets different other rows from NN-descent among duplicates", function()
      local X = accel.ones({ 150, 3 }, { dtype = "f32", device = device })
      local distances, indices = descent.nearest(X, "euclidean", 120, seeded())
      assert.equal(0, distances:max())
      for row, listed in ipairs(indices:totable()) do
        local seen = { [0] = true, [row] = true }
        for _, other in ipairs(listed) do
          assert(not seen[other])
          seen[other] = true
        end
      end
    end)
  end)
end

describe("NN-descent", function()
  it("gives the same bits at any thread count, even where it misses neighbours", function()
    local _ <close> = machine.settings()
    local X, found = accel.random.new(0):normal({ 5000, 60 }, { dtype = "f32" }), {}
    for i, threads in ipairs { 1, 3 } do
      native.set_threads(threads)
      found[i] = select(2, descent.nearest(X, "euclidean", 15, seeded()))
    end
    assert.is_true(found[1]:eq(found[2]):all())
    assert.is_false(found[1]:eq(select(2, graph.nearest(X, 15))):all())
  end)

  it("takes over from brute force on many wide rows #slow", function()
    local X, rng = sheet(41000, "f32", "cpu"), seeded()
    local _, found = graph.nearest(X, 5, { generator = rng })
    local _, exact = native.ops.nearest_neighbors(X, X:slice { 1, 500 }, "euclidean", 2, true, 5)
    assert.is_true(rng.streams_used > 0)
    assert.is_true(found:slice({ 1, 500 }):eq(exact):mean() > 0.99)
  end)
end)
