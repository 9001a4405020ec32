local accel = require "accel"
local catalog = require "accel.learn.metrics.catalog"
local failure = require "accel.util.failure"
local fixture = require "spec.fixtures.metrics"
local machine = require "spec.helpers.machine"
local native = require "accel.native"
local process = require "spec.helpers.process"

local data, metrics, none = fixture.data, accel.learn.metrics, accel.none

describe("learn.metrics", function()
  it("scores chosen columns of several labels as it would those alone", function()
    local y, guess, columns = accel.array(data.marks), accel.array(data.guessed_marks), { 3, 1 }
    for _, average in ipairs { "micro", "weighted", "samples", none } do
      local options = { average = average, zero_division = 0, pos_label = none }
      local expected =
        metrics.f1_score(y:take(columns, { axis = 2 }), guess:take(columns, { axis = 2 }), options)
      options.labels = columns
      assert.close(expected, metrics.f1_score(y, guess, options))
    end
  end)

  it("counts a whole weight as that many copies of a sample", function()
    local _ <close> = machine.logged { log_level = "error" }
    local copies, tried = accel.arange(1, #data.counts + 1):repeat_(data.counts):totable(), 0
    local function repeated(values)
      local list = {}
      for i, row in ipairs(copies) do
        list[i] = values[row]
      end
      return list
    end
    for _, case in ipairs(fixture.cases) do
      if case[4].sample_weight and case[1] ~= "classification_report" then
        local score, first, second, options = metrics[case[1]], data[case[2]], data[case[3]], {}
        for name, value in pairs(case[4]) do
          if name ~= "sample_weight" then options[name] = value end
        end
        local expected = { score(repeated(first), repeated(second), options) }
        options.sample_weight, tried = data.counts, tried + 1
        assert.close(expected, { score(first, second, options) }, 1e-12, case[1])
      end
    end
    assert.is_true(tried > 100)
  end)

  it("gives as the ROC area the share of pairs that are in order", function()
    for seed = 1, 10 do
      local rng = accel.random.new(seed)
      local y, scores = rng:uniform(60):lt(0.4), rng:integers(60, { high = seed * 3 })
      local gaps = scores[y]:expand_dims(2) - scores[y:logical_not()]
      assert.close((gaps:sign():mean() + 1) / 2, metrics.roc_auc_score(y, scores), 1e-14)
    end
  end)

  it("scores clusterings the same either way round, and under other names", function()
    for seed = 1, 5 do
      local rng = accel.random.new(seed)
      local a, b = rng:integers(200, { high = 2 * seed }), rng:integers(200, { high = 30 * seed })
      for _, kind in ipairs { "rand", "adjusted_rand", "adjusted_mutual_info", "v_measure" } do
        local score = metrics[kind .. "_score"]
        assert.close(score(a, b), score(b * -0.37, a << 40), 1e-12, kind)
        assert.equal(1, score(b, 5 - b))
      end
    end
  end)

  for _, device in ipairs(machine.devices) do
    it("gets silhouettes and ranks right across blocks, on " .. device, function()
      local n = device == "cpu" and 1700 or 200
      local x = accel.random.new(1):integers({ n, 1 }, { high = 500, device = device }):astype "f64"
      local y, gaps = x:slice({}, 1):gt(100), (x - x:t()):abs()
      local same, apart = y:expand_dims(2):eq(y), y:expand_dims(2):ne(y)
      local own = (gaps * same):sum { axis = 2 } / (same:sum { axis = 2 } - 1)
      local other = (gaps * apart):sum { axis = 2 } / apart:sum { axis = 2 }
      assert.close(
        (other - own) / own:maximum(other),
        metrics.silhouette_samples(x + 1e9, y),
        1e-12
      )
      -- The many equal distances must rank alike in both spaces.
      for _, k in ipairs { 3, 20 } do
        assert.equal(1, metrics.trustworthiness(x, -2 * x, { n_neighbors = k }))
      end
    end)
  end

  it("draws a silhouette's sample as the generator would", function()
    local X, y = accel.array(data.points), accel.array(data.classes)
    local rows, gaps = accel.random.new(3):choice(#X, 20, { replace = false }), X:expand_dims(2) - X
    local expected = metrics.silhouette_score(X[rows], y[rows])
    local options = { sample_size = 20, random_state = 3 }
    assert.close(expected, metrics.silhouette_score(X, y, options), 1e-14)
    options.metric = "precomputed"
    assert.close(
      expected,
      metrics.silhouette_score((gaps ^ 2):sum { axis = 3 } ^ 0.5, y, options),
      1e-14
    )
  end)

  it("holds no matrix of rows by rows, or of classes by clusters", function()
    local _ <close> = machine.settings()
    local X, y = accel.learn.datasets.make_blobs { n_samples = 4000, random_state = 0 }
    local each = accel.arange(4000)
    accel.set_memory_limit("test", 100e6) -- such a matrix takes 128 MB
    for name, arguments in pairs {
      silhouette_score = { X, y },
      davies_bouldin_score = { X, each:minimum(3998) },
      adjusted_mutual_info_score = { each:minimum(3998), each:maximum(1) },
    } do
      local expected = metrics[name](arguments[1], arguments[2])
      assert.close(expected, metrics[name](arguments[1], arguments[2], { device = "test" }), 1e-12)
    end
  end)

  it("is exact where rounding could make much of nothing", function()
    local tenths, X = { 0.1, 0.1, 0.1 }, { { 0.1 }, { 0.1 }, { 0.1 }, { 0.7 }, { 0.7 }, { 0.7 } }
    local weights = { sample_weight = { 0.1, 0.2, 0.7 } }
    assert.equal(0, metrics.r2_score(tenths, { 1, 2, 3 }, weights))
    assert.equal(0, metrics.matthews_corrcoef({ 1, 2, 3 }, { 1, 1, 1 }, weights))
    assert.equal(1, metrics.calinski_harabasz_score(X, { 1, 1, 1, 2, 2, 2 }))
    assert.equal(0, metrics.davies_bouldin_score(X, { 1, 1, 1, 2, 2, 2 }))
    assert.equal(
      0,
      metrics.davies_bouldin_score({ { 0.1 }, { 0.7 }, { 0.3 }, { 0.5 } }, { 1, 1, 2, 2 })
    )
    assert.equal(0, metrics.silhouette_score({ { 1 }, { 1 }, { 1 } }, { 1, 1, 2 }))
    assert.equal(0.5, metrics.r2_score({ 1e12 - 1, 1e12 + 1 }, { 1e12, 1e12 + 1 }))
    assert.equal(1, metrics.adjusted_rand_score({}, {}))
    assert.equal(1, metrics.explained_variance_score({ 1 }, { 2 }))
  end)

  it("follows the input's type", function()
    local narrow = accel.array({ 0, 1 }, { dtype = "f32" })
    assert.close(23 * math.log(2), metrics.log_loss({ 1, 0 }, narrow), 1e-14)
    assert.close(52 * math.log(2), metrics.log_loss({ 1, 0 }, { 0, 1 }), 1e-14)
    assert.equal("f32", metrics.roc_curve({ 0, 1 }, narrow).dtype)
    assert.close(2.0 ^ 199, metrics.mean_squared_error(narrow * 2.0 ^ 100, narrow * 0))
    assert.equal(
      "i64",
      metrics.confusion_matrix(narrow, narrow, { sample_weight = { 1, 2 } }).dtype
    )
    assert.equal(
      "integer",
      math.type(metrics.accuracy_score(narrow, narrow, { normalize = false }))
    )
  end)

  it("takes frames, and leaves its input as it was", function()
    local frame = accel.frame { y = data.words, guess = data.guessed_words }
    local expected = metrics.accuracy_score(data.words, data.guessed_words)
    assert.equal(expected, metrics.accuracy_score(frame:select "y", frame:col "guess"))
    assert.equal(1, metrics.max_error({ a = { 1, 2 } }, accel.frame { b = { 2, 2 } }))
    local gaps = accel.array(data.gaps)
    metrics.trustworthiness(gaps, gaps, { metric = "precomputed", n_neighbors = 1 })
    assert.same(data.gaps, gaps:totable())
  end)

  it("warns once of what is undefined, unless told what to give", function()
    local log <close> = machine.logged { log_level = "warn" }
    assert.equal(1, metrics.precision_score({ 0, 1 }, { 0, 0 }, { zero_division = 1 }))
    metrics.precision_recall_fscore_support({ 0, 1 }, { 0, 0 }, { warn_for = { "recall" } })
    assert.equal(0, #log)
    metrics.classification_report({ 0, 1 }, { 0, 0 })
    assert.close(0 / 0, metrics.r2_score({ 1 }, { 1 }))
    assert.close({
      "classification_report: precision is taken as 0 where nothing is predicted; "
        .. "set zero_division to choose",
      "r2_score: the score is NaN, since it needs at least two samples",
    }, log)
  end)

  it("has internal forms, of which the direct ones are not placed", function()
    local log <close> = machine.logged { device = "test" }
    assert.equal(0.5, catalog.direct.accuracy_score({ 1, 2 }, { 1, 1 }))
    assert.equal(0, #log)
    assert.equal(0.5, catalog.placed.accuracy_score({ 1, 2 }, { 1, 1 }))
    assert.matches("^accuracy_score ran on test:0", log[1])
    assert.is_true(failure.is(select(2, pcall(catalog.direct.r2_score, {}, {}))))
  end)

  it("falls back when any launch or allocation fails, and leaks nothing", function()
    local last = {}
    for _, case in ipairs(fixture.cases) do
      last[case[1]] = case
    end
    for name, case in pairs(last) do
      local function score() return { metrics[name](data[case[2]], data[case[3]], case[4]) } end
      local log <close> = machine.logged { device = "test", log_level = "warn" }
      local before = machine.live_buffers "test"
      for kind, counter in pairs { launch = "launches", allocation = "allocations" } do
        native.set_fault("test", kind)
        local expected = score()
        local events = native.device("test")[counter]
        for _, first in ipairs { 1, (events + 1) // 2, events } do
          local lines = #log
          native.set_fault("test", kind, first, math.maxinteger)
          local found = score()
          if name == "classification_report" then assert.same(expected, found) end
          assert.close(expected, found, 1e-12, name)
          assert.matches(name .. " fell back to cpu", log[lines + 1], 1, true)
        end
        native.set_fault("test", kind)
      end
      assert.equal(before, machine.live_buffers "test", name)
    end
  end)

  local device = table.concat(machine.gpus, " "):match "opencl:%d+"
  if device then
    it("works in f32 on a device that has no f64 #slow", function()
      local code = [[
        local accel = require "accel"
        local learn, device = accel.learn, %q
        local made = { dtype = "f32", device = device, random_state = 0, n_samples = 60 }
        local X, y = learn.datasets.make_classification(made)
        local s, guess = X:slice({}, 1), X:slice({}, 2):gt(0):where(2, 1)
        local w = { sample_weight = accel.arange(60) %% 3 }
        assert(#learn.train_test_split(X, y, { stratify = y }) == 45)
        for name, given in pairs {
          f1_score = { y, guess, w }, cohen_kappa_score = { y, guess }, roc_auc_score = { y, s, w },
          adjusted_mutual_info_score = { y, guess }, median_absolute_error = { s, s * s, w },
          silhouette_score = { X, y }, davies_bouldin_score = { X, y }, hinge_loss = { y, s },
        } do
          local score = learn.metrics[name]
          local on_cpu = score(given[1]:to "cpu", given[2]:to "cpu", given[3])
          assert(math.abs(score(table.unpack(given)) - on_cpu) < 1e-5 * (1 + on_cpu), name)
        end
        print(pcall(learn.metrics.r2_score, { 1, 2 }, { 1, 2 }, { device = device }))]]
      local result = process.lua({ "-e", code:format(device) }, { ACCEL_TEST_NO_F64 = "1" })
      assert.equal("", result.err)
      assert.matches("^false.*f64", result.out)
    end)
  end

  it("refuses bad input, and says why", function()
    local two, three, X = { 0, 1 }, { 1, 2, 3 }, { { 1 }, { 2 }, { 4 } }
    local eye = accel.eye(3)
    for _, case in ipairs {
      { "accuracy_score", "y_true has 2 rows, but y_pred has 3", two, three },
      { "accuracy_score", "y_true is empty", {}, {} },
      { "accuracy_score", "y_pred must be an array or a table, got nil", two },
      { "accuracy_score", "y_true holds numbers, but y_pred holds strings", two, { "a", "b" } },
      {
        "accuracy_score",
        "y_pred holds continuous values",
        { 0, 1, 1, 1, 0, 0 },
        { 0, 1, 1, 0.5, 0, 0 },
      },
      { "accuracy_score", "y_true has 1 column, but y_pred has 3", three, eye },
      { "accuracy_score", "y_pred has shape 3x3, so it must hold only 0 and 1", eye, eye / 2 },
      {
        "accuracy_score",
        'unknown option "normalise"; did you mean',
        two,
        two,
        { normalise = true },
      },
      { "accuracy_score", "options must be a table of named values", two, two, two },
      {
        "r2_score",
        "sample_weight has shape 3, but y_true has 2 rows",
        two,
        two,
        { sample_weight = three },
      },
      {
        "r2_score",
        "sample_weight has the negative value -1",
        two,
        two,
        { sample_weight = { -1, 2 } },
      },
      { "r2_score", "sample_weight is all zero", two, two, { sample_weight = 0 } },
      { "r2_score", "y_pred has NaN at row 2", two, { 1, 0 / 0 } },
      { "r2_score", "y_true has 3 columns, but y_pred has 1", eye, three },
      { "r2_score", "multioutput has shape 2, but y_true has 3", eye, eye, { multioutput = two } },
      { "r2_score", "multioutput must hold finite", two, two, { multioutput = { 0 } } },
      { "max_error", "y_true has 3 columns, but must be a vector", eye, eye },
      { "f1_score", 'average is "binary", but there are 3 classes', three, three },
      { "f1_score", 'pos_label is 1, but must be "a" or "b"', { "a", "b" }, { "a", "b" } },
      { "f1_score", 'average is "samples"', two, two, { average = "samples" } },
      { "f1_score", "labels is empty", two, two, { average = none, labels = {} } },
      { "f1_score", "zero_division must be", two, two, { zero_division = 2 } },
      {
        "f1_score",
        "labels[1] is 0, but axis 2 has length 3",
        eye,
        eye,
        { average = none, labels = { 0 } },
      },
      {
        "f1_score",
        'average is "binary", which needs a pos_label',
        two,
        two,
        { pos_label = none },
      },
      { "f1_score", "y_true must be real", eye:astype "c64", eye },
      { "fbeta_score", "beta must be a number >= 0, got nil", two, two },
      { "confusion_matrix", "none of labels is in y_true", two, two, { labels = { 5 } } },
      { "confusion_matrix", "labels has the same label twice", two, two, { labels = { 1, 1 } } },
      { "classification_report", "target_names has 1 name", two, two, { target_names = { "a" } } },
      {
        "classification_report",
        "two rows are named",
        { "accuracy" },
        { "a" },
        { output_dict = true },
      },
      { "log_loss", "y_proba must be from 0 to 1, but has 2", two, { 0, 2 } },
      { "log_loss", "y_true has only one class", { 1, 1 }, two },
      { "log_loss", "y_proba has 3 columns, but y_true has 2 classes; name", { 1, 1, 2 }, eye },
      {
        "log_loss",
        "y_true has 0 at row 1, which is not in labels",
        two,
        two,
        { labels = { 1, 2 } },
      },
      { "brier_score_loss", "y_true holds strings, so pos_label", { "a", "b" }, two },
      { "hinge_loss", "pred_decision has 1 column, but y_true has 3 classes", three, three },
      { "roc_curve", "y_true is not of 0 and 1 or of -1 and 1", { 1, 2 }, two },
      { "roc_auc_score", "y_score has 2 columns", two, accel.eye(2) },
      { "roc_auc_score", "with more than two classes, multi_class must be", three, eye },
      {
        "roc_auc_score",
        "y_score must hold probabilities",
        three,
        eye * 2,
        { multi_class = "ovr" },
      },
      { "roc_auc_score", "labels must be sorted", three, eye, { labels = { 3, 2, 1 } } },
      {
        "roc_auc_score",
        'multi_class = "ovo" takes no',
        three,
        eye,
        { multi_class = "ovo", sample_weight = 1 },
      },
      { "average_precision_score", "pos_label needs two classes", three, eye, { pos_label = 2 } },
      { "silhouette_score", "labels has 3 clusters in 3 rows", X, three },
      { "silhouette_score", "X is a flat list", three, three },
      {
        "silhouette_score",
        'with metric = "precomputed", X must be square',
        X,
        three,
        { metric = "precomputed" },
      },
      {
        "silhouette_samples",
        'with metric = "precomputed", the diagonal',
        eye,
        three,
        { metric = "precomputed" },
      },
      { "davies_bouldin_score", "labels has 1 cluster in 3 rows", X, { 1, 1, 1 } },
      { "trustworthiness", "n_neighbors is 5, but must be less than half of the 3 rows", X, X },
    } do
      assert.fails(case[1] .. ": " .. case[2], metrics[case[1]], table.unpack(case, 3, 5))
    end
  end)
end)
