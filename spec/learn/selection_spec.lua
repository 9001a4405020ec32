-- cross_val_score and GridSearchCV, beyond what scikit-learn's fixtures cover; and users' own estimators.
local accel = require "accel"
local learn = require "accel.learn"
local machine = require "spec.helpers.machine"
local native = require "accel.native"

local GridSearchCV, Pipeline, cross_val_score =
  learn.GridSearchCV, learn.Pipeline, learn.cross_val_score

local function refuses(message, model, method, ...) assert.fails(message, model[method], model, ...) end

local X, y =
  learn.datasets.make_regression { n_samples = 30, n_features = 3, noise = 5, random_state = 0 }

local function ridge_search(parameters)
  local search =
    GridSearchCV { estimator = learn.Ridge(), param_grid = { alpha = { 100, 0.1 } }, cv = 3 }
  return search:set_params(parameters)
end

describe("a search", function()
  it("scores as a loop over the splits would, and leaves its estimator unfitted", function()
    local cv = learn.KFold { n_splits = 3, shuffle = true, random_state = 5 }
    local function spread(model, part, truth) return -(model:predict(part) - truth):std() end
    local search, expected, pairs_of_rows = ridge_search { cv = cv, scoring = spread }, {}, {}
    for train, test in cv:split(X) do
      table.insert(
        expected,
        spread(learn.Ridge({ alpha = 0.1 }):fit(X[train], y[train]), X[test], y[test])
      )
      table.insert(pairs_of_rows, { train, test })
    end
    local own_splitter = { split = function(_, ...) return cv:split(...) end }
    for _, same in ipairs { cv, pairs_of_rows, own_splitter } do
      assert.close(
        expected,
        cross_val_score(learn.Ridge { alpha = 0.1 }, X, y, { cv = same, scoring = spread })
      )
    end
    search:fit(X, y)
    assert.same({ alpha = 0.1 }, search.best_params_)
    assert.same({ 100, 0.1 }, search.cv_results_.param_alpha)
    assert.close(accel.mean(expected), search.best_score_, 1e-14)
    assert.close(spread(learn.Ridge({ alpha = 0.1 }):fit(X, y), X, y), search:score(X, y))
    assert.is_true(search.cv_results_.mean_fit_time:min() > 0 and search.refit_time_ > 0)
    assert.is_nil(search.estimator.coef_)
  end)

  it("gives all candidates the same splits and the same draws", function()
    local clusterer = learn.KMeans { n_clusters = 4, random_state = accel.random.new(0) }
    local cv = learn.KFold { n_splits = 2, shuffle = true }
    local search =
      GridSearchCV { estimator = clusterer, param_grid = { max_iter = { 1, 1 } }, cv = cv }
    assert.close({ 1, 1 }, search:fit(X).cv_results_.rank_test_score)
    assert.close(search.best_estimator_.labels_, search:fit_predict(X))
  end)

  it("refits what refit asks for", function()
    local function worst(found) return found.mean_test_score:argmin() end
    assert.equal(100, ridge_search({ refit = worst }):fit(X, y).best_estimator_.alpha)
    local search = ridge_search({ refit = false }):fit(X, y)
    assert.equal(2, search.best_index_)
    refuses("refit was false", search, "predict", X)
    refuses(
      "the result of refit must be an integer from 1 to 2",
      ridge_search { refit = function() return 0 end },
      "fit",
      X,
      y
    )
    refuses(
      "with several scorings, refit must be",
      ridge_search { scoring = { "r2", "neg_max_error" } },
      "fit",
      X,
      y
    )
  end)

  it("ranks a candidate that fails last, and raises if all do or if asked", function()
    local log <close> = machine.logged { log_level = "warn" }
    local search = ridge_search { estimator = Pipeline { learn.PCA(), learn.Ridge() } }
    search:set_params { param_grid = { pca__n_components = { 9, 3, 1 } } }
    assert.close({ 3, 1, 2 }, search:fit(X, y).cv_results_.rank_test_score)
    assert.matches('3 of 9 fits failed, and score nan; the first: .* split 1: step "pca"', log[1])
    assert.equal(
      -7,
      search:set_params({ error_score = -7 }):fit(X, y).cv_results_.mean_test_score[1]
    )
    refuses(
      'step "pca": n_components is 9',
      search:set_params { error_score = "raise" },
      "fit",
      X,
      y
    )
    assert.fails("in the training rows of split 1: y is missing", cross_val_score, learn.Ridge(), X)
  end)

  it("refuses a bad grid or scoring before any fit", function()
    refuses(
      'candidate 1: unknown option "alfa"',
      ridge_search { param_grid = { alfa = { 1 } } },
      "fit",
      X,
      y
    )
    refuses(
      "candidate 2: alpha must be",
      ridge_search { param_grid = { alpha = { 1, -1 } } },
      "fit",
      X,
      y
    )
    assert.fails("got 1 for alpha", ridge_search, { param_grid = { alpha = 1 } })
    assert.fails(
      "got no values for alpha at [2]",
      ridge_search,
      { param_grid = { {}, { alpha = {} } } }
    )
    assert.fails('did you mean "neg_log_loss"?', ridge_search, { scoring = "log_loss" })
    refuses(
      "needs decision_function or predict_proba",
      ridge_search { scoring = "roc_auc" },
      "fit",
      X,
      y
    )
    refuses(
      "scoring is the metric r2_score",
      ridge_search { scoring = learn.metrics.r2_score },
      "fit",
      X,
      y
    )
    refuses(
      "scoring must return a number, got nil",
      ridge_search { scoring = function() end },
      "fit",
      X,
      y
    )
    refuses("cv[1][2][1] is 31, but", ridge_search { cv = { { { 1, 2 }, { 31 } } } }, "fit", X, y)
    refuses("n_splits is 31, but X has 30 rows", ridge_search { cv = 31 }, "fit", X, y)
    assert.fails("one table of options", cross_val_score, learn.Ridge(), X, { cv = 3 })
  end)

  it("reports its progress as one task", function()
    local reports = {}
    finally(function() accel.set_progress(true) end)
    accel.set_progress(function(name, fraction) table.insert(reports, { name, fraction }) end)
    local function slowly()
      local start = native.now()
      repeat
      until native.now() - start > 0.04
      return 1
    end
    ridge_search({ scoring = slowly }):fit(X, y)
    assert.is_true(#reports >= 3 and reports[2][2] > reports[1][2] and reports[2][2] < 1)
    assert.same({ "GridSearchCV:fit", 1 }, reports[#reports])
  end)

  it("nests, and is saved with its splitter and the estimators in its grid", function()
    local cv = learn.KFold { n_splits = 2, shuffle = true, random_state = 1 }
    local grid = { last = { learn.LinearRegression(), ridge_search() } }
    local inner = GridSearchCV {
      estimator = Pipeline { { "last", learn.Ridge() } },
      param_grid = grid,
      cv = cv,
    }
    local model = Pipeline { learn.StandardScaler(), inner }
    local unfitted, expected = accel.loads(accel.dumps(model)), model:fit(X, y):predict(X)
    assert.close(expected, unfitted:fit(X, y):predict(X))
    local loaded = accel.loads(accel.dumps(model))
    assert.close(expected[2], loaded:predict_one(X[2]:totable()), 1e-13)
    assert.close(inner.cv_results_.std_test_score, loaded.steps[2][2].cv_results_.std_test_score)
    local splitters = accel.load "spec/fixtures/saved/splitters.safetensors"
    assert.equal(
      "StratifiedKFold{n_splits = 5, shuffle = true, random_state = 7}",
      tostring(splitters[2])
    )
  end)

  for _, device in ipairs(machine.others) do
    local most = device == "test:0" and 1.05 or 1.25 -- a card reads back 12 kB for each check of a range
    it("sends its data to " .. device .. " once", function()
      local rows, words = 20000, {}
      local data, codes =
        learn.datasets.make_blobs { n_samples = rows, n_features = 4, random_state = 0 }
      for row, code in ipairs(codes:totable()) do
        words[row] = "class " .. code
      end
      local weights, bytes = accel.ones(rows), rows * (4 * 8 + 4 + 8)
      local function check(parameters)
        local search = GridSearchCV {
          estimator = Pipeline { learn.StandardScaler(), { "last", learn.RidgeClassifier() } },
          param_grid = { last__alpha = { 1e9, 1 } },
          cv = learn.StratifiedKFold { n_splits = 2, shuffle = true, random_state = 0 },
          scoring = "f1_macro",
        }
        local before = native.bytes_moved()
        search:set_params(parameters):fit(data, words, { sample_weight = weights })
        local moved = native.bytes_moved() - before
        assert.is_true(moved >= bytes and moved < most * bytes, "moved " .. moved)
        assert.is_true(search.best_score_ > 0.9)
      end
      check { estimator__device = device }
      local log <close> = machine.logged { device = device }
      check()
      assert.equal(1, #log)
    end)
  end

  it("never takes a device's failure for a bad candidate", function()
    local log <close> = machine.logged { device = "test", log_level = "warn" }
    local expected = cross_val_score(learn.Ridge(), X, y)
    native.set_fault("test", "launch", native.device("test").launches // 2, math.maxinteger)
    assert.close(expected, cross_val_score(learn.Ridge(), X, y), 1e-12)
    assert.equal(1, #log)
    assert.matches("cross_val_score fell back to cpu", log[1])
  end)
end)

describe("a user's own estimator", function()
  local Power = {}
  Power.__index = Power
  function Power:fit(data) self.rows_ = #data end
  function Power:transform(data) return accel.array(data):abs() ^ self.exponent end

  local function power(exponent) return setmetatable({ exponent = exponent }, Power) end

  -- Predicts the label that it has counted most, so counts that leaked between copies would show.
  local function majority()
    return {
      is_classifier = true,
      counts = {},
      fit = function(self, _, labels, options)
        for row, label in ipairs(labels) do
          self.counts[label] = (self.counts[label] or 0) + (options and options.votes[row] or 1)
          if self.counts[label] > (self.counts[self.best_] or 0) then self.best_ = label end
        end
      end,
      predict = function(self, samples)
        local labels = {}
        for row = 1, #samples do
          labels[row] = self.best_
        end
        return labels
      end,
    }
  end

  for _, device in ipairs(machine.devices) do
    it(
      "is searched as a step or a transformer, and gets host data, with device " .. device,
      function()
        local step = power(1)
        function step.transform(self, data)
          assert.equal("cpu", data.device)
          return Power.transform(self, data):totable()
        end
        local columns = learn.ColumnTransformer { { "mine", step, { 1 } } }
        local search = GridSearchCV {
          estimator = Pipeline {
            { "columns", columns },
            { "again", power(1) },
            learn.LinearRegression(),
          },
          param_grid = { columns__mine__exponent = { 1, 3, 2 } },
          cv = 2,
          device = device,
        }
        search:fit(X, X:slice({}, 1):abs() ^ 3)
        assert.same({ columns__mine__exponent = 3 }, search.best_params_)
        assert.close(8, search:predict_one { -2, 0, 0 }, 1e-9)
        assert.same(
          { 1, nil, 30 },
          { step.exponent, step.rows_, search.best_estimator_.named_steps.again.rows_ }
        )
      end
    )
  end

  it(
    "is copied for each split, stratified if it says so, and may take any list of samples",
    function()
      local notes, labels, model =
        { "p", "q", "r", "s", "t", "u" }, { "a", "a", "a", "a", "b", "b" }, majority()
      local options = { cv = 2, scoring = "accuracy" }
      assert.close({ 2 / 3, 2 / 3 }, cross_val_score(Pipeline { model }, notes, labels, options))
      options.params = { votes = { 1, 1, 1, 1, 9, 1 } }
      assert.close({ 2 / 3, 1 / 3 }, cross_val_score(model, notes, labels, options))
      assert.same({}, model.counts)
      assert.equal("a", Pipeline({ model }):fit(X:slice { 1, 6 }, labels):predict_one { 1, 2, 3 })
      assert.fails("the estimator has no score", cross_val_score, model, notes, labels)
    end
  )

  it("may bring its own clone, get_params, set_params and score", function()
    local function new(hidden)
      return {
        fit = function() end,
        score = function() return hidden end,
        clone = function() return new(hidden) end,
        get_params = function() return { level = hidden } end,
        set_params = function(_, given) hidden = given.level end,
      }
    end
    local search =
      GridSearchCV { estimator = new(0), param_grid = { level = accel.array { 1, 5, 2 } } }
    assert.equal(5, search:fit(X).best_score_)
    assert.equal(0, search:get_params().estimator__level)
  end)

  it("has its errors named, its interrupts passed on, and is not saved", function()
    local model = Pipeline { { "mine", power "two" }, learn.Ridge() }
    refuses('Pipeline:fit: step "mine": spec/learn/selection_spec.lua:', model, "fit", X, y)
    refuses(
      'step "mine": unknown option "exponant"; did you mean "exponent"?',
      model,
      "set_params",
      { mine__exponant = 1 }
    )
    model.named_steps.mine.transform = function() return { { 1 } } end
    refuses('step "mine": transform gave 1 row for 30', model, "fit", X, y)
    assert.fails('step "mine" is not one of accel\'s estimators', accel.dumps, model)
    local fits = 0
    local function interrupted()
      fits = fits + 1
      error "interrupted!"
    end
    assert.fails("interrupted!", cross_val_score, { fit = interrupted, score = os.clock }, X, y)
    assert.equal(1, fits)
  end)
end)
