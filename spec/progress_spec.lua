local accel = require "accel"
local machine = require "spec.helpers.machine"
local native = require "accel.native"
local process = require "spec.helpers.process"
local progress = require "accel.progress"

local X = accel.random.new(3):normal { 400, 2 }

local function kmeans() return accel.learn.KMeans { n_clusters = 9, random_state = 0, tol = 0 } end

describe("a progress function", function()
  local real_now, clock, pace, heard = native.now, 0, 0, {}
  local function record(...) table.insert(heard, { ... }) end
  local function fractions()
    local list = {}
    for i, call in ipairs(heard) do
      list[i] = call[2]
    end
    return list
  end
  local function report_later(fraction)
    clock = clock + 1
    progress.report(fraction)
  end

  before_each(function()
    clock, pace, heard = 100, 0, {}
    native.now = function()
      clock = clock + pace
      return clock
    end
    accel.set_progress(record)
  end)

  after_each(function()
    native.now = real_now
    accel.set_progress(true)
  end)

  it("hears of each round of a slow fit, and then of its end", function()
    pace = 1
    local model = kmeans():fit(X)
    assert.is_true(model.n_iter_ > 5)
    assert.equal(model.n_iter_ + 1, #heard)
    for i = 2, #heard do
      assert.equal("KMeans:fit", heard[i][1])
      assert.is_true(heard[i][2] >= heard[i - 1][2] and heard[i][3] > heard[i - 1][3])
      assert.equal(i == #heard, heard[i][2] == 1)
    end
  end)

  it("is called at most ten times a second, not counting its own time", function()
    accel.set_progress(function(...)
      record(...)
      clock = clock + 5
    end)
    local _ <close> = progress.begin "work"
    for step = 1, 6 do
      progress.report(step / 8)
      clock = clock + 0.0625
    end
    assert.same({ 1 / 8, 3 / 8, 5 / 8 }, fractions())
  end)

  it("gets a fraction that never falls, and is 1 only at the end", function()
    do
      local _ <close> = progress.begin "work"
      for _, fraction in ipairs { -1, 0.5, 0.25, 0 / 0, 7, math.huge } do
        report_later(fraction)
      end
    end
    assert.same({ 0, 0.5, 0.5, 0.5, 0.99, 0.99, 1 }, fractions())
    assert.same({ "work", 1, 6 }, heard[7])
  end)

  it("follows a gap by its logarithm, or the rounds if they are further on", function()
    local _ <close> = progress.begin "work"
    for _, state in ipairs {
      { math.huge, 0 },
      { 0 / 0, 0 },
      { 1, 0.1 },
      { 1e-2, 0.2 },
      { 1e-2, 0.75 },
    } do
      clock = clock + 1
      progress.converging(state[1], 1e-4, state[2])
    end
    assert.close({ 0, 0, 0.1, 0.5, 0.75 }, fractions(), 1e-12)
  end)

  it("gives each stage its share", function()
    local _ <close> = progress.begin "work"
    for stage, first in ipairs { 1, 1e4 } do
      progress.stage(stage, 2)
      for _, gap in ipairs { first, math.sqrt(first * 1e-4), 0 } do
        clock = clock + 1
        progress.converging(gap, 1e-4, 0)
      end
    end
    assert.close({ 0, 0.25, 0.5, 0.5, 0.75, 0.99 }, fractions(), 1e-12)
  end)

  for _, device in ipairs(machine.devices) do
    it("cancels a fit by raising, with no fallback and no leak, on " .. device, function()
      local lines <close> = machine.logged { device = device, log_level = "warn" }
      local model, reason = kmeans():fit(X:slice { 1, 20 }), {}
      local centers, buffers = model.cluster_centers_, machine.live_buffers(device)
      pace, heard = 1, {}
      accel.set_progress(function(...)
        record(...)
        if #heard == 3 then error(reason) end
      end)
      assert.equal(reason, select(2, pcall(model.fit, model, X)))
      assert.equal(centers, model.cluster_centers_)
      assert.equal(buffers, machine.live_buffers(device))
      report_later(0.5)
      assert.equal(3, #heard)
      assert.not_matches("fell back", table.concat(lines))
      model:fit(X)
      assert.equal(1, heard[#heard][2])
    end)
  end

  it("cannot undo a fit that has ended, and the log says so", function()
    local lines <close> = machine.logged { log_level = "warn" }
    accel.set_progress(function(_, fraction) assert(fraction < 1, "too late") end)
    assert.equal(400, #kmeans():fit(X).labels_)
    assert.matches(
      "^KMeans:fit had ended when the progress function raised: .*too late",
      lines[#lines]
    )
  end)

  it("hears only of the outermost work", function()
    do
      local _ <close> = progress.begin "search"
      report_later(0.25)
      do
        local _ <close> = progress.begin "fit"
        report_later(0.9)
      end
      report_later(0.5)
    end
    assert.same(
      { { "search", 0.25, 1 }, { "search", 0.25, 2 }, { "search", 0.5, 3 }, { "search", 1, 3 } },
      heard
    )
  end)

  it("hears of a search as one task, and cancels it rather than one of its fits", function()
    pace = 1
    local search = accel.learn.GridSearchCV {
      estimator = accel.learn.Pipeline { accel.learn.StandardScaler(), kmeans() },
      param_grid = { kmeans__n_clusters = { 2, 3 } },
      cv = 2,
    }
    accel.set_progress(function(name, fraction)
      record(name)
      if fraction > 0.3 then error("enough", 0) end
    end)
    assert.same({ false, "enough" }, { pcall(search.fit, search, X) })
    assert.is_nil(search.cv_results_)
    assert.is_true(#heard > 3)
    for _, call in ipairs(heard) do
      assert.equal("GridSearchCV:fit", call[1])
    end
  end)

  it("does not hear of fits that it runs itself", function()
    pace = 1
    accel.set_progress(function(...)
      record(...)
      kmeans():fit(X:slice { 1, 20 })
      coroutine.wrap(function() kmeans():fit(X:slice { 1, 20 }) end)()
    end)
    assert.equal(kmeans():fit(X).n_iter_ + 1, #heard)
  end)

  it("may yield, so that fits in coroutines take turns", function()
    local expected = kmeans():fit(X)
    pace = 1
    accel.set_progress(coroutine.yield)
    local function fit() return kmeans():fit(X) end
    local first, second = coroutine.wrap(fit), coroutine.wrap(fit)
    for round = 1, expected.n_iter_ + 1 do
      local one, other = { first() }, { second() }
      assert.same({ "KMeans:fit", one[2] }, { other[1], other[2] })
      assert.equal(round > expected.n_iter_, one[2] == 1)
    end
    assert.close(expected.cluster_centers_, first().cluster_centers_)
    assert.close(expected.cluster_centers_, second().cluster_centers_)
  end)

  it("hears of no end when the coroutine is closed", function()
    pace = 1
    accel.set_progress(function(...)
      record(...)
      if #heard == 2 then coroutine.yield() end
    end)
    local model = kmeans()
    local thread = coroutine.create(model.fit)
    assert(coroutine.resume(thread, model, X))
    assert(coroutine.close(thread))
    assert.equal(2, #heard)
    assert.is_nil(model.labels_)
  end)

  it("is turned off by false, and must be a function or a boolean", function()
    accel.set_progress(false)
    kmeans():fit(X)
    assert.same({}, heard)
    local message = "accel.set_progress: the argument must be a function, or true or false"
    assert.fails(message, accel.set_progress, "on")
    assert.fails(message, accel.set_progress)
  end)
end)

describe("the bar", function()
  local PRELUDE = [[
    local accel, native = require "accel", require "accel.native"
    local log, progress = require "accel.install.log", require "accel.progress"
    local clock = 0
    native.now = function() return clock end
    local function report_at(seconds, fraction) clock = seconds; progress.report(fraction) end
    local function slow_fit()
      native.now = function() clock = clock + 1; return clock end
      accel.learn.KMeans { random_state = 0 }:fit(accel.random.new(3):normal { 400, 2 })
    end
  ]]

  -- All that a real pseudo-terminal is sent.
  local function on_terminal(code, kind)
    local folder <close> = process.folder()
    local command = 'LD_PRELOAD=$SANITIZER lua5.4 "$PROGRAM"'
    local result = process.run({ "script", "-qec", command, "/dev/null" }, {
      PROGRAM = folder:write("program.lua", PRELUDE .. code),
      TERM = kind or "xterm",
      SHELL = "/bin/sh",
      SANITIZER = os.getenv "LD_PRELOAD" or "",
      LD_PRELOAD = "",
    })
    assert.equal(0, result.status, result.out)
    return result.out
  end

  -- The lines that those bytes leave on the screen.
  local function screen(bytes)
    local lines, cursor = { "" }, 0
    for character in bytes:gsub("\27%[%?7[hl]", ""):gsub("\27%[K", "\v"):gmatch "." do
      local line = lines[#lines]
      if character == "\n" then
        table.insert(lines, "")
      elseif character == "\r" then
        cursor = 0
      elseif character == "\v" then
        lines[#lines] = line:sub(1, cursor)
      else
        lines[#lines], cursor = line:sub(1, cursor) .. character .. line:sub(cursor + 2), cursor + 1
      end
    end
    return lines
  end

  it("appears after two seconds, on one line", function()
    local start = 'progress.begin "work"; report_at(1.9, 0.1);'
    assert.equal("", on_terminal(start))
    assert.same(
      { "work [###############...............] 50% 12 s" },
      screen(on_terminal(start .. "report_at(2.5, 0.2); report_at(12.5, 0.5)"))
    )
  end)

  it("is gone when a fit ends", function()
    local sent = on_terminal 'slow_fit(); print "done"'
    assert.matches("KMeans:fit %[#+%.+%] %d+%% %d+ s", sent)
    assert.same({ "done", "" }, screen(sent))
  end)

  it("is gone when the work fails", function()
    local sent = on_terminal [[
      print(pcall(function()
        local _ <close> = progress.begin "work"; report_at(3, 0.5); error("no", 0)
      end))]]
    assert.matches("50%% 3 s", sent)
    assert.same({ "false\tno", "" }, screen(sent))
  end)

  it("makes way for the log, and for a host's own, and comes back", function()
    local sent = on_terminal [[
      progress.begin "work"; report_at(3, 0.5); log.warn "first"; report_at(4, 0.5)
      log.configure("warn", function(_, message) print(message) end)
      log.warn "second"; log.info "unseen"; report_at(5, 0.9)]]
    assert.same(
      { "[accel] first", "second", "work [###########################...] 90% 5 s" },
      screen(sent)
    )
  end)

  it("can be turned off and on, and gives way to a function", function()
    assert.equal("", on_terminal "accel.set_progress(false); slow_fit()")
    assert.equal("", on_terminal "accel.set_progress(function() end); slow_fit()")
    assert.matches(
      "KMeans:fit",
      on_terminal "accel.set_progress(false); accel.set_progress(true); slow_fit()"
    )
  end)

  it("is not drawn off a terminal, or on one that cannot erase", function()
    local result = process.lua { "-e", PRELUDE .. "slow_fit()" }
    assert.same({ status = 0, out = "", err = "" }, result)
    assert.equal("", on_terminal("slow_fit()", "dumb"))
  end)
end)
