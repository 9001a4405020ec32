local accel = require "accel"
local learn = require "accel.learn"
local lfs = require "lfs"
local machine = require "spec.helpers.machine"
local process = require "spec.helpers.process"
local row_cases = require "spec.learn.row_cases"

local X, y = row_cases.X, row_cases.y

local function source_of(value)
  if type(value) == "string" then return (("%q"):format(value):gsub("\\\n", "\\n")) end
  if type(value) == "number" then return value ~= value and "0/0" or ("%.17g"):format(value) end
  if type(value) ~= "table" then return tostring(value) end
  local items = {}
  for key, item in (value[1] ~= nil and ipairs or pairs)(value) do
    local field = type(key) == "string" and "[" .. source_of(key) .. "]=" or ""
    table.insert(items, field .. source_of(item))
  end
  return "{" .. table.concat(items, ",") .. "}"
end

-- A function that gives what an interpreter makes of the cases, which are exported only once.
local function exporter(folder, cases)
  local requests = {}
  for i, case in ipairs(cases) do
    requests[i] = { path = ("%s/%d.lua"):format(folder.path, i), rows = case.rows }
    accel.export_lua(requests[i].path, case.model)
  end
  local path = folder:write("requests.lua", "return " .. source_of(requests))
  return function(interpreter, locale)
    local result = process.run(
      { interpreter, "spec/helpers/run_exported.lua", path, locale },
      { LD_PRELOAD = "", LOCPATH = os.getenv "ACCEL_TEST_LOCALES" }
    )
    assert.equal(0, result.status, result.err)
    return assert(load(result.out))()
  end
end

local function text_of(model)
  local folder <close> = process.folder()
  accel.export_lua(folder.path .. "/model.lua", model)
  return process.read(folder.path .. "/model.lua")
end

local function exported(model) return assert(load(text_of(model)))() end

-- CI must have them all.
local function each_lua(title, check, interpreters)
  local locales = os.getenv "ACCEL_TEST_LOCALES"
  local comma = locales and machine.exists(locales .. "/de_DE.UTF-8/LC_NUMERIC") and "de_DE.UTF-8"
  for _, interpreter in ipairs(interpreters or { "lua5.1", "lua5.2", "lua5.3", "lua5.4", "luajit" }) do
    local is_there = os.getenv "CI" or os.execute(("command -v %s >/dev/null"):format(interpreter))
    local test = is_there and it or pending
    test(("%s, on %s"):format(title, interpreter), function() check(interpreter, comma or nil) end)
  end
end

local AWKWARD = {
  '"',
  "'",
  "a\nb",
  "\r",
  "]]",
  "]=]",
  "--",
  "\0001",
  "\255\254",
  "\\",
  "é",
  '"..os.exit(3).."',
  "%s",
}

-- Its transform gives back the scales, so they make the trip through the file and nothing else.
local function holding(numbers)
  local ones = accel.ones { 1, #numbers }
  local model = learn.MinMaxScaler():fit(ones)
  model.scale_:assign(numbers)
  model.min_:assign(-0.0)
  return { model = model, rows = ones:totable() }
end

local function edge_numbers()
  local numbers = { 0.0, -0.0, 0.1, 1 / 3, 3.0, -1e22, 2.0 ^ 63, 5e-324, 2.2250738585072014e-308 }
  table.move({ 1.7976931348623157e308, math.huge, -math.huge }, 1, 3, #numbers + 1, numbers)
  for _, bits in ipairs(accel.random.new(5):integers(500, { high = 0x7ff0000000000000 }):totable()) do
    table.insert(numbers, (("d"):unpack(("i8"):pack(bits))))
  end
  return numbers
end

describe("an exported model", function()
  local folders = {}
  local function export_all(cases)
    table.insert(folders, process.folder())
    return exporter(folders[#folders], cases)
  end
  teardown(function()
    for _, folder in ipairs(folders) do
      local _ <close> = folder
    end
  end)

  local run_cases, expected = export_all(row_cases), {}
  for i, case in ipairs(row_cases) do
    expected[i] = row_cases.expected(case)
  end
  each_lua("gives the batch answers under a decimal comma, and uses no globals", function(...)
    for i, found in ipairs(run_cases(...)) do
      local case, model = row_cases[i], row_cases[i].model
      for _, name in ipairs { "predict", "predict_proba", "decision_function", "transform" } do
        assert.close(expected[i][name], found[name], case.tolerance, case.name .. " " .. name)
      end
      for _, name in ipairs { "predict", "predict_proba" } do
        local first = (expected[i][name] or {})[1]
        assert.close(first, found[name .. "_one"], case.tolerance, case.name .. " " .. name)
      end
      for _, name in ipairs { "classes_", "feature_names_in_", "n_features_in_" } do
        assert.close(model[name], found[name], 0, case.name .. " " .. name)
      end
    end
  end)

  local numbers = edge_numbers()
  local run_numbers = export_all { holding(numbers) }
  each_lua("holds every bit of its numbers", function(...)
    local found = run_numbers(...)[1].transform[1]
    for i, number in ipairs(numbers) do
      assert.equal(("%a"):format(number), ("%a"):format(found[i]))
    end
  end)

  local columns, records = {}, {}
  for j, name in ipairs(AWKWARD) do
    columns[name], records[j] = accel.eye(#AWKWARD)[j]:totable(), {}
    for i, other in ipairs(AWKWARD) do
      records[j][other] = i == j and 1 or 0
    end
  end
  local by_text =
    learn.ColumnTransformer { { "]]\nos.exit(3)--", learn.OneHotEncoder(), { "\n" } } }
  local run_text = export_all {
    { model = learn.RidgeClassifier():fit(columns, AWKWARD), rows = records },
    {
      model = learn
        .Pipeline { by_text, learn.RidgeClassifier() }
        :fit({ ["\n"] = AWKWARD }, AWKWARD),
      rows = { { ["\n"] = AWKWARD[8] }, { ["\n"] = AWKWARD[9] } },
    },
  }
  each_lua("keeps any label, name or category as data", function(...)
    local found = run_text(...)
    assert.same(AWKWARD, found[1].predict)
    assert.same({ AWKWARD[8], AWKWARD[9] }, found[2].predict)
  end)

  -- One has more numbers than Lua 5.1 allows a function, and the other more lists than LuaJIT does.
  describe("#slow", function()
    local run_large, large
    local function case_of(model, width)
      model:fit(accel.random.new(3):normal { 3, width }, { { 1, 5 }, { 2, 0 }, { 7, 3 } })
      return { model = model, rows = accel.ones({ 1, width }):totable() }
    end
    lazy_setup(function()
      local products =
        learn.Pipeline { learn.PolynomialFeatures(), learn.KMeans { n_clusters = 1 } }
      large = { case_of(learn.Ridge(), 135000), case_of(products, 370) }
      run_large = export_all(large)
    end)
    each_lua("may be large", function(interpreter)
      for i, found in ipairs(run_large(interpreter)) do
        local model, name = large[i].model, found.transform and "transform" or "predict"
        assert.close(model[name](model, large[i].rows), found[name], 1e-11)
      end
    end, { "lua5.1", "luajit" })
  end)

  it("keeps integer labels and clusters integers, at any size", function()
    local labels = { math.mininteger, 0, math.maxinteger }
    local found =
      exported(learn.RidgeClassifier():fit(accel.eye(3), labels)).predict(accel.eye(3):totable())
    assert.same(labels, found)
    found[4] = exported(learn.KMeans { n_clusters = 1 }:fit { { 1 } }).predict_one { 2 }
    for _, label in ipairs(found) do
      assert.equal("integer", math.type(label))
    end
  end)

  it("holds only the code that it needs, and each number once", function()
    local model = learn.LogisticRegression():fit(X, row_cases.four)
    local text, kinds = text_of(model), {}
    for kind in text:gmatch "function apply%.([%w_]+)" do
      table.insert(kinds, kind)
    end
    assert.same({ "read", "check", "project", "add", "argmax", "label", "softmax" }, kinds)
    assert.not_matches("joined", text)
    assert.equal(1, select(2, text:gsub('kind = "project"', "")))
    assert.equal(text, text_of(accel.loads(accel.dumps(model))))
  end)

  it("leaves its rows as they were", function()
    local rows = { { 1, true } }
    exported(learn.StandardScaler():fit { { 1, 2 }, { 5, 9 } }).transform(rows)
    assert.same({ { 1, true } }, rows)
  end)

  for _, device in ipairs(machine.others) do
    it("may have been fitted on " .. device, function()
      local model = learn.Pipeline { learn.PCA(), learn.Ridge() }:fit(X:astype("f32"):to(device), y)
      assert.close(model:predict(row_cases.Q), exported(model).predict(row_cases.Q), 1e-4)
    end)
  end
end)

describe("an exported model refuses", function()
  local plain = exported(learn.Ridge():fit({ { 1, 2 }, { 3, 5 } }, { 1, 2 }))
  local pipeline = learn.Pipeline { row_cases.by_column(), learn.Ridge() }
  local named = exported(pipeline:fit(row_cases.people, y))

  it("bad rows, by number and column", function()
    for message, row in pairs {
      ["its length is 3, but the model was fitted on 2 columns"] = { 1, 2, 3 },
      ["its length is 0, but"] = {},
      ['column 2 must be a number, got "2"'] = { 1, "2" },
      ["column 1 must be a number, got a table"] = { {}, 2 },
      ["column 2 is NaN"] = { 1, 0 / 0 },
      ["column 1 is infinite"] = { -math.huge, 1 },
      ["column 1 is too large"] = { 1e200, 1 },
      ["the model was not fitted on named columns"] = { a = 1, b = 2 },
      ["expected a list or a record, got 7"] = 7,
    } do
      assert.fails("predict: row 2: " .. message, plain.predict, { { 1, 2 }, row })
      assert.fails("predict_one: row: " .. message, plain.predict_one, row)
    end
    for message, row in pairs {
      ['column "age" must be a number, got nil'] = { city = "Lima", income = 1 },
      ['column "city" must be text, got 3'] = { age = 1, city = 3, income = 1 },
      ['column "city" has "Rome", which the fit did not see'] = {
        age = 1,
        city = "Rome",
        income = 1,
      },
    } do
      assert.fails("predict: row 1: " .. message, named.predict, { row })
    end
    local scaled = exported(
      learn.Pipeline { learn.StandardScaler(), learn.Ridge() }:fit({ { 1 }, { 2 } }, { 1, 2 })
    )
    assert.fails("column 1 of what reaches Ridge is NaN", scaled.predict, { { 0 / 0 } })
  end)

  it("what is not a list of rows, and a colon, at the caller's line", function()
    assert.same({}, plain.predict {})
    assert.fails("rows must be a list of rows", plain.predict)
    assert.fails("rows must be a list of rows", named.predict, row_cases.visitors[1])
    assert.fails("predict: call it with a dot", plain.predict, plain, { { 1, 2 } })
    assert.fails("predict_one: call it with a dot", plain.predict_one, plain, { 1, 2 })
    local function call() plain.predict { 1, 2 } end
    assert.fails(("_spec.lua:%d: predict: row 1"):format(debug.getinfo(call).linedefined), call)
  end)
end)

describe("accel.export_lua", function()
  local function refuses(message, model)
    local folder <close> = process.folder()
    local path = folder:write("model.lua", "before")
    assert.fails("accel.export_lua: " .. message, accel.export_lua, path, model)
    assert.equal("before", process.read(path))
    for name in lfs.dir(folder.path) do
      assert.is_true(name == "model.lua" or name == "." or name == "..", name)
    end
  end

  it("refuses what it cannot write, and leaves the old file", function()
    refuses("the Ridge is not fitted; call fit first", learn.Ridge())
    refuses("the Pipeline is not fitted", learn.Pipeline { learn.Ridge() })
    refuses("NearestNeighbors has no form in plain Lua; expected ", learn.NearestNeighbors():fit(X))
    refuses("model must be one of accel's estimators, got nil", nil)
    refuses("model must be one of accel's estimators, got an array", X)
    local own =
      { fit = function(self) return self end, transform = function(_, data) return data end }
    refuses(
      'step "own": model must be one of accel\'s estimators',
      learn.Pipeline { { "own", own }, learn.Ridge() }:fit(X, y)
    )
    local search =
      { estimator = learn.Ridge(), param_grid = { alpha = { 1 } }, cv = 2, refit = false }
    refuses("refit was false", learn.GridSearchCV(search):fit(X, y))
  end)

  it("refuses a model whose parts no longer go together", function()
    local model = learn.RidgeClassifier():fit(X, row_cases.four)
    model.classes_ = { "a", "b" }
    refuses("classes_ must hold 4 labels", model)
    model.classes_ = { { ["os.exit(3), x"] = 1 }, {}, {}, {} }
    refuses("classes_ must be a vector of numbers, or a list of strings or booleans", model)
    model = learn.Pipeline { learn.PCA(), learn.Ridge() }:fit(X, y)
    model.named_steps.pca:set_params({ n_components = 2 }):fit(X)
    refuses('step "ridge": it is given 2 columns, but was fitted on 11', model)
  end)

  it("names a path that it cannot write", function()
    local model = learn.Ridge():fit(X, y)
    assert.fails("path must be the name of a file, got a Ridge", accel.export_lua, model, "a.lua")
    assert.fails("/no/such/folder/a.lua", accel.export_lua, "/no/such/folder/a.lua", model)
  end)

  local locales = os.getenv "ACCEL_TEST_LOCALES"
  local with_comma = locales and machine.exists(locales .. "/de_DE.UTF-8/LC_NUMERIC") and it
    or pending
  with_comma("writes the same file under a decimal comma", function()
    local code =
      [[accel.export_lua("/dev/stdout", accel.learn.MaxAbsScaler():fit { { 0.1, 1.5e-7, 1 / 3 } })]]
    local usual = process.succeed(code).out
    assert.matches("{ 0.1, 1.5e-07, 0.3333333333333333 }", usual, 1, true)
    assert.equal(
      usual,
      process.succeed('assert(os.setlocale "de_DE.UTF-8");' .. code, { LOCPATH = locales }).out
    )
  end)
end)
