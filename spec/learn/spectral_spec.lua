local accel = require "accel"
local fixtures = require "spec.fixtures.spectral"
local learn = require "accel.learn"
local machine = require "spec.helpers.machine"

local data = fixtures.data

local function distances_within(X)
  return ((X:reshape { #X, 1, -1 } - X) ^ 2):sum({ axis = 3 }):sqrt()
end

local function input_of(case)
  local X, affinity = accel.array(data[case.data]), case.parameters.affinity or ""
  if case.data == "lopsided" or not affinity:find "^precomputed" then return X end
  return affinity == "precomputed" and (-distances_within(X)):exp() or distances_within(X)
end

-- The fitted model and what it logged.
local function fitted(class, parameters, X, device)
  local log <close> = machine.logged { log_level = "warn" }
  local model = class(parameters):set_params { random_state = 0, device = device or "cpu" }
  return model:fit(X), table.concat(log, "\n")
end

local function assert_same_up_to_sign(expected, found, tolerance)
  for column = 1, expected.shape[2] do
    local wanted, own = expected:slice({}, column), found:slice({}, column)
    local size = wanted:abs():max()
    local sign = (wanted * own):sum() < 0 and -1 or 1
    assert.close(wanted / size, own * sign / size, tolerance, "column " .. column)
  end
end

local function describe_case(index, case)
  return ("%d, %s %s"):format(index, case.data, case.parameters.affinity or "by default")
end

for _, device in ipairs { "cpu", table.unpack(machine.gpus) } do
  describe("spectral estimators on " .. device .. (device == "cpu" and "" or " #slow"), function()
    for index, case in ipairs(fixtures) do
      for _, dtype in ipairs(device == "cpu" and { "f64", "f32" } or { "f64" }) do
        it(
          ("match scikit-learn in %s in case %s"):format(dtype, describe_case(index, case)),
          function()
            local X = input_of(case):astype(dtype)
            if case.labels_ then
              local labels = fitted(learn.SpectralClustering, case.parameters, X, device).labels_
              assert.equal(1, learn.metrics.adjusted_rand_score(case.labels_, labels))
              assert.same({ 1, case.parameters.n_clusters }, { labels:min(), labels:max() })
              return
            end
            local model = fitted(learn.SpectralEmbedding, case.parameters, X, device)
            local columns = { case.data == "islands" and 2 or 1 } -- the first is not unique there
            assert.equal(dtype, model.embedding_.dtype)
            assert_same_up_to_sign(
              accel.array(case.embedding_):slice({}, columns),
              model.embedding_:slice({ 1, -1, case.step }, columns),
              dtype == "f32" and 1e-4 or 1e-7
            )
          end
        )
      end
    end

    it("give each piece of a disconnected graph a place of its own, and warn", function()
      local X, y = learn.datasets.make_blobs {
        n_samples = 300,
        centers = 6,
        cluster_std = 0.01,
        random_state = 1,
      }
      for _, parameters in ipairs { { n_neighbors = 12 }, { affinity = "rbf", gamma = 200 } } do
        local model, log = fitted(learn.SpectralEmbedding, parameters, X, device)
        local points = model.embedding_ / model.embedding_:abs():max()
        local together = y:reshape({ -1, 1 }):eq(y)
        assert.matches("the graph is not connected", log)
        assert.is_true(distances_within(points):take(together):max() < 1e-8)
        assert.is_true(distances_within(points):take(together:eq(false)):min() > 1e-3)
      end
    end)
  end)
end

describe("SpectralEmbedding", function()
  -- The eigenvectors of a path of n rows are cosines, with eigenvalues that are 1/n^2 apart.
  local function assert_path(n, count, parameters)
    local places = accel.linspace(0, n - 1, n):reshape { n, 1 }
    local X = (places - places:t()):abs():eq(1):astype "f64"
    parameters.affinity, parameters.n_components = "precomputed", count
    local model, log = fitted(learn.SpectralEmbedding, parameters, X)
    local cosines = (places * accel.linspace(1, count, count) * math.pi / (n - 1)):cos()
    local found = model.embedding_ / model.embedding_[1]
    assert.equal("", log)
    assert.close(cosines, found, 1e-7)
  end

  it("finds the cosines of a path, for any number of components #slow", function()
    assert_path(2, 1, {})
    assert_path(12, 11, {})
    assert_path(300, 299, {})
    assert_path(300, 20, {})
    assert_path(400, 2, {})
  end)

  it("solves the eigenproblem of seeded random graphs #slow", function()
    for seed = 1, 4 do
      local n, count = 260 + 30 * seed, seed * 2
      local X = accel.random.new(seed):uniform { n, seed + 1 }
      local parameters = { n_neighbors = 8 + seed, n_components = count }
      local model = fitted(learn.SpectralEmbedding, parameters, X)
      local edges, A = model.affinity_matrix_, accel.zeros { n, n }
      for at = 1, #edges do
        A[edges:col("row")[at]][edges:col("column")[at]] = edges:col("weight")[at]
      end
      local degrees, U = A:sum({ axis = 2 }):reshape { n, 1 }, model.embedding_
      local roots = degrees:sqrt()
      local values = accel.linalg.eigvalsh(A / roots / roots:t()):slice { -2, -count - 1, -1 }
      assert.close(accel.eye(count), U:t():matmul(U * degrees), 1e-9)
      assert.close(U * values, A:matmul(U) / degrees, 1e-9)
    end
  end)

  it("has scikit-learn's attributes, and signs", function()
    local model = fitted(learn.SpectralEmbedding, { n_neighbors = 3 }, data.tiny)
    local edges, A = model.affinity_matrix_, accel.eye(#data.tiny)
    for at = 1, #edges do
      A[edges:col("row")[at]][edges:col("column")[at]] = edges:col("weight")[at]
    end
    assert.close(data.neighbors, A)
    assert.same({ 3 }, { model.n_neighbors_, model.gamma_ })
    model = fitted(learn.SpectralEmbedding, fixtures[1].parameters, data.tiny)
    assert.close(data.kernel, model.affinity_matrix_, 1e-12)
    assert.close(fixtures[1].embedding_, model.embedding_, 1e-9)
    assert.same({ 1 / 3 }, { model.gamma_, model.n_neighbors_ })
    assert.equal(30, fitted(learn.SpectralEmbedding, {}, data.large).n_neighbors_)
    assert.is_nil(learn.SpectralEmbedding().affinity_matrix_)
  end)

  it("keeps a given matrix, and warns if it is not symmetric", function()
    local model, log = fitted(learn.SpectralEmbedding, { affinity = "precomputed" }, data.lopsided)
    assert.matches("X is not symmetric", log)
    assert.close(data.lopsided, accel.loads(accel.dumps(model)).affinity_matrix_)
  end)

  it("is finite for identical rows, and for one that has no affinity", function()
    local with_stray = accel.array(data.large)
    with_stray[5]:assign(1e4)
    for _, X in ipairs { accel.ones { 300, 2 }, accel.ones({ 9, 2 }, { dtype = "f32" }), with_stray } do
      for _, affinity in ipairs { "nearest_neighbors", "rbf" } do
        local model = fitted(learn.SpectralEmbedding, { affinity = affinity }, X)
        assert.is_true(model.embedding_:isfinite():all())
      end
    end
  end)

  it("refuses a saved kernel that lacks a part", function()
    local model = fitted(learn.SpectralEmbedding, { affinity = "rbf" }, data.tiny)
    assert.close(data.kernel, accel.loads(accel.dumps(model)).affinity_matrix_, 1e-12)
    model._gamma = nil
    assert.fails("_gamma and _rows must come together", accel.dumps, model)
  end)
end)

describe("the spectral estimators refuse", function()
  local embedding, clustering = learn.SpectralEmbedding, learn.SpectralClustering
  local signed, given = { { 1, -1 }, { -1, 1 } }, { affinity = "precomputed", n_components = 1 }
  for message, case in pairs {
    ["n_components is 7, but must be less than X's 7 rows"] = { embedding, { n_components = 7 } },
    ["n_neighbors is 8, but X has only 7 rows"] = { embedding, { n_neighbors = 8 } },
    ['with affinity "precomputed", X must be square, but has shape 7x3'] = { embedding, given },
    ["X must not be negative, but has -1"] = { embedding, given, signed },
    ["no two rows of X have any affinity; lower gamma"] = {
      embedding,
      { affinity = "rbf", gamma = 1e6 },
    },
    ["X has 1 row, and a graph needs 2"] = { clustering, { n_clusters = 1 }, { { 1 } } },
    ["n_clusters is 8, but X has only 7 rows"] = { clustering, {} },
    ['affinity "linear" gives -2 for two rows of X'] = {
      clustering,
      { n_clusters = 2, affinity = "linear" },
      signed,
    },
    ["n_components must equal n_clusters"] = {
      clustering,
      { n_clusters = 2, n_components = 3, assign_labels = "discretize" },
    },
  } do
    it(
      message,
      function() assert.fails(message, fitted, case[1], case[2], case[3] or data.tiny) end
    )
  end

  it(
    "a solver that they lack",
    function() assert.fails("eigen_solver must be accel.none", embedding, { eigen_solver = "amg" }) end
  )
end)
