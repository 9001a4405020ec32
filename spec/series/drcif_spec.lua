local accel = require "accel"
local collection = require "accel.series.collection"
local grid = require "accel.series.intervals.grid"
local machine = require "spec.helpers.machine"
local representations = require "accel.series.intervals.representations"
local sampling = require "accel.series.intervals.sampling"
local workspace = require "accel.learn.workspace"

local DrCIF = accel.series.DrCIFClassifier

-- The second class has a louder stretch in its last channel, from time 21 to 32.
local function bursts(cases, channels, seed)
  local X, y = accel.random.new(seed):normal { cases, channels, 48 }, {}
  for case = 1, cases do
    y[case] = case % 2 == 0 and "burst" or "calm"
    local stretch = X:slice(case, channels, { 21, 32 })
    if y[case] == "burst" then stretch:assign(stretch * 8) end
  end
  return X, y
end

local function plan_of(parameters, channels, length)
  return sampling.plan(DrCIF(parameters):get_params(), channels, length)
end

local function of_forms(plan, field)
  return { plan.forms[1][field], plan.forms[2][field], plan.forms[3][field] }
end

describe("DrCIF's representations", function()
  for _, device in ipairs(machine.devices) do
    it("are the series, its differences and aeon's periodogram on " .. device, function()
      local peers = accel.read_npz "spec/fixtures/catch22.npz"
      local X = peers["13 X"]:astype "f64"
      local found = representations.of(collection.read(X, "X"):ready("X", "f64", device)):to "cpu"
      assert.close(X, found:slice({}, 1, { 1, 13 }))
      assert.close(X:slice({}, { 2 }) - X:slice({}, { 1, -2 }), found:slice({}, 1, { 14, 25 }))
      assert.close(peers["13 periodogram"], found:slice({}, {}, { 26 }), 1e-12)
    end)
  end
end)

describe("DrCIF's intervals", function()
  it("are as many and as long as its parameters say", function()
    local plan = plan_of({}, 1, 150)
    assert.same({ 150, 149, 128 }, of_forms(plan, "length"))
    assert.same({ 8, 8, 7 }, of_forms(plan, "intervals"))
    assert.same({ 75, 74, 64 }, of_forms(plan, "longest"))
    plan = plan_of({
      n_intervals = { { 1, "sqrt" }, 0, "sqrt-div" },
      min_interval_length = { 1, 0.25, 500 },
      max_interval_length = { math.huge, 1, 1.0 },
      att_subsample_size = { 1, 0.5, accel.none },
    }, 4, 64)
    assert.same({ 17, 1, 3 }, of_forms(plan, "intervals"))
    assert.same({ 3, 15, 32 }, of_forms(plan, "shortest"))
    assert.same({ 64, 15, 32 }, of_forms(plan, "longest"))
    assert.same({ 1, 14, 29 }, of_forms(plan, "features"))
  end)

  it("reach every point, channel, length and feature, and nothing else", function()
    local plan, rng, spans, chosen = plan_of({ n_intervals = 2 }, 2, 16), accel.random.new(0), {}, {}
    for _ = 1, 300 do
      sampling.draw_tree(plan, rng, spans, chosen)
    end
    local seen = { channels = {}, points = {}, lengths = {}, features = {} }
    for i = 0, #spans // 3 - 1 do
      local channel, start, length = table.unpack(spans, 3 * i + 1, 3 * i + 3)
      local form = plan.forms[i // 2 % 3 + 1]
      assert(start > form.offset and start + length - 1 <= form.offset + form.length)
      seen.channels[channel], seen.lengths[length] = true, true
      seen.points[start], seen.points[start + length - 1] = true, true
      for j = 10 * i + 1, 10 * i + 10 do
        assert(j % 10 == 1 or chosen[j] > chosen[j - 1])
        seen.features[chosen[j]] = true
      end
    end
    local ranges = { channels = { 1, 2 }, points = { 1, 39 }, lengths = { 3, 7 }, features = { 1, 29 } }
    for part, range in pairs(ranges) do
      local expected = {}
      for value = range[1], range[2] do
        expected[value] = true
      end
      assert.same(expected, seen[part], part)
    end
  end)
end)

describe("DrCIF's thresholds", function()
  it("are evenly spaced over each feature, and a value on one is below it", function()
    local on <close> = workspace.new("cpu", "f32")
    local vast = { -3e38, 3e38, -1.5e38, -1e37, -2.5e38 }
    local features = on:ready { { 1, 1.5, 2, 2.1, 4 }, { 0, 1e-8, 0, 0, 0 }, vast }
    local lines = grid.over(on, features, 4, 1e-7)
    assert.is_true(lines:isfinite():all())
    grid.snap(on, features, lines)
    assert.close({ { 0, 1, 1, 2, 3 }, { 0, 0, 0, 0, 0 } }, features:slice { 1, 2 })
    assert.close({ 2, 3, 1 }, features:slice(3, { 3, 5 }))
  end)

  it("are all tried without a number of them", function()
    local X, y = accel.array { { 0 }, { 1 }, { 2 }, { 3 }, { 100 } } * accel.ones(8), { 1, 1, 2, 2, 2 }
    local function share_of_first(thresholds)
      local model = DrCIF { n_estimators = 1, att_subsample_size = 29, random_state = 0 }
      return model:set_params({ thresholds = thresholds }):fit(X, y):predict_proba(X):slice({}, 1)
    end
    assert.close({ 1, 1, 0, 0, 0 }, share_of_first(accel.none))
    local coarse = share_of_first(2) -- which can part only the extremes from the rest
    assert.same({ 1, coarse[2], coarse[2] }, { coarse[1], coarse[3], coarse[4] })
  end)
end)

describe("DrCIFClassifier", function()
  local X, y = bursts(30, 2, 1)
  local queries, truth = bursts(40, 2, 2)

  it("finds the channel and the stretch that tell the classes apart", function()
    local model = DrCIF({ n_estimators = 30, random_state = 0 }):fit(X, y)
    assert.equal(1, model:score(X, y))
    assert.is_true(model:score(queries, truth) >= 0.95)
    local of_series, telling = 0, 0
    for _, read in ipairs(model.intervals_) do
      if read.representation == "series" then
        of_series = of_series + 1
        telling = telling + (read.channel == 2 and read.first <= 32 and read.last >= 21 and 1 or 0)
      end
    end
    assert.is_true(of_series > 0 and telling >= 0.8 * of_series)
  end)

  it("estimates from trees that did not see a case, and keeps the same model", function()
    local noise = accel.random.new(3):normal { 30, 48 }
    local function share_right(data)
      local model, right = DrCIF { n_estimators = 30, random_state = 0 }, 0
      for case, label in ipairs(model:fit_predict(data, y)) do
        right = right + (label == y[case] and 1 or 0)
      end
      local plain = DrCIF({ n_estimators = 30, random_state = 0 }):fit(data, y)
      assert.equal(accel.dumps(plain), accel.dumps(model))
      return right / #y
    end
    assert.is_true(share_right(X) >= 0.9)
    assert.is_true(share_right(noise) <= 0.8)
  end)

  it("stops at its time limit, or at the most trees, which are the same trees", function()
    local function fit(parameters)
      parameters.random_state = 4
      return DrCIF(parameters):fit(X, y)
    end
    assert.equal(1, fit({ time_limit_in_minutes = 1e-12 }).n_estimators_)
    local contracted = fit { time_limit_in_minutes = 1e6, contract_max_n_estimators = 7 }
    assert.equal(7, contracted.n_estimators_)
    assert.close(fit({ n_estimators = 7 }):predict_proba(queries), contracted:predict_proba(queries))
  end)

  it("reports its progress", function()
    local heard = {}
    accel.set_progress(function(name, fraction) heard[name] = fraction end)
    finally(function() accel.set_progress(true) end)
    DrCIF({ n_estimators = 2 }):fit(X, y):predict(X)
    assert.same({ ["DrCIFClassifier:fit"] = 1, ["DrCIFClassifier:predict"] = 1 }, heard)
  end)

  it("takes the shortest series, and constant ones", function()
    local short = { { 1, 2, 3 }, { 3, 2, 1 }, { 1, 2, 4 }, { 4, 2, 1 } }
    local model = DrCIF { n_estimators = 5, random_state = 0 }
    assert.close({ 1, 2, 1, 2 }, model:fit(short, { 1, 2, 1, 2 }):predict(short))
    local flat = accel.ones { 4, 9 }
    assert.close({ 0.75, 0.25 }, model:fit(flat, { 1, 1, 1, 2 }):predict_proba(flat)[1], 1e-6)
    assert.error_matches(
      function() model:fit({ { 1, 2 }, { 2, 1 } }, { 1, 2 }) end,
      "X has a series of length 2, but DrCIFClassifier needs at least 3"
    )
  end)

  it("does not advise f64 for values that are too large, since it always works in f32", function()
    local model = DrCIF { n_estimators = 1 }
    local _, problem = pcall(model.fit, model, { { 1e20, 2, 3 }, { 3, 2, 1 } }, { 1, 2 })
    assert.matches("too large to square in f32; rescale it$", problem)
  end)

  it("refuses to save an interval that leaves its representation", function()
    local model = DrCIF({ n_estimators = 1, random_state = 0 }):fit(X, y)
    model._spans[1]:assign { 1, 47, 3 }
    assert.error_matches(function() accel.dumps(model) end, "interval outside the series, at row 1")
  end)

  it("is near the published accuracy on GunPoint #slow", function()
    local train = machine.data "ucr/GunPoint_TRAIN.ts"
    if not train then return pending "needs ACCEL_TEST_DATA" end
    local model = DrCIF({ random_state = 0 }):fit(accel.series.read_ts(train))
    assert.is_true(model:score(accel.series.read_ts(machine.data "ucr/GunPoint_TEST.ts")) >= 0.97)
  end)
end)
