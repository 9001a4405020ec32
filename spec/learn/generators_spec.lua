-- The generators of learn.datasets other than make_blobs.
local accel = require "accel"
local expected = require("spec.fixtures.metrics").generated
local machine = require "spec.helpers.machine"

local datasets = accel.learn.datasets

local function column(X, j) return X:slice({}, j) end
local function rank(X) return accel.linalg.matrix_rank(X) end

describe("learn.datasets", function()
  it("has scikit-learn's default shapes, in either type", function()
    for name, width in pairs {
      make_classification = 20,
      make_regression = 100,
      make_moons = 2,
      make_circles = 2,
      make_swiss_roll = 3,
      make_s_curve = 3,
      make_friedman1 = 10,
    } do
      for _, dtype in ipairs { "f32", "f64" } do
        local X, y, more = datasets[name] { dtype = dtype }
        local is_classes = width == 2 or name == "make_classification"
        assert.same({ { 100, width }, dtype, { 100 } }, { X.shape, X.dtype, y.shape, more })
        assert.equal(is_classes and "i64" or dtype, y.dtype)
      end
      assert.equal(1, #datasets[name] { n_samples = 1 })
      assert.is_false(
        datasets[name]({ random_state = 1 }):array_equal((datasets[name] { random_state = 2 }))
      )
    end
  end)

  it("matches scikit-learn in all that is not drawn", function()
    local X, y = datasets.make_moons { n_samples = 7, shuffle = false }
    assert.close({ expected.moons, { 1, 1, 1, 2, 2, 2, 2 } }, { X, y }, 1e-13)
    X = datasets.make_circles { n_samples = { 4, 3 }, shuffle = false, factor = 0.3 }
    assert.close(expected.circles, X, 1e-13)
    local _, classes = datasets.make_classification {
      n_samples = 53,
      n_classes = 3,
      n_informative = 3,
      weights = { 0.15, 0.3 },
      flip_y = 0,
      shuffle = false,
    }
    assert.close(expected.classes, classes)
    X = datasets.make_regression {
      n_samples = 9,
      n_features = 6,
      effective_rank = 2,
      tail_strength = 0.3,
    }
    assert.close(expected.singular_values, (select(2, accel.linalg.svd(X))), 1e-13)
  end)

  it("shuffles labels with their rows, and adds noise of the size asked for", function()
    local X, y = datasets.make_circles { n_samples = 4000, factor = 0.5, random_state = 0 }
    assert.close(1.5 - y / 2, column(X, 1):hypot(column(X, 2)), 1e-14)
    assert.close(1.5, y:slice({ 1, 2000 }):mean(), 0.03)
    for name in ("make_moons make_circles make_swiss_roll make_s_curve"):gmatch "%S+" do
      local noisy = datasets[name] { n_samples = 4000, noise = 0.5, random_state = 0 }
      assert.close(0.5, (noisy - datasets[name] { n_samples = 4000, random_state = 0 }):std(), 0.02)
    end
  end)

  it("puts sheets where their formulas say", function()
    for _, hole in ipairs { false, true } do
      local X, t = datasets.make_swiss_roll { n_samples = 9000, hole = hole, random_state = 0 }
      assert.close({ t * t:cos(), t * t:sin() }, { column(X, 1), column(X, 3) }, 1e-13)
      local squares = (t / math.pi - 1.5) // 1 * 3 + column(X, 2) // 7
      local shares = accel.full(9, hole and 1 / 8 or 1 / 9)
      shares[5] = hole and 0 or shares[5]
      assert.close(shares, squares:histogram { bins = 9, range = { 0, 9 } } / 9000, 0.012)
    end
    local X, t = datasets.make_s_curve { n_samples = 4000, random_state = 0 }
    assert.close({ t:sin(), t:sign() * (t:cos() - 1) }, { column(X, 1), column(X, 3) }, 1e-13)
    assert.close(
      { -1.5, 1.5, 2 },
      { t:min() / math.pi, t:max() / math.pi, column(X, 2):max() },
      0.01
    )
  end)

  it("makes targets by their formulas", function()
    local X, y = datasets.make_friedman1 { n_samples = 20, random_state = 0 }
    for i, x in ipairs(X) do
      local wave = 10 * math.sin(math.pi * x[1] * x[2])
      assert.close(wave + 20 * (x[3] - 0.5) ^ 2 + 10 * x[4] + 5 * x[5], y[i], 1e-13)
    end
    local options = { n_features = 30, n_targets = 2, bias = 3, coef = true, random_state = 0 }
    local A, b, coef = datasets.make_regression(options)
    assert.close(A:matmul(coef) + 3, b, 1e-12)
    assert.same({ 20, true }, { coef:count_nonzero(), coef:slice({ 11 }):any() })
    options.noise, options.n_samples, options.n_targets, options.shuffle = 2, 4000, 1, false
    A, b, coef = datasets.make_regression(options)
    assert.close(2, (b - A:matmul(coef)):std(), 0.04)
    assert.close(accel.arange(1, 11), coef:flatnonzero())
  end)

  it("gives make_classification informative, redundant, repeated and idle columns", function()
    local options = { n_samples = 8000, n_features = 9, n_informative = 3, n_repeated = 1 }
    options.n_classes, options.n_clusters_per_class, options.class_sep = 8, 1, 4
    options.flip_y, options.shuffle, options.random_state = 0, false, 0
    local X, y = datasets.make_classification(options)
    assert.same({ 3, 6 }, { rank(X:slice({}, { 1, 6 })), rank(X) })
    assert.is_true(X:slice({}, { 1, 5 }):eq(X:slice({}, { 6, 6 })):all({ axis = 1 }):any())
    local means = X:reshape({ 8, 1000, 9 }):mean { axis = 2 }
    local corners = means:slice({}, { 1, 3 })
    assert.close(accel.full({ 8, 3 }, 4), corners:abs(), 0.04)
    assert.equal(8, #corners:sign():matmul({ 1, 2, 4 }):unique())
    assert.is_true(means:slice({}, { 7 }):abs():max() < 0.15)
    options.flip_y, options.shift, options.scale = 0.4, 2, accel.arange(1, 10)
    local moved, flipped = datasets.make_classification(options)
    assert.close((X + 2) * options.scale, moved, 1e-14)
    assert.close(0.4 * 7 / 8, flipped:ne(y):mean(), 0.02)
  end)

  for _, device in ipairs(machine.others) do
    it("draws the same on " .. device, function()
      for _, case in ipairs {
        {
          "make_classification",
          { n_repeated = 2, flip_y = 0.3, shift = accel.none, hypercube = false },
        },
        {
          "make_classification",
          { n_features = 70, n_informative = 70, n_redundant = 0, scale = accel.none },
        },
        { "make_regression", { n_features = 12, effective_rank = 3, noise = 1, coef = true } },
        { "make_moons", { noise = 0.1 } },
        { "make_circles", { n_samples = { 0, 9 } } },
        { "make_swiss_roll", { hole = true, noise = 1 } },
        { "make_s_curve", {} },
        { "make_friedman1", { noise = 1 } },
      } do
        local make, options = datasets[case[1]], case[2]
        options.random_state = 5
        local on_cpu = { make(options) }
        options.device = device
        local there = { make(options) }
        assert.close(on_cpu, there, 1e-11, case[1])
        assert.same({ device, device }, { there[1].device, there[2].device })
      end
    end)
  end

  it("refuses options that disagree", function()
    for _, case in ipairs {
      {
        "make_classification",
        "n_informative, n_redundant and n_repeated add up to 4",
        { n_features = 3 },
      },
      {
        "make_classification",
        "n_classes times n_clusters_per_class is 6, so n_informative must be at least 3",
        { n_classes = 3 },
      },
      {
        "make_classification",
        "weights has 3 values, but n_classes is 2",
        { weights = { 0, 0, 1 } },
      },
      { "make_classification", "weights add up to 1.2", { weights = { 0.6, 0.6 } } },
      { "make_classification", "shift has shape 2, but n_features is 20", { shift = { 1, 2 } } },
      {
        "make_regression",
        "the options give values too large for f32",
        { bias = 1e39, dtype = "f32" },
      },
      {
        "make_moons",
        "n_samples must be a total, or the sizes of two",
        { n_samples = { 1, 2, 3 } },
      },
      { "make_classification", "scale[1] is not finite", { scale = accel.full(20, 0 / 0) } },
      { "make_circles", "factor must be a number >= 0 and < 1, got 1", { factor = 1 } },
      { "make_friedman1", "n_features must be an integer from 5", { n_features = 4 } },
      { "make_s_curve", 'unknown option "hole"', { hole = true } },
    } do
      assert.fails(case[1] .. ": " .. case[2], datasets[case[1]], case[3])
    end
  end)
end)
