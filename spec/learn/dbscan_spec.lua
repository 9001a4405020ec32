local accel = require "accel"
local cases = require "spec.learn.neighbor_cases"
local machine = require "spec.helpers.machine"
local native = require "accel.native"
local process = require "spec.helpers.process"

local DBSCAN = accel.learn.DBSCAN
local ALGORITHMS = { "auto", "brute", "kd_tree" }

-- The textbook's algorithm, on NearestNeighbors' lists.
local function by_lists(X, parameters)
  local search = { radius = parameters.eps, metric = parameters.metric, algorithm = "brute" }
  local _, lists = accel.learn.NearestNeighbors(search):fit(X):radius_neighbors(X)
  local labels, clusters = accel.zeros(#X, { dtype = "i64" }):totable(), 0
  for seed = 1, #X do
    if labels[seed] == 0 and #lists[seed] >= parameters.min_samples then
      clusters = clusters + 1
      local waiting = { seed }
      labels[seed] = clusters
      while #waiting > 0 do
        local list = lists[table.remove(waiting)]
        for _, row in ipairs(#list >= parameters.min_samples and list:totable() or {}) do
          if labels[row] == 0 then table.insert(waiting, row) end
          if labels[row] == 0 then labels[row] = clusters end
        end
      end
    end
  end
  return labels
end

for _, device in ipairs(machine.devices) do
  local function fit(X, parameters, weights)
    return DBSCAN(parameters):fit(X, nil, { device = device, sample_weight = weights })
  end

  local function assert_labels(expected, X, parameters, weights)
    for _, algorithm in ipairs(ALGORITHMS) do
      parameters.algorithm = algorithm
      assert.same(expected, fit(X, parameters, weights).labels_:totable(), algorithm)
    end
  end

  describe("DBSCAN on " .. device, function()
    for _, case in ipairs(cases.of "DBSCAN") do
      it("matches scikit-learn on " .. cases.name(case), function()
        local X, is_given =
          cases.points(case.source, case.dtype), case.parameters.metric == "precomputed"
        if is_given then X = cases.manhattan(X, X) end
        local signed = accel.array(case.signed_labels, { dtype = "i64" })
        local cores = accel.arange(1, #X + 1):take(signed:gt(0))
        for _, algorithm in ipairs(is_given and { "auto" } or ALGORITHMS) do
          local model =
            DBSCAN(case.parameters):set_params { algorithm = algorithm, device = device }
          model:fit(X, nil, { sample_weight = cases.data.weights[case.weights] })
          assert.close(
            { signed:abs(), cores, X:take(cores) },
            { model.labels_, model.core_sample_indices_, model.components_ }
          )
        end
      end)
    end

    it("counts a row at exactly eps, and none beyond", function()
      for _, case in ipairs {
        { "euclidean", 5, { 3, 4, 0 } },
        { "sqeuclidean", 25, { 3, 4, 0 } },
        { "manhattan", 7, { 3, 4, 0 } },
        { "chebyshev", 4, { 3, 4, 0 } },
        { "minkowski", 6, { 3, 4, 5 }, 3 },
        { "minkowski", 9, { 1, 4, 0 }, 0.5 },
        { "minkowski", 3e9, { 0, 3e9, 0 }, 300 },
      } do
        local metric, eps, row, p = table.unpack(case)
        for _, dtype in ipairs { "f32", "f64" } do
          local X = accel.array({ { 0, 0, 0 }, row }, { dtype = dtype })
          assert_labels({ 1, 1 }, X, { metric = metric, p = p, eps = eps, min_samples = 2 })
          local less = eps * (1 - 1e-12)
          assert_labels({ 0, 0 }, X, { metric = metric, p = p, eps = less, min_samples = 2 })
        end
      end
    end)

    it("counts rows at right angles as at cosine distance 1", function()
      for _, dtype in ipairs { "f32", "f64" } do
        for ones = 1, 7 do
          local X = accel.zeros({ 2, 10 }, { dtype = dtype })
          X:slice(1, { 1, ones }):assign(1)
          X:slice(2, { ones + 1, 10 }):assign(1)
          assert.close({ 1, 1 }, fit(X, { metric = "cosine", eps = 1, min_samples = 2 }).labels_)
        end
      end
    end)

    it("gives a row that borders two clusters to the lower", function()
      local X = { { 0 }, { 1.2 }, { 1.3 }, { 1.4 }, { 0.9 }, { -1 }, { -1.2 }, { -1.3 }, { -1.4 } }
      assert_labels({ 1, 1, 1, 1, 1, 2, 2, 2, 2 }, X, { eps = 1, min_samples = 4 })
      X[2], X[7] = X[7], X[2]
      assert_labels({ 1, 1, 2, 2, 2, 1, 2, 1, 1 }, X, { eps = 1, min_samples = 4 })
    end)

    it("takes one row, all noise, and any eps", function()
      assert_labels({ 1 }, { { 7 } }, { min_samples = 1 })
      local X = accel.array({ { 0, 0 }, { 0, 0 }, { 1e-9, 0 }, { 1e9, 5 } }, { dtype = "f32" })
      assert_labels({ 1, 1, 0, 0 }, X, { eps = 1e-300, min_samples = 2 })
      assert_labels({ 1, 1, 1, 1 }, X, { eps = 1e300, min_samples = 2 })
      local model = accel.loads(accel.dumps(fit(X)))
      assert.close({ 0, 0, 0, 0 }, model.labels_)
      assert.same(
        { { 0 }, { 0, 2 } },
        { model.core_sample_indices_.shape, model.components_.shape }
      )
    end)

    it("adds weights such as 0.1 and 0.7 up to their total", function()
      for _, dtype in ipairs { "f32", "f64" } do
        local X = accel.zeros({ 10, 1 }, { dtype = dtype })
        for weight, total in pairs { [0.1] = 1, [0.7] = 7 } do
          assert.equal(10, #fit(X, { min_samples = total }, weight).components_)
          assert.equal(0, #fit(X, { min_samples = total }, weight * 0.9999).components_)
        end
      end
    end)

    it("agrees with lists of neighbours among outliers, duplicates and far offsets", function()
      for seed = 1, device == "cpu" and not machine.sanitized and 18 or 3 do
        math.randomseed(seed)
        local rng, columns = accel.random.new(seed), ({ 2, 3, 20, 1, 6, 14 })[(seed - 1) % 6 + 1]
        local shape, unit = { math.random(300, 700), columns }, 2.0 ^ math.random(-20, 20)
        local X = rng:integers(shape, { high = columns > 6 and 2 or 900 ^ (1 / columns) // 1 })
        X = (X:astype "f64" + 2 ^ math.random(0, 22)) * unit
        X:slice({ 1, 40 }):assign(X[41]:copy())
        X:slice({ 50, 60 }):assign(rng:normal({ 11, columns }) * 1e13)
        local metric = ({ "euclidean", "manhattan", "sqeuclidean" })[math.random(3)]
        local steps = columns > 14 and 4 or columns > 6 and 2 or 1
        local eps = metric == "manhattan" and steps * unit or (steps + 0.5) * unit ^ 2
        local parameters = {
          eps = metric == "euclidean" and math.sqrt(eps) or eps,
          min_samples = math.random(2, 5),
          metric = metric,
        }
        X = X:astype(seed % 4 < 2 and "f32" or "f64")
        assert_labels(by_lists(X, parameters), X, parameters)
      end
    end)

    it(
      "finds 12 tight blobs of 15,000 rows in 32 MB, whose lists would take 16 GB #slow",
      function()
        local _ <close> = machine.settings()
        local corners = accel.arange(12):reshape { 12, 1, 1 } * 1000
        local X = (accel.random.new(0):normal({ 12, 15000, 2 }) * 15 + corners):reshape { -1, 2 }
        collectgarbage()
        native.set_memory_limit(device, native.device(device).live_bytes + (32 << 20))
        local labels = fit(X, { eps = 40, min_samples = 10 }).labels_
        assert.is_true(labels:reshape({ 12, -1 }):eq(accel.arange(1, 13):reshape { 12, 1 }):all())
      end
    )

    it("joins a chain that runs through several steps of a pass #slow", function()
      local rows = device:find "^opencl" and 300000 or 100000
      local along = accel.random.new(0):permutation(rows):astype "f32"
      local beyond = along:gt(rows // 3)
      local X = (along + beyond:astype "f32"):reshape { rows, 1 }
      local model = fit(X, { eps = 1, min_samples = 3 })
      assert.equal(rows - 4, #model.core_sample_indices_)
      assert.is_true(model.labels_:eq(model.labels_[1]):eq(beyond:eq(beyond[1])):all())
      assert.same({ 1, 2 }, { model.labels_:min(), model.labels_:max() })
    end)
  end)
end

describe("DBSCAN", function()
  it("refuses distances that are not square or are negative, and what it lacks", function()
    local model = DBSCAN { metric = "precomputed" }
    assert.fails("X must be square, got shape 1x2", model.fit, model, { { 0, 1 } })
    assert.fails("must hold distances, but has -1", model.fit, model, { { 0, -1 }, { -1, 0 } })
    model.algorithm = "kd_tree"
    assert.fails('algorithm "kd_tree" needs points', model.fit, model, { { 0 } })
    assert.fails("algorithm must be", DBSCAN, { algorithm = "ball_tree" })
    assert.fails('unknown option "leaf_size"', DBSCAN, { leaf_size = 30 })
  end)

  it("takes boxes for wide rows that are clustered, and tiles for those that are not", function()
    local boxes = spy.on(require("accel.native").ops, "density_boxes")
    finally(function() boxes:revert() end)
    local X, blobs = accel.learn.datasets.make_blobs {
      n_samples = 3000,
      n_features = 24,
      centers = 30,
      random_state = 0,
    }
    DBSCAN({ eps = 5 }):fit(accel.random.new(0):normal(X.shape))
    assert.spy(boxes).was.called(0)
    local labels = DBSCAN({ eps = 9 }):fit_predict(X)
    assert.spy(boxes).was.called(1)
    assert.equal(1, accel.learn.metrics.adjusted_rand_score(blobs, labels))
  end)

  it("gives the same labels by every algorithm at any thread count #slow", function()
    local _ <close> = machine.settings()
    local rng = accel.random.new(0)
    local X, weighted = rng:normal { 9000, 3 }, { sample_weight = rng:uniform(9000) * 2 }
    accel.set_threads(1)
    local expected = DBSCAN({ eps = 0.2 }):fit_predict(X, nil, weighted)
    assert.is_true(expected:max() > 10)
    for i, algorithm in ipairs(ALGORITHMS) do
      accel.set_threads(6 - i)
      local model = DBSCAN { eps = 0.2, algorithm = algorithm }
      assert.close(expected, model:fit_predict(X, nil, weighted))
    end
  end)

  it("ends a pipeline", function()
    local pipeline = accel.learn.Pipeline { accel.learn.MaxAbsScaler(), DBSCAN { min_samples = 2 } }
    assert.close({ 1, 0, 1 }, pipeline:fit_predict { { 100 }, { -100 }, { 70 } })
  end)

  it("reports its progress, and stops if that raises", function()
    local model = DBSCAN()
    accel.set_progress(function(name) error(name .. " cancelled", 0) end)
    finally(function() accel.set_progress(true) end)
    assert.fails("DBSCAN:fit cancelled", model.fit, model, { { 1 } })
    assert.is_nil(model.labels_)
  end)

  for _, device in ipairs(machine.gpus) do
    it("fills a card, with only X and the results crossing, on " .. device .. " #slow", function()
      local script = [[
        local X = accel.random.new(0):normal({ 200000, 3 }, { dtype = "f32", scale = 3 })
        accel.learn.DBSCAN({ eps = 0.3, min_samples = 10, device = %q }):fit(X)]]
      local trace = process.succeed(script:format(device), { ACCEL_LOG_LEVEL = "debug" }).err
      local wide, large = 0, 0
      for items in trace:gmatch "launch density_walk:[^\n]* (%d+) work items" do
        wide = wide + (tonumber(items) >= 200000 and 1 or 0)
      end
      for bytes in trace:gmatch "load (%d+) bytes" do
        large = large + (tonumber(bytes) > 20000 and 1 or 0)
      end
      assert.same({ 4, 4 }, { wide, large })
    end)
  end

  it("stops at Ctrl-C #slow", function()
    local result = process.succeed [[
      local X = accel.random.new(0):uniform({ 300000, 16 }, { dtype = "f32" })
      require("spec_host").interrupt_after(0.5)
      print(select(2, pcall(function() accel.learn.DBSCAN():fit(X) end)):match "interrupted!")]]
    assert.equal("interrupted!\n", result.out)
  end)

  -- Each takes a fraction of a second, and minutes if every pair of neighbours is looked at.
  for name, change in pairs {
    ["all within eps of each other"] = "X = X / 1000",
    ["two heaps of duplicates just beyond eps"] = "X = X * 0; X:slice({ 1, -1, 2 }, 1):assign(1.001)",
    ["outliers at every scale"] = [[X = X * 99
      X:slice({ 1, -1, 50 }):assign(10 ^ (rng:uniform { 8000, 2 } * 14))]],
    ["a huge range"] = "X = X * 1e13",
    ["far from the origin"] = "X = X:astype 'f64' * 99 + 1e12",
  } do
    it("takes little time on 400,000 rows: " .. name .. " #slow", function()
      local result = process.succeed(
        ([[
        local rng = accel.random.new(0)
        local X = rng:normal({ 400000, 2 }, { dtype = "f32" })
        %s
        local start = os.clock()
        accel.learn.DBSCAN({ eps = 1 }):fit(X)
        print(os.clock() - start)]]):format(change),
        { ACCEL_THREADS = 1 }
      )
      assert.is_true(tonumber(result.out) < 3, result.out)
    end)
  end
end)
