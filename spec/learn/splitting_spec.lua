local accel = require "accel"
local fixture = require "spec.fixtures.metrics"
local machine = require "spec.helpers.machine"
local native = require "accel.native"
local process = require "spec.helpers.process"

local data, learn = fixture.data, accel.learn
local split = learn.train_test_split

local function count_up(n, device) return accel.arange(1, n + 1, { device = device }) end

local function class_sizes(y, classes)
  return y:expand_dims(2):eq(count_up(classes)):sum { axis = 1 }
end

local function test_folds(splitter, X, y)
  local tests = {}
  for train, test in splitter:split(X, y) do
    assert.close(count_up(#X), accel.concatenate({ train, test }):sort())
    tests[#tests + 1] = test:totable()
  end
  return tests
end

describe("train_test_split", function()
  it("sizes its parts as scikit-learn does", function()
    for _, case in ipairs {
      { {}, 7, 3 },
      { { test_size = 0.11 }, 8, 2 },
      { { train_size = 0.59 }, 5, 5 },
      { { test_size = 1 }, 9, 1 },
      { { train_size = 3.0, test_size = 0.2 }, 3, 2 },
    } do
      case[1].shuffle = false
      local train, test = case[2], case[3]
      assert.close(
        { count_up(train), count_up(test) + train },
        { split(count_up(10), nil, case[1]) }
      )
    end
  end)

  it("keeps rows together, and each kind of data as it was", function()
    local frame, options =
      accel.frame { row = count_up(40), word = data.words }, { random_state = 1 }
    local train, test, train_words, test_words = split(frame, data.words, options)
    assert.same({ train:col "word", test:col "word" }, { train_words, test_words })
    assert.close(count_up(40), accel.concatenate({ train:col "row", test:col "row" }):sort())
    local X, _, flags = split(data.points, data.flags, options)
    assert.close(accel.array(data.points)[train:col "row"], X)
    assert.same(accel.array(data.flags)[train:col "row"]:totable(), flags)
    local columns, _, y = split({ word = data.words }, data.classes, options)
    assert.same({ train_words, "i64" }, { columns:col "word", y.dtype })
    assert.are_not.same(train_words, (split(data.words, nil, { random_state = 2 })))
  end)

  it("keeps each class within a row of its share", function()
    for seed = 1, 20 do
      local rng, classes = accel.random.new(seed), 2 + seed % 5
      local y =
        rng:permutation(count_up(classes):repeat_(rng:integers(classes, { low = 5, high = 40 })))
      local options = { stratify = y, test_size = 0.2 + seed / 50, random_state = seed }
      local train, test, y_train = split(count_up(#y), y, options)
      assert.equal(math.ceil(options.test_size * #y), #test)
      assert.close(
        { count_up(#y), y[train] },
        { accel.concatenate({ train, test }):sort(), y_train }
      )
      local due = class_sizes(y, classes) * #train / #y
      assert.is_true((class_sizes(y_train, classes) - due):abs():max() < 1)
    end
  end)

  it("gives every row the same chance, also between classes of one size", function()
    local y, tested = { 1, 1, 1, 2, 2, 2 }, accel.zeros(6)
    for seed = 1, 300 do
      local _, test = split(
        count_up(6),
        nil,
        { stratify = y, test_size = 3, train_size = 2, random_state = seed }
      )
      tested[test] = tested[test] + 1
    end
    assert.close(accel.full(6, 0.5), tested / 300, 0.1)
  end)

  for _, device in ipairs(machine.others) do
    it("splits the same on " .. device .. ", and leaves each part by its whole", function()
      local X, y = accel.array(data.points), accel.array(data.classes)
      local options = { stratify = data.words, random_state = 0 }
      local parts = { split(X:to(device), y, options) }
      assert.close({ split(X, y, options) }, parts)
      assert.same({ device, "cpu" }, { parts[2].device, parts[4].device })
      local frame = accel.frame({ word = data.words }, { device = device })
      assert.equal(device, split(frame).device)
    end)
  end

  it("refuses what cannot be split", function()
    local X = count_up(6)
    for message, arguments in pairs {
      ["X has 6 rows, but y has 2"] = { X, { 1, 2 } },
      ["X has 6 rows, but stratify has 1"] = { X, X, { stratify = { 1 } } },
      ["takes X, y and then one table of options; pass nil"] = { X, { test_size = 0.5 } },
      ["options must be a table of named values"] = { X, X, X },
      ["test_size must be a share between 0 and 1, or a count"] = { X, X, { test_size = 1.0 } },
      ["train_size and test_size come to 7 rows"] = { X, X, { test_size = 0.5, train_size = 4 } },
      ["of 6 rows, none is left to train on"] = { X, X, { test_size = 6 } },
      ["of 0 rows, none is left"] = { {} },
      ["stratify needs shuffle"] = { X, X, { stratify = X, shuffle = false } },
      ["stratify has only one row of the class 0"] = { X, X, { stratify = X // 2 } },
      ["test_size is 2 rows, but stratify has 3 classes"] = { X, X, { stratify = X % 3 } },
      ["stratify holds continuous values"] = { X, X, { stratify = X / 7 } },
      ["X[2] is 3, unlike the first"] = { { "a", 3 } },
    } do
      assert.fails("train_test_split: " .. message, split, table.unpack(arguments))
    end
  end)
end)

describe("KFold and StratifiedKFold", function()
  for _, device in ipairs(machine.devices) do
    it("give scikit-learn's folds on " .. device, function()
      local _ <close> = machine.logged { log_level = "error" }
      local X = accel.array(data.points, { device = device })
      for _, case in ipairs(fixture.folds) do
        local splitter = learn[case[1]] { n_splits = case[2] }
        assert.same(case[4], test_folds(splitter, X, data[case[3]]))
        assert.equal(case[2], splitter:get_n_splits())
      end
      assert.equal(device, learn.KFold():split(X)().device)
    end)

    it("shuffle by the seed alone, keeping each fold's classes, on " .. device, function()
      local y = accel.array(data.fewer) + 1
      for _, class in ipairs { learn.KFold, learn.StratifiedKFold } do
        local splitter, plain =
          class { shuffle = true, random_state = 3 }, test_folds(class(), y, y)
        local mixed = test_folds(splitter, y:to(device), y)
        assert.same(test_folds(splitter, y, y), mixed)
        assert.are_not.same(plain, mixed)
        assert.close(count_up(#y), accel.concatenate(mixed):sort())
        for i, test in ipairs(class == learn.StratifiedKFold and mixed or {}) do
          assert.close(class_sizes(y[plain[i]], 3), class_sizes(y[test], 3))
        end
      end
    end)
  end

  it("warn of a rare class, and refuse what cannot be folded", function()
    local log <close> = machine.logged { log_level = "warn" }
    local plain, stratified, X = learn.KFold(), learn.StratifiedKFold(), count_up(6)
    stratified:split(X, X // 6)
    assert.close(
      { "StratifiedKFold:split: a class of y has only 1 row, so some of the 5 folds lack it" },
      log
    )
    assert.fails("KFold: n_splits must be an integer >= 2, got 1", learn.KFold, { n_splits = 1 })
    assert.fails("KFold: random_state has no effect unless", learn.KFold, { random_state = 1 })
    assert.fails("KFold:split: n_splits is 5, but X has 2 rows", plain.split, plain, { 1, 2 })
    assert.fails("KFold:split: call it with a colon", plain.split, X)
    assert.fails("StratifiedKFold:split: y is missing", stratified.split, stratified, X)
    assert.fails("the largest class of y has 3 rows", stratified.split, stratified, X, X % 2)
    assert.fails(
      "y holds continuous values, not class labels; use KFold",
      stratified.split,
      stratified,
      X,
      X / 7
    )
    plain.n_splits = "many"
    assert.fails("n_splits must be", plain.split, plain, X)
  end)
end)

describe("splitting", function()
  it("falls back when any launch fails on the device that holds the data", function()
    local X = accel.array(data.points, { device = "test" })
    local function outcome()
      local train, test = learn.StratifiedKFold():split(X, data.words)()
      return { train, test, split(X, data.words, { stratify = data.words, random_state = 0 }) }
    end
    local log <close> = machine.logged { log_level = "warn" }
    native.set_fault("test", "launch")
    local expected = outcome()
    for first = 1, native.device("test").launches, 7 do
      local lines = #log
      native.set_fault("test", "launch", first, math.maxinteger)
      local found = outcome()
      native.set_fault("test", "launch")
      assert.close(expected, found)
      assert.matches("fell back to cpu", log[lines + 1])
    end
  end)

  it("is loaded at its first use, as are the metrics and datasets", function()
    local code = [[
      local learn = require "accel.learn"
      local function is_loaded(name) return package.loaded["accel.learn." .. name] ~= nil end
      io.write(tostring(is_loaded "splitting" or is_loaded "metrics" or is_loaded "datasets"))
      for name in pairs(learn) do io.write(name == "KFold" and " listed" or "") end]]
    assert.equal("false listed", process.lua({ "-e", code }).out)
  end)
end)
