-- The encoders, the imputer and the other preprocessors, beyond what scikit-learn's fixtures cover.
local accel = require "accel"
local learn = require "accel.learn"
local machine = require "spec.helpers.machine"
local native = require "accel.native"

local NAN = 0 / 0

local function refuses(message, model, method, ...) assert.fails(message, model[method], model, ...) end

for _, device in ipairs(machine.devices) do
  local placed = { device = device }

  describe("on " .. device .. ",", function()
    it("one-hot rows mark one category of each column, and decode to what they were", function()
      math.randomseed(1)
      local columns = { big = {}, flag = {}, real = {}, word = {} }
      for row = 1, 300 do
        columns.big[row], columns.flag[row] = (1 << 60) + math.random(3), math.random(2) == 1
        columns.real[row] = ({ NAN, -0.0, 0.0, 0.1, -7 })[math.random(5)]
        columns.word[row] = ({ "", "a", "B", "\0", "nan" })[math.random(5)]
      end
      local X, encoder = accel.frame(columns, placed), learn.OneHotEncoder()
      local encoded = encoder:fit_transform(X)
      assert.close({
        { (1 << 60) + 1, (1 << 60) + 2, (1 << 60) + 3 },
        { false, true },
        { -7, 0, 0.1, NAN },
        { "\0", "B", "a", "nan", "" },
      }, encoder.categories_)
      assert.close(accel.full(300, 4), encoded:sum { axis = 2 })
      assert.close(X:col("big"):eq((1 << 60) + 2):astype "f64", encoded:slice({}, 2))
      local decoded = encoder:inverse_transform(encoded)
      assert.close({ columns.real, columns.word }, { decoded:col "real", decoded:col "word" })
    end)

    it("text is matched by its spelling, whatever codes a frame gives it", function()
      local whole = accel.frame({ city = { "Zug", "Oslo", "Lima", "", "Oslo", "Lima" } }, placed)
      local part, other = whole:take { 2, 3, 4 }, { city = { "Lima", "", "Oslo" } }
      local encoder = learn.OneHotEncoder(placed):fit(part)
      assert.same({ { "Lima", "Oslo", "" } }, encoder.categories_)
      assert.close({ { 1, 0, 0 }, { 0, 0, 1 }, { 0, 1, 0 } }, encoder:transform(other))
      local filled = learn.SimpleImputer({ strategy = "most_frequent" }):fit_transform(part)
      assert.same({ "Oslo", "Lima", "Lima" }, filled:col "city")
      assert.same({ "Zug", "Oslo", "Lima" }, select(2, filled:codes "city"))
    end)

    it("an imputer's statistics are those of the values that are there", function()
      local rng = accel.random.new(2)
      local whole = (rng:normal({ 201, 4 }, placed) * 2):round()
      local X = accel.where(rng:normal({ 201, 4 }, placed):gt(0.5), NAN, whole)
      local function mode(column)
        local counts, best = {}, nil
        for _, value in ipairs(column:sort():totable()) do
          counts[value] = (counts[value] or 0) + 1
          if counts[value] > (counts[best] or 0) then best = value end
        end
        return best
      end
      for strategy, plain in pairs { mean = accel.mean, median = accel.median, most_frequent = mode } do
        local imputer = learn.SimpleImputer { strategy = strategy }
        local filled = imputer:fit_transform(X)
        assert.close(
          learn.SimpleImputer({ strategy = plain }):fit(X).statistics_,
          imputer.statistics_,
          1e-14
        )
        assert.close(accel.where(X:isnan(), imputer.statistics_, whole), filled)
      end
    end)

    it("products have the powers that powers_ lists, across blocks of rows", function()
      local X = accel.random.new(3):normal({ 5000, 6 }, placed):abs() + 0.5
      local model = learn.PolynomialFeatures { degree = { 2, 4 } }
      local products = model:fit_transform(X)
      assert.same({ 5000, 1 + 21 + 56 + 126 }, products.shape)
      local expected = X:log():matmul(model.powers_:astype("f64"):t()):exp()
      assert.is_true((products / expected - 1):abs():max() < 1e-12)
    end)

    it("a row too small to square still gets a length of 1", function()
      local X = accel.array(
        { { 3e-30, -4e-30 }, { 0, 0 }, { 6, 8 } },
        { dtype = "f32", device = device }
      )
      assert.close(
        { { 0.6, -0.8 }, { 0, 0 }, { 0.6, 0.8 } },
        learn.Normalizer():fit_transform(X),
        1e-6
      )
    end)

    it("labels of each kind become their places among the sorted classes, and come back", function()
      for _, y in ipairs { { "b", "B", "b", "c" }, { 0.5, -3, 0.5, 7.25 } } do
        local encoder = learn.LabelEncoder(placed)
        assert.close({ 2, 1, 2, 3 }, encoder:fit_transform(y))
        assert.close({ y[2], y[1], y[4] }, encoder.classes_)
        assert.close(y, encoder:inverse_transform { 2, 1, 2, 3 })
      end
      assert.same(
        { true, false },
        learn.LabelEncoder(placed):fit({ true, false }):inverse_transform { 2, 1 }
      )
    end)
  end)
end

describe("preprocessors", function()
  it("take rows that mix text and numbers", function()
    local rows = { { "b", 2 }, { "", NAN }, { "b", 4 }, { "a", 4 } }
    local filled = learn.SimpleImputer({ strategy = "most_frequent" }):fit_transform(rows)
    assert.same({ x1 = { "b", "b", "b", "a" }, x2 = { 2, 4, 4, 4 } }, filled:totable())
    local encoder = learn.OneHotEncoder():fit(rows)
    assert.is_nil(encoder.feature_names_in_)
    assert.same(
      { "x1_a", "x1_b", "x1_nan", "x2_2", "x2_4", "x2_nan" },
      encoder:get_feature_names_out()
    )
    refuses("X[2][1] is 5, but its column holds text", encoder, "fit", { { "a" }, { 5 } })
    refuses(
      "X[2] has length 1, but the first has length 2",
      encoder,
      "fit",
      { { "a", 1 }, { "b" } }
    )
    refuses("X is a flat list", encoder, "fit", { "a", "b" })
    refuses("X is a list of records", encoder, "fit", { { city = "a" } })
  end)

  it("take a column of only NaN for missing text, as an empty one is read from a file", function()
    local seen, empty = { city = { "b", "", "b" } }, { city = { NAN } }
    assert.close({ { 0, 1 } }, learn.OneHotEncoder():fit(seen):transform(empty))
    local imputer = learn.SimpleImputer({ strategy = "most_frequent" }):fit(seen)
    assert.same({ "b" }, imputer:transform(empty):col "city")
    refuses(
      'column "city" holds numbers, but the fit has text',
      imputer,
      "transform",
      { city = { 1 } }
    )
  end)

  it("know an f32 category when it comes back as f64", function()
    local X = accel.array({ { 0.1 }, { 0.2 }, { 0.3 } }, { dtype = "f32" })
    local encoder = learn.OneHotEncoder({ drop = { 0.3 } }):fit(X)
    assert.close({ { 0, 1 } }, encoder:transform { { 0.2 } })
    assert.same({ "x1_0.1", "x1_0.2" }, encoder:get_feature_names_out())
    assert.close({ 2 }, learn.LabelEncoder():fit(X):transform { 0.2 })
    assert.equal("u8", encoder:set_params({ dtype = "u8" }):transform(X).dtype)
  end)

  it("name their columns", function()
    local X = { a = { 1, 2, 4 }, b = { 3, 1, 2 } }
    for _, name in ipairs { "StandardScaler", "MinMaxScaler", "MaxAbsScaler" } do
      assert.same({ "a", "b" }, learn[name]():fit(X):get_feature_names_out())
    end
    assert.same({ "pca1" }, learn.PCA({ n_components = 1 }):fit(X):get_feature_names_out())
    local model = learn.PolynomialFeatures():fit { { 1, 2 } }
    assert.same({ "1", "p", "q", "p^2", "p q", "q^2" }, model:get_feature_names_out { "p", "q" })
    refuses("input_features has 1 name, but", model, "get_feature_names_out", { "p" })
    refuses('input_features[2] is "q"', model:fit(X), "get_feature_names_out", { "a", "q" })
    local normalizer = learn.Normalizer()
    refuses("the model is not fitted", normalizer, "get_feature_names_out")
    normalizer.n_features_in_ = 1 << 40
    refuses("too many to name", normalizer, "get_feature_names_out")
  end)

  it("warn of an unknown category if asked, and of a column with no values", function()
    local log <close> = machine.logged { log_level = "warn" }
    local encoder = learn.OneHotEncoder { handle_unknown = "warn", min_frequency = 2 }
    assert.close({ { 0, 1 } }, encoder:fit({ { "a" }, { "a" }, { "b" } }):transform { { "z" } })
    assert.same({ "infrequent_sklearn" }, encoder:inverse_transform({ { 0, 1 } }):col "x1")
    local imputer = learn.SimpleImputer { add_indicator = true }
    assert.close({ { 1 }, { 1 } }, imputer:fit_transform { gone = { NAN, NAN } })
    assert.matches('column 1 has "z" at row 1', log[1])
    assert.matches('no values in column "gone"', log[2])
  end)

  it("say what is wrong", function()
    local X = { city = { "a", "b" }, n = { 1, 2 } }
    local function refuses_fit(message, class, parameters, data)
      refuses(class .. ":fit: " .. message, learn[class](parameters), "fit", data or X)
    end
    local encoder = learn.OneHotEncoder():fit(X)
    refuses(
      'column "city" has "c" at row 2',
      encoder,
      "transform",
      { city = { "a", "c" }, n = { 1, 1 } }
    )
    refuses("row 1 marks no category of column 2", encoder, "inverse_transform", { { 1, 0, 0, 0 } })
    refuses_fit("drop has length 1, but X has 2 columns", "OneHotEncoder", { drop = { "a" } })
    refuses_fit(
      'drop[2] is 3, which is not a category of column "n"',
      "OneHotEncoder",
      { drop = { "a", 3 } }
    )
    refuses_fit(
      'drop[1] is "a", which is an infrequent',
      "OneHotEncoder",
      { drop = { "a", 1 }, max_categories = 1 }
    )
    refuses_fit(
      'column "n" has 2 at row 2, which is not in',
      "OneHotEncoder",
      { categories = { { "b", "a" }, { 1 } } }
    )
    refuses_fit(
      'column "city" holds text, but categories has',
      "OneHotEncoder",
      { categories = { { 1 }, { 1 } } }
    )
    assert.fails("categories must be", learn.OneHotEncoder, { categories = { { "a", "a" } } })
    assert.fails("sparse_output must be false", learn.OneHotEncoder, { sparse_output = true })
    refuses_fit('column "city" holds text, which needs the strategy', "SimpleImputer")
    refuses_fit("fill_value has no effect", "SimpleImputer", { fill_value = 1 })
    refuses_fit(
      'fill_value is 1, but column "city"',
      "SimpleImputer",
      { strategy = "constant", fill_value = 1 }
    )
    refuses_fit(
      'fill_value is "?", but',
      "SimpleImputer",
      { strategy = "constant", fill_value = "?" }
    )
    refuses_fit("every value of X is missing", "SimpleImputer", {}, { { NAN } })
    refuses_fit(
      "strategy must return a finite number",
      "SimpleImputer",
      { strategy = tostring },
      { { 1 } }
    )
    refuses_fit(
      "degree 90 of 9 columns gives too many",
      "PolynomialFeatures",
      { degree = 90 },
      accel.ones { 1, 9 }
    )
    refuses_fit(
      "degree leaves no columns",
      "PolynomialFeatures",
      { degree = 0, include_bias = false },
      { { 1 } }
    )
    local labels = learn.LabelEncoder():fit { "a", "b" }
    refuses('y has "c" at row 1, which is not in classes_', labels, "transform", { "c" })
    refuses("y has NaN at row 2", labels, "fit", { 1, NAN })
    for _, code in ipairs { 0, 3, 1.5, NAN } do
      refuses("at row 2, but classes_ counts from 1 to 2", labels, "inverse_transform", { 1, code })
    end
  end)

  it("keep their categories when the device that holds them is lost", function()
    local _ <close> = machine.settings()
    local encoder = learn.OneHotEncoder():fit(accel.array({ { 5 }, { 7 } }, { device = "test" }))
    native.set_fault("test", "loss", 1, math.maxinteger)
    assert.has_error(function() return encoder.categories_[1] + 1 end)
    assert.close({ { 0, 1 } }, accel.loads(accel.dumps(encoder)):transform { { 7 } })
    assert.close({ { 0, 1 } }, encoder:transform { { 7 } })
  end)
end)
