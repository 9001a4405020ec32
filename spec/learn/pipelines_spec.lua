-- Pipeline and ColumnTransformer, beyond what scikit-learn's fixtures cover.
local accel = require "accel"
local learn = require "accel.learn"
local machine = require "spec.helpers.machine"
local native = require "accel.native"
local process = require "spec.helpers.process"

local Pipeline, ColumnTransformer = learn.Pipeline, learn.ColumnTransformer

local function refuses(message, model, method, ...) assert.fails(message, model[method], model, ...) end

local people = accel.frame {
  age = { 20, 0 / 0, 40, 30, 50, 20 },
  city = { "Oslo", "Lima", "", "Oslo", "Pune", "Lima" },
  note = { "a", "b", "c", "d", "e", "f" },
}
local answers = { "no", "yes", "yes", "no", "yes", "no" }

local function for_people(last)
  local columns = ColumnTransformer {
    { "city", learn.OneHotEncoder { handle_unknown = "ignore" }, { "city" } },
    { "age", Pipeline { learn.SimpleImputer(), learn.StandardScaler() }, "age" },
  }
  return Pipeline { { "columns", columns }, { "last", last or learn.LogisticRegression() } }
end

local X, y =
  learn.datasets.make_regression { n_samples = 40, n_features = 3, noise = 5, random_state = 0 }

local function scaled_ridge() return Pipeline { { "scale", learn.StandardScaler() }, learn.Ridge() } end

describe("a Pipeline", function()
  it("names its steps, and fits them in place", function()
    local scaler = learn.StandardScaler()
    local model =
      Pipeline { scaler, learn.PCA(), "passthrough", learn.PCA(), { "end", learn.Ridge() } }
    local names = {}
    for i, step in ipairs(model:fit(X, y).steps) do
      names[i] = step[1]
    end
    assert.same({ "standardscaler", "pca-1", "passthrough", "pca-2", "end" }, names)
    assert.equal(scaler, model.named_steps.standardscaler)
    assert.close(X:mean { axis = 1 }, scaler.mean_, 1e-14)
    assert.equal(
      'Pipeline{{"a", Ridge{alpha = 2}}}',
      tostring(Pipeline { { "a", learn.Ridge { alpha = 2 } } })
    )
  end)

  it("needs no fit of its own if its steps have had theirs", function()
    local whole = scaled_ridge():fit(X, y)
    local again = Pipeline { steps = whole.steps }
    assert.close(whole:predict(X), accel.loads(accel.dumps(again)):predict(X))
    again:set_params { scale = learn.StandardScaler() }
    refuses("the model is not fitted", again, "predict", X)
  end)

  it("gets and sets parameters at any depth, all or none", function()
    local model =
      for_people():set_params { columns__age__simpleimputer__strategy = "median", last__C = 3 }
    local found = model:get_params()
    assert.same({ "median", 3 }, { found.columns__age__simpleimputer__strategy, found.last__C })
    assert.equal(model.named_steps.last, found.last)
    assert.is_nil(model:get_params({ deep = false }).last)
    assert.equal(tostring(model), tostring(for_people():set_params(found)))
    local change = { columns__city = "drop", columns__remainder = "passthrough", last__C = -1 }
    refuses('step "last": C must be', model, "set_params", change)
    assert.equal(tostring(for_people():set_params(found)), tostring(model))
    assert.equal("drop", model.named_steps.columns.remainder)
    model:set_params { last = learn.Ridge(), last__alpha = 7 }
    assert.equal(7, model.named_steps.last.alpha)
    refuses(
      'unknown option "alpha"; did you mean "last__alpha"?',
      model,
      "set_params",
      { alpha = 1 }
    )
    refuses(
      'no step "lost" for lost__alpha; did you mean "last"?',
      model,
      "set_params",
      { lost__alpha = 1 }
    )
    model.steps = 5
    assert.equal("pca", model:set_params({ steps = { learn.PCA() } }).steps[1][1])
  end)

  it("gives sample_weight to each step that takes it, or to the one named", function()
    local weights = accel.arange(1, 41)
    local function by_hand(for_scaler)
      local scaled = learn.StandardScaler():fit_transform(X, nil, { sample_weight = for_scaler })
      return learn.Ridge():fit(scaled, y, { sample_weight = weights }):predict(scaled)
    end
    local nested =
      Pipeline { ColumnTransformer { { learn.StandardScaler(), { 1, 2, 3 } } }, learn.Ridge() }
    assert.close(by_hand(weights), nested:fit(X, y, { sample_weight = weights }):predict(X))
    assert.close(by_hand(), nested:fit(X, y, { ridge__sample_weight = weights }):predict(X))
    refuses(
      "no step takes sample_weight",
      Pipeline { learn.PCA() },
      "fit",
      X,
      nil,
      { sample_weight = 2 }
    )
    refuses('step "scale": unknown option "w"', scaled_ridge(), "fit", X, y, { scale__w = 1 })
  end)

  it("leaves every step as it was when a later one fails", function()
    local model = Pipeline { scaled_ridge():set_params { ridge = "passthrough" }, learn.Ridge() }
    local before = model:fit(X, y):predict(X)
    refuses('Pipeline:fit: step "ridge": y has NaN', model, "fit", X * 9 + 4, y * (0 / 0))
    assert.close(before, model:predict(X))
  end)

  it("clusters, and scores one row of text and numbers", function()
    local function clusterer() return learn.KMeans { n_clusters = 3, random_state = 0 } end
    assert.close(
      clusterer():fit_predict(learn.Normalizer():fit_transform(X)),
      Pipeline({ learn.Normalizer(), clusterer() }):fit_predict(X)
    )
    local model = for_people():fit(people, answers)
    local chances, labels = model:predict_proba(people), model:predict(people)
    assert.same({ "no", "yes" }, model.classes_)
    for i = 1, #people do
      local row = people:row(i)
      assert.equal(labels[i], model:predict_one { row.age, row.city, row.note })
      assert.close(
        chances[i],
        model:predict_proba_one { age = row.age, city = row.city, more = {} },
        1e-14
      )
    end
    refuses('no column is named "city"', model, "predict_one", { age = 1 })
    refuses("row has 2 values, but the model was fitted on 3", model, "predict_one", { 1, "Oslo" })
    refuses('column "age" holds text', model, "predict_one", { age = "old", city = "Oslo" })
  end)

  it("says which step is wrong", function()
    assert.fails("takes one table", Pipeline, learn.PCA(), learn.Ridge())
    assert.fails(
      "got a function (a class must be called) at [2]",
      Pipeline,
      { learn.PCA(), learn.Ridge }
    )
    assert.fails("got nil at [2]", Pipeline, { learn.PCA(), nil, learn.Ridge() })
    for _, name in ipairs { "a", "a__b", "b_", "", "device" } do
      assert.fails(
        ("got the name %q"):format(name),
        Pipeline,
        { { "a", learn.PCA() }, { name, learn.PCA() } }
      )
    end
    local pca = learn.PCA()
    refuses('steps "pca-1" and "pca-2" are one object', Pipeline { pca, pca }, "fit", X)
    refuses('step "ridge": Ridge has no transform', Pipeline { learn.Ridge(), pca }, "fit", X, y)
    refuses(
      'step "ridge": Ridge has no predict_proba',
      scaled_ridge():fit(X, y),
      "predict_proba",
      X
    )
    refuses(
      'Pipeline:fit: step "columns": transformer "age": step "simpleimputer": X has infinity at row 1',
      for_people(),
      "fit",
      people:with("age", 1 / 0),
      answers
    )
  end)

  for _, device in ipairs(machine.others) do
    local most = device == "test:0" and 1.05 or 1.25 -- a card reads back 12 kB for each check of a range
    local rows = 20000
    local function chain(parameters)
      local columns = ColumnTransformer {
        { learn.OneHotEncoder(), { "kind" } },
        remainder = Pipeline {
          learn.SimpleImputer(),
          learn.PolynomialFeatures(),
          learn.StandardScaler(),
        },
      }
      return Pipeline({ columns, learn.Normalizer(), learn.Ridge() }):set_params(parameters)
    end

    it("sends only its input and its answers between the host and " .. device, function()
      local rng, kinds = accel.random.new(0), {}
      for row = 1, rows do
        kinds[row] = "kind " .. row % 3
      end
      local data, target =
        accel.frame { a = rng:normal(rows), b = rng:normal(rows), kind = kinds }, rng:normal(rows)
      local expected, bytes = chain():fit(data, target):predict(data), rows * (8 + 8 + 4 + 8)
      local function check(model)
        for _, method in ipairs { "fit", "predict" } do
          local before = native.bytes_moved()
          local result = model[method](model, data, method == "fit" and target or nil)
          local moved = native.bytes_moved() - before
          assert.is_true(
            moved >= bytes and moved < most * bytes,
            ("%s moved %d"):format(method, moved)
          )
          if method == "predict" then assert.close(expected, result, 1e-9) end
        end
        assert.equal("cpu", model.named_steps.ridge.coef_.device)
      end
      check(chain { device = device })
      local log <close> = machine.logged { device = device }
      check(chain())
      assert.equal(2, #log)
      assert.matches("Pipeline:fit ran on " .. device, log[1], 1, true)
    end)
  end

  it("falls back as a whole, with the same draws, even from where its data is", function()
    local function model()
      local clusterer =
        learn.KMeans { n_clusters = 3, max_iter = 1, random_state = accel.random.new(1) }
      return Pipeline { for_people("passthrough"), clusterer, learn.Ridge() }
    end
    local target, away = { 1, 2, 3, 4, 5, 6 }, people:to "test"
    local expected = model():fit(people, target):predict(people)
    local log <close> = machine.logged { log_level = "warn" }
    native.set_fault("test", "launch")
    model():fit(away, target)
    native.set_fault("test", "launch", native.device("test").launches, math.maxinteger)
    assert.close(expected, model():fit(away, target):predict(away), 1e-12)
    assert.matches("Pipeline:fit fell back to cpu", log[1])
    assert.matches("Pipeline:predict fell back to cpu", log[2])
  end)

  it("runs a step on that step's own device, unless it is given one itself", function()
    local _ <close> = machine.settings()
    local model = scaled_ridge():set_params { ridge__device = "test" }
    native.set_fault("test", "launch", 1, math.maxinteger)
    refuses("a launch failed on test", model, "fit", X, y)
    assert.close(
      scaled_ridge():fit(X, y):predict_one(X[1]),
      model:fit(X, y, { device = "cpu" }):predict_one(X[1])
    )
  end)
end)

describe("a ColumnTransformer", function()
  it("fits copies, and says which columns each took and gave", function()
    local encoder = learn.OneHotEncoder()
    local model =
      ColumnTransformer { { encoder, { 2 } }, { "none", "drop", -1 }, remainder = "passthrough" }
    local fitted = model:fit(people).named_transformers_.onehotencoder
    assert.is_nil(encoder.categories_)
    assert.same({
      { "onehotencoder", fitted, { "city" } },
      { "none", "drop", { "note" } },
      { "remainder", "passthrough", { "age" } },
    }, model.transformers_)
    assert.same(
      { onehotencoder = { 1, 4 }, none = { 1, 0 }, remainder = { 5, 5 } },
      model.output_indices_
    )
    assert.close(
      model:transform(people),
      model:transform { city = people:col "city", age = people:col "age" }
    )
    assert.same({ 6, 0 }, ColumnTransformer({ { "drop", 1 } }):fit_transform(people).shape)
  end)

  it("gives a frame while text is left, whose names a later one can use", function()
    local first = ColumnTransformer {
      {
        learn.SimpleImputer { strategy = "constant" },
        function(data) return data:drop("note").names end,
      },
      verbose_feature_names_out = false,
    }
    local model = Pipeline { first, ColumnTransformer { { "c", learn.OneHotEncoder(), "city" } } }
    assert.close({ 0, 0, 0, 1 }, model:fit_transform(people)[3])
    assert.equal("c__city_missing_value", model:get_feature_names_out()[4])
  end)

  it("says what is wrong with the columns", function()
    local function refuses_columns(message, columns, data)
      local model = ColumnTransformer { { "mine", "passthrough", columns } }
      refuses('transformer "mine": ' .. message, model, "fit", data or people)
    end
    refuses_columns('no column is named "town"', { "town" })
    refuses_columns('X has no names, so the column "age" must be given by position', "age", X)
    refuses_columns("there is no column 0; X has 3 columns", { 0 })
    refuses_columns("the mask has length 1", { true })
    refuses_columns('column "age" is chosen twice', { 1, -3 })
    assert.fails(
      "an entry that does not end in columns",
      ColumnTransformer,
      { { "a", learn.PCA() } }
    )
    local model = ColumnTransformer { { "a", "passthrough", 1 }, transformer_weights = { b = 1 } }
    refuses('transformer_weights names "b"', model, "fit", X)
  end)
end)

describe("examples/pipeline.lua", function()
  it("goes from a file with text and gaps to a saved model", function()
    local folder <close> = process.folder()
    local lines = { "colour,weight,kind", "red,1,NA" }
    for row = 1, 30 do
      local colour = row % 7 == 0 and "" or row % 2 == 0 and "red" or "blue"
      table.insert(
        lines,
        ("%s,%s,%s"):format(
          colour,
          row % 5 == 0 and "" or row % 2 * 9,
          row % 2 == 0 and "even" or "odd"
        )
      )
    end
    local path, saved = folder:write("data.csv", table.concat(lines, "\n")), folder.path .. "/model"
    local result = process.lua { "examples/pipeline.lua", path, "kind", saved }
    assert.same(
      { "C = 0.1, accuracy 1.000\nThe first row is\todd\n", "" },
      { result.out, result.err }
    )
    assert.equal("even", accel.load(saved):predict_one { colour = "green", weight = 0 })
  end)
end)
