local accel = require "accel"
local fixtures = require "spec.fixtures.kernel"
local learn = require "accel.learn"
local machine = require "spec.helpers.machine"
local native = require "accel.native"
local process = require "spec.helpers.process"

local data = fixtures.data

local function with(parameters, changes)
  local all = {}
  for _, source in ipairs { parameters, changes } do
    for name, value in pairs(source) do
      all[name] = value
    end
  end
  return all
end

-- The model's kernel between all of its support vectors, by plain array arithmetic in f64.
local function gram_of(model, X)
  local rows = X:take(model.support_:to "cpu")
  if model.kernel == "precomputed" then return rows:t():take(model.support_:to "cpu") end
  local products = rows:matmul(rows:t())
  if model.kernel == "linear" then return products end
  local scaled = products * model._gamma + model.coef0
  if model.kernel == "poly" then return scaled ^ model.degree end
  if model.kernel == "sigmoid" then return scaled:tanh() end
  local lengths = (rows * rows):sum { axis = 2 }
  return ((2 * products - lengths - lengths:reshape { -1, 1 }) * model._gamma):exp()
end

-- The duals of each pair of classes, over all support vectors.
local function duals_of(model)
  local all = model.dual_coef_:to("cpu"):astype "f64"
  if #all == 1 then return { all[1] } end
  local owners, list = {}, {}
  for class, count in ipairs(model.n_support_:totable()) do
    for _ = 1, count do
      table.insert(owners, class)
    end
  end
  owners = accel.array(owners)
  for a = 1, #all do
    for b = a + 1, #all + 1 do
      table.insert(
        list,
        accel.where(owners:eq(a), all[b - 1], 0) + accel.where(owners:eq(b), all[a], 0)
      )
    end
  end
  return list
end

-- The dual objective, summed over the pairs, once the duals are seen to balance.
local function objective_of(model, X, y)
  local gram, total = gram_of(model, X), 0
  for _, duals in ipairs(duals_of(model)) do
    assert.close(0, duals:sum() / duals:abs():sum(), 1e-7, "the duals' sum")
    local size = duals:abs():sum()
    local gain = model.epsilon
        and duals:matmul(accel.array(y):take(model.support_:to "cpu")) - model.epsilon * size
      or size
    total = total + duals:matmul(gram:matmul(duals)) / 2 - gain
  end
  return total
end

-- libsvm keeps its kernel in f32, which limits how nearly any f64 fit can agree with it.
local TOLERANCE = { direct = { f64 = 1e-8, f32 = 1e-3 }, iterative = { f64 = 1e-4, f32 = 2e-3 } }

local function check_case(case, device, dtype)
  local given = data[case.data]
  local X, queries, y = accel.array(given.X), accel.array(given.queries), given[case.target]
  if case.parameters.kernel == "precomputed" then
    X, queries = (X:matmul(X:t()) / 3 + 1) ^ 2, (queries:matmul(X:t()) / 3 + 1) ^ 2
  end
  local placed, weighted =
    X:astype(dtype):to(device), case.weighted and { sample_weight = given.weights } or nil
  local model = learn[case.name](case.parameters):fit(placed, y, weighted)
  if case.objective then
    local excess = (objective_of(model, X, y) - case.objective) / math.abs(case.objective)
    assert(excess <= (dtype == "f32" and 2e-7 or 1e-10), "the objective is worse by " .. excess)
    model
      :set_params({ tol = dtype == "f32" and model.kernel == "linear" and 3e-5 or 1e-7 })
      :fit(placed, y, weighted)
    assert.equal(0, model.fit_status_)
  end
  local tolerance = TOLERANCE[case.objective and "iterative" or "direct"][dtype]
  for name, expected in pairs(case.fields) do
    assert.close(expected, model[name], tolerance, name)
  end
  for method, expected in pairs(case.answers) do
    assert.close(expected, model[method](model, queries:to(device)), tolerance, method)
  end
  assert.close(case.score, model:score(placed, y, weighted), tolerance, "score")
end

local function blobs(rows, classes, spread, dtype)
  return learn.datasets.make_blobs {
    n_samples = rows,
    n_features = 2,
    centers = classes,
    cluster_std = spread,
    random_state = 3,
    dtype = dtype,
  }
end

for _, device in ipairs(machine.devices) do
  local function new(name, parameters)
    return learn[name](with(parameters or {}, { device = device }))
  end
  local small, is_gpu = data.small, device:find "^opencl" or device:find "^cuda"

  describe("kernel methods on " .. device .. " #library", function()
    for _, dtype in ipairs { "f64", "f32" } do
      it("fit as scikit-learn's do in " .. dtype, function()
        local failures = {}
        for number, case in ipairs(fixtures) do
          local ok, problem = true, nil
          -- A GPU's code is the same in both types, and slow where a CPU stands in for it.
          if not is_gpu or (number % 2 == 0) == (dtype == "f32") then
            ok, problem = pcall(check_case, case, device, dtype)
          end
          if not ok then
            table.insert(failures, ("%d, %s: %s"):format(number, case.name, tostring(problem)))
          end
        end
        assert.equal("", table.concat(failures, "\n"))
      end)
    end

    it("give scikit-learn's probabilities, as nearly as its own seeds agree", function()
      for target, expected in pairs(data.probabilities) do
        local model = new("SVC", { probability = true, random_state = 0, tol = 1e-5 })
        model:fit(data.large.X, data.large[target])
        local found = accel.array { model.probA_:totable(), model.probB_:totable() }
        assert.is_true(((found - expected.mean) / expected.deviation):abs():max() < 4)
        model.probA_, model.probB_ = accel.array(expected.probA_), accel.array(expected.probB_)
        assert.close(expected.predict_proba, model:predict_proba(data.large.queries), 1e-4)
        assert.close(
          expected.predict_proba,
          model:predict_log_proba(data.large.queries):exp(),
          1e-4
        )
      end
    end)

    it("fit scikit-learn's sigmoid to the same decision values", function()
      local margins = accel.array({ small.y }, { device = device })
      local contest = accel.array(
        { { 0, 15, 1, 15, 25, 2, 0 } },
        { dtype = "i64", device = device }
      )
      local a, b = native.ops.svm_sigmoids(margins, contest)
      assert.close(data.sigmoid, { a:totable()[1], b:totable()[1] }, 1e-5)
    end)

    it("break ties only when asked", function()
      local model = new("SVC", { tol = 1e-6 }):fit(small.X, small.four)
      assert.close(data.ties.plain, model:predict(data.ties.points))
      assert.close(
        data.ties.broken,
        model:set_params({ break_ties = true }):predict(data.ties.points)
      )
    end)

    it("solve an indefinite kernel by least squares, and say so", function()
      local log <close> = machine.logged { log_level = "warn" }
      local model = new("KernelRidge", data.indefinite.parameters):fit(small.X, small.y)
      assert.close(data.indefinite.dual_coef_, model.dual_coef_, 1e-8)
      assert.matches(
        "^KernelRidge:fit: the kernel matrix plus alpha is not positive definite",
        log[1]
      )
      model = new("KernelRidge", { alpha = 0 }):fit({ { 1 }, { 1 }, { 2 } }, { 1, 3, 4 })
      assert.close({ 6 }, model:predict { { 3 } }, 1e-9)
    end)

    it("end on unscaled rows", function()
      local log <close> = machine.logged { log_level = "error" }
      for _, dtype in ipairs { "f32", "f64" } do
        local X = accel.array({ { 1, 99999 }, { 2, 99999 } }, { dtype = dtype })
        for _, gamma in ipairs { "scale", "auto" } do
          local model = new("SVC", { kernel = "poly", degree = 2, gamma = gamma }):fit(X, { 1, 2 })
          assert.is_true(model.n_iter_[1] < 100)
          assert.is_true(model:decision_function(X):isfinite():all())
        end
      end
      assert.equal(0, #log)
    end)

    it("give the same RBF model far from the origin", function()
      local near = (accel.array(small.X) * 16):rint() / 16 -- which f32 holds exactly, even there
      for name, y in pairs { SVC = small.four, SVR = small.y, KernelRidge = small.y } do
        local function answers(X)
          local model = new(name, { kernel = "rbf", gamma = 0.5 }):fit(X, y)
          return (model.decision_function or model.predict)(model, X + 0.25)
        end
        assert.close(answers(near:astype "f32"), answers((near + 100000):astype "f32"))
      end
    end)

    it("give the same planes far from the origin", function()
      local near = ((accel.array(small.X) * 16):rint() / 16):astype "f32"
      for name, y in pairs { SVC = small.four, SVR = small.y } do
        local model = new(name, {
          kernel = "linear",
          tol = 1e-4,
          decision_function_shape = name == "SVC" and "ovo" or nil,
        })
        local answer = model.decision_function or model.predict
        local expected, normals = answer(model:fit(near, y), near), model.coef_
        assert.close(expected, answer(model:fit(near + 2000, y), near + 2000), 2e-3)
        assert.close(normals, model.coef_, 1e-3)
      end
    end)

    it("take a weight of 0 for no row, and of 2 for a duplicate", function()
      local picks, weights = {}, {}
      for row = 1, #small.X do
        weights[row] = row % 3
        for _ = 1, weights[row] do
          table.insert(picks, row)
        end
      end
      for name, y in pairs { SVC = small.four, SVR = small.y, KernelRidge = small.y } do
        local model = new(name, { kernel = "rbf", gamma = 0.5, tol = name:find "^SV" and 1e-9 })
        local answer = model.decision_function or model.predict
        local weighed = answer(model:fit(small.X, y, { sample_weight = weights }), small.queries)
        for _, row in ipairs(model.support_ and model.support_:totable() or {}) do
          assert.is_true(weights[row] > 0)
        end
        model:fit(accel.array(small.X):take(picks), accel.array(y):take(picks))
        assert.close(answer(model, small.queries), weighed, 1e-7)
      end
    end)

    it("never predict a class that has no weight", function()
      local model = new("SVC", { class_weight = { [1] = 0, [3] = 0 }, probability = true })
      local predicted = model:fit(small.X, small.four):predict(small.X)
      assert.is_true((predicted:eq(2) | predicted:eq(4)):all())
      assert.close({ 0, 0 }, model.n_support_:take { 1, 3 })
      assert.close(accel.ones(40), model:predict_proba(small.X):sum { axis = 2 }, 1e-12)
    end)

    it("fit rows that are all the same, a single row, and a flat target", function()
      local same = accel.full({ 6, 2 }, 3)
      local model = new("SVC", { probability = true }):fit(same, { "a", "b", "b", "b", "b", "b" })
      assert.same({ 1, { "b" } }, { model._gamma, model:predict { { 3, 3 } } })
      assert.is_true(model:predict_proba { { 3, 3 } }[1][2] > 0.5)
      assert.close({ 2.5 }, new("SVR"):fit(same, { 0, 1, 2, 3, 4, 5 }):predict { { 3, 3 } }, 1e-12)
      for _, kernel in ipairs { "rbf", "linear" } do
        model = accel.loads(accel.dumps(new("SVR", { kernel = kernel }):fit({ { 1, 2 } }, { 7 })))
        assert.close(
          { 0, { 7 } },
          { #model.support_, model:predict({ { 5, 5 } }, { device = device }) },
          1e-12
        )
      end
    end)

    it("warn at max_iter, and say what to change", function()
      local log <close> = machine.logged { log_level = "warn" }
      local model = new("SVC", { max_iter = 3 }):fit(small.X, small.four)
      assert.close({ 1, { 3, 3, 3, 3, 3, 3 } }, { model.fit_status_, model.n_iter_ })
      assert.same(
        { "SVC:fit: did not converge in 3 steps; scale the columns, lower C, or raise max_iter" },
        { table.unpack(log) }
      )
      model = new("SVC", { max_iter = 0, kernel = "linear" }):fit(small.X, small.four)
      assert.close({ { 0, 0, 0, 0 }, accel.zeros { 6, 3 } }, { model.n_support_, model.coef_ })
    end)

    it("warn when rounding puts tol out of reach", function()
      local log <close> = machine.logged { log_level = "warn" }
      local model = new("SVR", { tol = 1e-300 }):fit(small.X, small.y)
      assert.equal(1, model.fit_status_)
      assert.matches("^SVR:fit: rounding stopped it short of tol", log[1])
      assert.close(
        new("SVR", { tol = 1e-9 }):fit(small.X, small.y).dual_coef_,
        model.dual_coef_,
        1e-6
      )
    end)

    it("refuse a kernel that overflows, in a fit and after it", function()
      local X = accel.array(small.X, { dtype = "f32" })
      for _, name in ipairs { "SVR", "KernelRidge" } do
        local model = new(name, { kernel = "poly", gamma = 1, degree = 5 })
        local message = "the kernel overflows f32; rescale X or lower gamma or degree, or use f64"
        assert.fails(message, model.fit, model, X * 1e5, small.y)
        model:set_params({ gamma = 0.1 }):fit(X, small.y)
        assert.fails(message, model.predict, model, X * 1e12)
      end
    end)

    it("fit 47,000 rows, whose square passes 2^31 #slow", function()
      local X, y = blobs(47000, 2, 0.3, "f32")
      X:slice(-1):assign { 30, 30 } -- so the last row must become a support vector
      local model = new("SVC", { gamma = 0.1, C = 10 }):fit(X, y)
      assert.equal(1, model:score(X, y))
      assert.is_true(model.support_:eq(47000):any())
    end)
  end)
end

describe("kernel methods", function()
  local small = data.small

  it("meet the conditions of an optimum, whatever the cache holds", function()
    local X, y = blobs(1500, 2, 6)
    local signs = y * 2 - 3
    for _, cache_size in ipairs { 200, 0.1, 0.001 } do
      local model = learn.SVC({ C = 2, gamma = 0.3, cache_size = cache_size }):fit(X, y)
      local margins = model:decision_function(X) * signs
      local sizes = model.dual_coef_[1] * signs:take(model.support_)
      assert.is_true(sizes:min() > 0 and sizes:max() == 2)
      assert.is_true(margins:take(model.support_):max() < 1.001)
      local at_bound = model.support_:take(sizes:eq(2))
      assert.equal(margins:lt(0.999):sum(), margins:take(at_bound):lt(0.999):sum())
    end
  end)

  it("fit the same machine with probabilities as without", function()
    local plain = learn.SVC():fit(small.X, small.four)
    local model = learn.SVC({ probability = true }):fit(small.X, small.four)
    assert.close({ plain.dual_coef_, plain.intercept_ }, { model.dual_coef_, model.intercept_ })
  end)

  it("answer for many classes a block at a time, as for a few rows", function()
    local X, y = blobs(360, 120, 0.1)
    local model = learn.SVC({ gamma = 3 }):fit(X, y)
    local picks = accel.random.new(0):integers(1100, { low = 1, high = 360 })
    assert.is_true(model:score(X, y) > 0.9)
    assert.close(model:predict(X):take(picks), model:predict(X:take(picks)))
  end)

  it("keep to the kernel of their fit", function()
    local model = learn.SVR({ kernel = "poly" }):fit(small.X, small.y)
    local before = model:predict(small.queries)
    assert.close(before, model:set_params({ kernel = "linear", degree = 1 }):predict(small.queries))
  end)

  it("report progress that rises", function()
    local X, y = blobs(3000, 3, 6)
    for _, model in ipairs { learn.SVC(), learn.KernelRidge() } do
      local progress, seen = require "accel.progress", {}
      local report = progress.report
      progress.report = function(fraction) table.insert(seen, fraction) end
      finally(function() progress.report = report end)
      model:fit(X:slice { 1, model.C and 3000 or 600 }, y:slice { 1, model.C and 3000 or 600 })
      progress.report = report
      assert.is_true(#seen > 2 and seen[1] < 0.5 and seen[#seen] == 1)
    end
  end)

  it("refuse what they cannot do", function()
    local function refuses(message, model, y, options, X)
      assert.fails(message, model.fit, model, X or small.X, y, options)
    end
    local twos = accel.array(small.four):eq(2):astype "f64"
    refuses(
      "SVC:fit: y has only the class 1, but at least two",
      learn.SVC(),
      accel.ones(40, { dtype = "i64" })
    )
    refuses(
      "SVC:fit: the weights leave only one class",
      learn.SVC(),
      small.four,
      { sample_weight = twos }
    )
    refuses("SVR:fit: y must be a vector, got shape 40x2", learn.SVR(), small.Y)
    refuses("must be square, but X has shape 40x3", learn.SVR { kernel = "precomputed" }, small.y)
    refuses("alpha has 3 values, but y has 2", learn.KernelRidge { alpha = { 1, 2, 3 } }, small.Y)
    local narrow = accel.array(small.X, { dtype = "f32" })
    refuses("SVR:fit: C is too large for f32", learn.SVR { C = 1e40 }, small.y, nil, narrow)
    refuses("the kernel overflows f32", learn.SVR { gamma = 1e40 }, small.y, nil, narrow)
    assert.fails('got "laplacian"', learn.KernelRidge, { kernel = "laplacian" })
    local model = learn.SVC({ break_ties = true, decision_function_shape = "ovo" })
    model:fit(small.X, small.four)
    assert.fails("not fitted with probability = true", model.predict_proba, model, small.X)
    assert.fails('break_ties needs decision_function_shape = "ovr"', model.predict, model, small.X)
    model.n_support_[1] = model.n_support_[1] + 1
    assert.fails("n_support_ must count the support vectors", accel.dumps, model)
  end)

  for _, device in ipairs(machine.gpus) do
    it("keep their rounds on " .. device .. " #slow", function()
      local function trace(steps)
        local log = process.succeed(
          ([[
          local X = accel.random.new(0):normal({ 26000, 2 }, { dtype = "f32" })
          local model = accel.learn.SVC { device = %q, max_iter = %d, cache_size = 0.02 }
          model:fit(X, X:slice({}, 1):gt(0))]]):format(device, steps),
          { ACCEL_LOG_LEVEL = "debug" }
        ).err
        local rounds, costly = 0, 0
        for items in log:gmatch "launch svm_residuals:[^\n]* (%d+) work items" do
          assert.is_true(tonumber(items) >= 100000)
          rounds = rounds + 1
        end
        for kind, bytes in log:gmatch "%d (%a+) (%d+) bytes\n" do
          costly = costly + (kind:find "load$" and tonumber(bytes) > 4096 and 1 or 0)
        end
        return rounds, costly
      end
      local few, before = trace(1)
      local more, after = trace(60)
      assert.is_true(more > few and before > 0)
      assert.equal(before, after)
    end)
  end

  -- The sanitizer holds on to freed memory.
  local check = (machine.sanitized or not machine.exists "/proc/self/status") and pending or it

  check("stay within the cache, where the kernel's matrix would take 256 MB #slow", function()
    local growth = process.succeed(
      [[
      local function peak() return io.open("/proc/self/status"):read("a"):match "VmHWM:%s*(%d+)" / 1024 end
      local X = accel.random.new(0):normal({ 8000, 8 }, { dtype = "f32" })
      local y = X:slice({}, 1):gt(0)
      accel.learn.SVC():fit(X:slice { 1, 50 }, y:slice { 1, 50 })
      local before = peak()
      accel.learn.SVC({ cache_size = 4, shrinking = false }):fit(X, y):decision_function(X)
      print(peak() - before)]],
      { ACCEL_THREADS = 2 }
    ).out
    assert.is_true(tonumber(growth) < 8)
  end)
end)

describe("a precomputed kernel", function()
  it("cross-validates as the kernel that it holds does", function()
    local X, y = accel.learn.datasets.make_classification { n_samples = 60, random_state = 0 }
    for _, name in ipairs { "SVC", "SVR", "KernelRidge" } do
      local function scores(kernel, input)
        return accel.learn.cross_val_score(
          accel.learn[name] { kernel = kernel },
          input,
          y,
          { cv = 3 }
        )
      end
      assert.close(scores("linear", X), scores("precomputed", X:matmul(X:t())), 0.01)
    end
  end)
end)
