local accel = require "accel"
local learn = require "accel.learn"
local machine = require "spec.helpers.machine"
local native = require "accel.native"
local one_row = require "accel.learn.one_row"
local process = require "spec.helpers.process"
local row_cases = require "spec.learn.row_cases"

local X, y, four, ROW = row_cases.X, row_cases.y, row_cases.four, row_cases.Q[1]

-- Both the public method and the scorer itself, which would give nil if it left the row to the batch.
local function assert_current(model, name, row, tolerance)
  local expected = model[name](model, { row })[1]
  assert.close(expected, model[name .. "_one"](model, row), tolerance or 1e-11)
  assert.close(expected, assert(one_row.fast(model, name))(row), tolerance or 1e-11)
  return accel.is_array(expected) and expected:totable() or expected
end

-- Each change must move the answer, and the one-row methods with it.
local function assert_follows(model, name, row, changes)
  local before = assert_current(model, name, row)
  for i, change in ipairs(changes) do
    change()
    local after = assert_current(model, name, row)
    assert.are_not.same(before, after, "change " .. i)
    before = after
  end
end

describe("one row gets the batch answer from", function()
  for _, case in ipairs(row_cases) do
    it(case.name, function()
      local model = case.model
      for name, expected in pairs(row_cases.expected(case)) do
        local fast, public = one_row.fast(model, name), model[name .. "_one"]
        local may_be_slow = name == "transform"
          or case.name:find "%f[%a]SVC" and name ~= "predict"
          or case.name:find "precomputed"
          or case.name:find "breaks ties"
          or case.name:find "no support"
          or case.name:find "several classes a row"
        assert.truthy(fast or may_be_slow, name)
        for i, row in ipairs(case.rows) do
          local function check(found)
            assert.close(expected[i], found, case.tolerance, name)
            assert.equal(math.type(expected[i] or 0), math.type(found or 0))
          end
          if fast then check(fast(row)) end
          if public then check(public(model, row)) end
        end
      end
    end)
  end
end)

describe("predict_one", function()
  local columns = { a = { 1, 2, 4, 7 }, b = { 0, 5, 1, 2 } }
  local function plane() return learn.LinearRegression():fit(columns, { 3, 20, 12, 21 }) end -- 1 + 2a + 3b

  it("takes lists, records, booleans and vectors", function()
    local model = plane()
    local fast, strided = one_row.fast(model, "predict"), accel.array { { 10, 0 }, { 1, 0 } }
    for _, row in ipairs {
      { 10, 1 },
      { 10.0, true },
      { b = 1, a = 10, other = "text" },
      strided:slice({}, 1),
      accel.array({ 10, 1 }, { dtype = "f32" }),
    } do
      assert.close(24, fast(row), 1e-12)
    end
    for _, row in ipairs {
      setmetatable({ a = 10 }, { __index = { b = 1 } }),
      setmetatable({}, { __len = function() return 2 end, __index = { 10, 1 } }),
      accel.array({ 10, 1 }, { dtype = "i32" }),
      accel.array({ 10, 1 }, { device = "test" }),
    } do
      assert.is_nil(fast(row))
      assert.close(24, model:predict_one(row), 1e-12)
    end
  end)

  it("reads rows of any width", function()
    for width = 1, 40 do
      local data = accel.random.new(width):normal { 5, width }
      assert_current(learn.Ridge():fit(data, { 1, 2, 3, 4, 5 }), "predict", (data[1] * 2):totable())
    end
  end)

  it("words its errors as the batch path does, at the caller's line", function()
    local model, closed = plane(), accel.ones(2)
    native.release(closed)
    model:predict_one { 1, 2 }
    for message, row in pairs {
      ["row has 3 values, but the model was fitted on 2"] = { 1, 2, 3 },
      ["row has 1 value, but"] = accel.ones(1),
      ["row has 0 values"] = {},
      ["row[2] is not a number"] = { 1, "2" },
      ["row[1] is missing"] = { nil, 2 },
      ["row must be a flat list"] = accel.ones { 2, 2 },
      ["row.b must be a number, got nil"] = { a = 1 },
      ['row.a must be a number, got "1"'] = { a = "1", b = 1 },
      ["X has NaN at row 1, column 2"] = { 1, 0 / 0 },
      ["X has infinity at row 1, column 1"] = { a = math.huge, b = 1 },
      ["the largest value of X, 1e+146, is too large"] = { -1e146, 1 },
      ["row must be an array or a table, got 3"] = 3,
      ["row must be an array or a table, got a FILE*"] = io.stdout,
      ["the array has been closed"] = closed,
    } do
      local function call() model:predict_one(row) end
      local place = "one_row_spec.lua:" .. debug.getinfo(call).linedefined
      assert.fails(place .. ": LinearRegression:predict_one: " .. message, call)
    end
    assert.fails("got nil", model.predict_one, model)
    assert.fails("call it with a colon", model.predict_one, { 1, 2 })
    assert.fails("call it with a colon", model.predict_one)
    local narrow = learn.Ridge():fit(accel.array({ { 1 }, { 2 } }, { dtype = "f32" }), { 1, 2 })
    assert.fails("too large to square in f32", narrow.predict_one, narrow, { 1e16 })
    assert.fails("not fitted on named columns", narrow.predict_one, narrow, { a = 1 })
  end)

  it("leaves a pipeline's odd rows, and its warnings, to the batch path", function()
    local function fitted(handling)
      local encode = row_cases.by_column { handle_unknown = handling }
      return learn.Pipeline({ encode, learn.Ridge() }):fit(row_cases.people, y)
    end
    local model, stranger = fitted "error", { age = 1, city = "Rome", income = 1 }
    assert.fails(
      'has "Rome" at row 1, which the fit did not see',
      model.predict_one,
      model,
      stranger
    )
    assert.fails(
      'no column is named "age"',
      model.predict_one,
      model,
      { city = "Lima", income = 1 }
    )
    assert.fails("row[3] must be a number or text", model.predict_one, model, { 1, "Lima", {}, 1 })
    local lines <close> = machine.logged { log_level = "warn" }
    assert.close(
      fitted("ignore"):predict_one(stranger),
      fitted("warn"):predict_one(stranger),
      1e-11
    )
    assert.matches("which the fit did not see", lines[#lines])
  end)

  it("follows every change to a regressor", function()
    local model = learn.Ridge()
    assert.fails("the model is not fitted", model.predict_one, model, ROW)
    assert.is_nil(one_row.fast(model, "predict"))
    local early = one_row.fast(model:fit(X, y), "predict")
    assert_follows(model, "predict", ROW, {
      function() model:set_params({ alpha = 50 }):fit(X, y) end,
      function() model.coef_[2] = 7 end,
      function() model.coef_:slice({ 3, 5 }):assign(0) end,
      function() model.coef_ = model.coef_ * 2 end,
      function() model.intercept_ = -4 end,
      function() model:fit(X, X) end,
      function() model.intercept_[1] = 9 end,
    })
    assert.close(model:predict { ROW }[1], early(ROW), 1e-11)
    local coef = model.coef_
    model.coef_ = accel.ones(3)
    assert.fails("coef_ must stay a 11x11 f64 array", model.predict_one, model, ROW)
    model.coef_ = coef
    assert_current(model, "predict", ROW)
    native.release(coef)
    assert.fails("the array has been closed", model.predict_one, model, ROW)
  end)

  it("follows a change of names or labels", function()
    local model = plane()
    assert.close(24, model:predict_one { a = 10, b = 1 }, 1e-12)
    model.feature_names_in_[1] = "c"
    assert.close(24, model:predict_one { a = 0, b = 1, c = 10 }, 1e-12)
    model.feature_names_in_ = { "b", "a" }
    assert.close(33, model:predict_one { a = 10, b = 1 }, 1e-12)
    local classifier = learn.LogisticRegression():fit({ { 0 }, { 1 } }, { "no", "yes" })
    assert_follows(classifier, "predict", { 5 }, {
      function() classifier.classes_[2] = "maybe" end,
      function() classifier.classes_ = { true, false } end,
      function() classifier.classes_ = accel.array { 4, 5 } end,
      function() classifier.classes_[2] = 6 end,
    })
  end)

  it("follows every change within a pipeline", function()
    local scaler, pca = learn.MinMaxScaler(), learn.PCA { n_components = 11 }
    local model = learn.Pipeline({ learn.SimpleImputer(), scaler, pca, learn.Ridge() }):fit(X, y)
    local row = { 0 / 0, 50, table.unpack(ROW, 3) }
    assert_follows(model, "predict", row, {
      function() model.steps[1][2].statistics_[1] = 3 end,
      function() scaler:set_params { clip = true } end,
      function() scaler.feature_range = { 0, 2 } end,
      function() scaler.feature_range[2] = 3 end,
      function() model:set_params { pca__whiten = true } end,
      function() pca:fit(X) end,
      function() model:set_params { pca = "passthrough" } end,
      function() model.steps[4][2] = learn.Lasso():fit(X, y) end,
      function() table.remove(model.steps, 2) end,
      function() model.steps = { learn.SimpleImputer():fit(X), learn.Ridge():fit(X, -y) } end,
    })
  end)

  it("follows every change to a kernel machine", function()
    local model = learn.SVR():fit(X, y)
    assert_follows(model, "predict", X[1]:totable(), {
      function() model.support_vectors_[1][1] = 0 end,
      function() model.dual_coef_:assign(0.5) end,
      function() model:set_params({ kernel = "poly" }):fit(X, y) end,
      function() model:set_params({ kernel = "linear" }):fit(X, y) end,
      function() model.coef_[1][1] = 9 end,
    })
    model:set_params({ kernel = "poly" }):fit(X, y)
    assert.fails("the kernel overflows", model.predict_one, model, { 1e140, table.unpack(ROW, 2) })
  end)

  it("follows a change to categories or weights", function()
    local encode = row_cases.by_column(
      { handle_unknown = "ignore" },
      { transformer_weights = { text = 2 } }
    )
    local model = learn.Pipeline({ encode, learn.Ridge() }):fit(row_cases.people, y)
    assert_follows(model, "predict", { 30, "Lima", 0, 1 }, {
      function() encode.transformer_weights.text = 5 end,
      function() encode.transformer_weights.numbers = 2 end,
      function() encode.named_transformers_.text.categories_[1][2] = "Quito" end,
    })
  end)

  for _, device in ipairs(machine.others) do
    it("works for a model on " .. device .. ", with no traffic until it changes", function()
      local model = learn.LogisticRegression():fit(X:astype("f32"):to(device), four)
      local before = assert_current(model, "predict_proba", ROW, 1e-5)
      local moved = native.bytes_moved()
      assert.close(before, model:predict_proba_one(ROW), 1e-5)
      assert.equal(moved, native.bytes_moved())
      model.intercept_:assign { 50, 0, 0, 0 }
      assert.close({ 1, 0, 0, 0 }, assert_current(model, "predict_proba", ROW, 1e-5), 1e-5)
    end)
  end

  it("leaves a very large model to the batch path", function()
    local model = learn.Ridge():fit(
      accel.eye(2):take(accel.ones(600, { dtype = "i64" }), { axis = 2 }),
      accel.ones { 2, 600 }
    )
    assert.is_nil(one_row.fast(model, "predict"))
    assert.close(accel.ones(600), model:predict_one(accel.zeros(600)), 1e-11)
  end)

  it("allocates nothing", function()
    local model =
      learn.Pipeline({ learn.StandardScaler(), learn.LogisticRegression() }):fit(X, four)
    local function growth()
      local before = collectgarbage "count"
      for _ = 1, 100 do
        model:predict_one(ROW)
      end
      return collectgarbage "count" - before
    end
    collectgarbage "stop"
    local first, later = growth(), growth()
    collectgarbage "restart"
    assert.is_true(first > 0)
    assert.equal(0, later)
  end)

  it("gives each answer a list of its own, even with a finalizer scoring meanwhile", function()
    local model = learn.LogisticRegression():fit(X, four)
    local expected, answers, nested = model:predict_proba_one(ROW), {}, 0
    local litter = {
      __gc = function() nested = nested + #model:predict_proba_one(row_cases.Q[2]) end,
    }
    while nested < 400 do
      setmetatable({}, litter)
      answers[#answers % 100 + 1] = model:predict_proba_one(ROW)
      if answers[#answers][1] ~= expected[1] then break end
    end
    assert.same(expected, answers[#answers])
    assert.are_not.equal(answers[1], answers[2])
  end)

  it("does not keep a model alive", function()
    local buffers = machine.live_buffers "cpu"
    learn.Pipeline({ learn.PCA(), learn.Ridge() }):fit(X, y):predict_one(ROW)
    assert.equal(buffers, machine.live_buffers "cpu")
  end)

  it("is logged and profiled, once a call", function()
    local model = plane()
    model:predict_one { 1, 2 }
    local report = accel.profile(function() return model:predict_one { 1, 2 } end)
    assert.matches("LinearRegression:predict_one", tostring(report))
    local lines <close> = machine.logged()
    local count = #lines
    model:predict_one { 1, 2 }
    assert.equal(count + 1, #lines)
    assert.matches("^LinearRegression:predict_one ran on cpu %(1x2 f64", lines[#lines])
  end)

  it("loads at its first use, and works in a sandbox with no load", function()
    local result = process.lua {
      "-e",
      [[load = nil
      local learn = require "accel.learn"
      local model = learn.Pipeline { learn.Normalizer(), learn.LinearRegression() }
      model:fit({ { 1 }, { -1 } }, { 3, 5 })
      io.write(tostring(package.loaded["accel.learn.one_row.describe"]))
      io.write((" %.6f"):format(model:predict_one { -9 }))]],
    }
    assert.same({ status = 0, out = "nil 5.000000", err = "" }, result)
  end)
end)

describe("the native scorer", function()
  local function refuses(message, changes)
    local plan = { width = 2, steps = {}, answer = "list", places = {}, arrays = {} }
    for name, value in pairs(changes) do
      plan[name] = value
    end
    local ok, problem = pcall(native.new_row_scorer, plan)
    assert.is_false(ok)
    assert.matches(message, tostring(problem), 1, true)
  end

  it("refuses a plan that does not fit together", function()
    for _, step in ipairs {
      { "add", { 1 } },
      { "project", { 1, 2, 3 } },
      { "project", {} },
      { "pair_sums", { 1, 2, 3 } },
      { "votes", {} },
      { "other", {} },
    } do
      refuses("no step " .. step[1] .. " takes 2 values", { steps = { step } })
    end
    refuses("a step must be {kind, numbers}", { steps = { 5 } })
    refuses("a scorer needs a width", { width = 0 })
    refuses("a scorer needs a width", { answer = "label" })
    refuses("a place must be {table, key}", { places = { { 1, 2 } } })
    refuses("expected an array", { arrays = { 1 } })
  end)
end)
