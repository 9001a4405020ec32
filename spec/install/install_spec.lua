local accel = require "accel"
local machine = require "spec.helpers.machine"
local native = require "accel.native"
local process = require "spec.helpers.process"

local X = accel.array({ { 0, 0 }, { 0, 1 }, { 9, 9 } }, { dtype = "f32" })

local function fit(data, options)
  return accel.learn.KMeans({ n_clusters = 2, random_state = 0 }):fit(data or X, nil, options)
end

describe("install", function()
  it("returns accel, and is undone by uninstall", function()
    local _ <close> = machine.settings()
    local searchers = { table.unpack(package.searchers) }
    assert.equal(accel, accel.install().install())
    assert.is_true(accel.enabled())
    accel.uninstall()
    assert.is_false(accel.enabled())
    assert.same(searchers, package.searchers)
  end)

  it("logs one line for each public call", function()
    local log <close> = machine.logged()
    fit():predict(X)
    assert.equal(2, #log)
    assert.matches("^KMeans:fit ran on cpu %(3x2 f32, [%d.]+ ms%)$", log[1])
    assert.matches("^KMeans:predict ran on cpu %(3x2 f32, [%d.]+ ms%)$", log[2])
  end)

  it("changes only the options that a second call names", function()
    local log <close> = machine.logged { device = "test" }
    accel.install { strict = true }
    fit()
    accel.install { device = accel.none }
    fit()
    accel.install { log_level = "warn" }
    fit()
    assert.same({ "test:0", "cpu" }, { log[1]:match "on (%S+)", log[2]:match "on (%S+)", log[3] })
  end)

  it("places a call by its option, then its input, then the preferred device", function()
    local log <close> = machine.logged { device = "cpu" }
    fit(X:to "test", { device = "cpu" })
    fit(X:to "test")
    assert.same({ "cpu", "test:0" }, { log[1]:match "on (%S+)", (log[2]:match "on (%S+)") })
  end)

  it("falls back when the preferred device is not there, unless strict", function()
    local log <close> = machine.logged { device = "cuda:99" }
    assert.equal(0.5, fit().inertia_)
    assert.matches("^KMeans:fit fell back to cpu: .*cuda", log[1])
    accel.install { strict = true }
    assert.fails("cuda", fit)
  end)

  it("falls back for input on a failing device, and returns the result there", function()
    local log <close> = machine.logged()
    native.set_fault("test", "launch", 1, math.maxinteger)
    assert.equal("test:0", fit(X:to "test").labels_.device)
    assert.close({ "KMeans:fit fell back to cpu: a launch failed on test:0" }, log)
    accel.uninstall()
    assert.fails("KMeans:fit: a launch failed on test:0", fit, X:to "test")
  end)

  it(
    "rescues views and frames from a failing device, and keeps a result it cannot return",
    function()
      local wide = accel.array({ { 0, 5, 0 }, { 0, 5, 1 }, { 9, 5, 9 } }, { device = "test" })
      for _, kind in ipairs { "launch", "allocation" } do
        for _, data in ipairs {
          wide:slice({}, { 3, 1, -2 }),
          { a = wide:slice({}, 1), b = wide:slice({}, 3) },
        } do
          local log <close> = machine.logged { log_level = "warn" }
          native.set_fault("test", kind, 1, math.maxinteger)
          assert.equal(0.5, fit(data).inertia_)
          assert.matches("^KMeans:fit fell back to cpu", log[1])
          local stranded = kind == "allocation" and accel.is_array(data)
          assert.equal(
            stranded and "KMeans:fit leaves its result on cpu: out of device memory" or nil,
            log[2]
          )
        end
      end
    end
  )

  it("never takes the user's mistake for a device's", function()
    local log <close> = machine.logged { device = "test" }
    assert.fails("X has NaN", fit, { { 0 / 0 }, { 1 } })
    assert.equal(0, #log)
  end)

  it("refuses bad options, and stays off", function()
    assert.fails(
      'accel.install: unknown option "loglevel"; did you mean "log_level"?',
      accel.install,
      { loglevel = "info" }
    )
    assert.fails(
      'log_level must be "error", "warn", "info" or "debug", got "loud"',
      accel.install,
      { log_level = "loud" }
    )
    assert.fails(
      "accel.set_threads: the thread count must be an integer from 1 to 1024, got 0",
      accel.set_threads,
      0
    )
    assert.is_false(accel.enabled())
  end)
end)

describe("a fresh process", function()
  local FIT = "accel.learn.KMeans({ n_clusters = 1 }):fit { { 1 } }"

  it("gets no global, and loads no GPU plug-in for small work", function()
    local result = process.lua {
      "-e",
      [[
      setmetatable(_G, { __newindex = function(_, name) error(name) end })
      local accel = require("accel").install();]] .. FIT .. [[
      assert(not io.open("/proc/self/maps"):read("a"):find "plugin_")]],
    }
    assert.same({ 0, "" }, { result.status, result.err })
  end)

  it("finds its own modules after the script has changed the path and taken `next`", function()
    local result = process.succeed [[
      accel.install()
      package.path, next = "", 1
      local list = accel.arange(500, 0, -1):totable()
      table.sort(list)
      local picky = setmetatable({ 1 }, { __eq = error })
      local listed = false
      for name in pairs(accel) do listed = listed or name == "zeros" end
      print(list[1], accel.array(picky)[1], listed)]]
    assert.equal("1\t1.0\ttrue\n", result.out)
  end)

  it("takes its defaults from the environment", function()
    local variables =
      { ACCEL_LOG_LEVEL = "info", ACCEL_DEVICE = "test", ACCEL_THREADS = 3, ACCEL_ISA = "baseline" }
    local result = process.succeed(
      "accel.install();"
        .. FIT
        .. ";print(accel.get_threads(), require('accel.native').cpu_settings().isa)",
      variables
    )
    assert.equal("3\tbaseline\n", result.out)
    assert.matches("^%[accel%] KMeans:fit ran on test:0", result.err)
  end)

  it("warns of a bad variable and goes on", function()
    local result = process.succeed(FIT, { ACCEL_THREADS = "many" })
    assert.equal(
      '[accel] ignoring ACCEL_THREADS: it must be an integer from 1 to 1024, got "many"\n',
      result.err
    )
  end)

  it(
    "is installed by -l accel.auto",
    function()
      assert.equal(
        "true\n",
        process.lua({ "-l", "accel.auto", "-e", "print(require('accel').enabled())" }).out
      )
    end
  )

  for name, call in pairs {
    search = "accel.learn.NearestNeighbors():fit(X):kneighbors(X)",
    fit = "accel.learn.KMeans({ n_clusters = 4000, init = X:slice { 1, 4000 }, tol = 0 }):fit(X)",
  } do
    it("stops a " .. name .. " at Ctrl-C, with no fallback", function()
      local result = process.succeed(
        [[
        local X = accel.random.new(0):uniform({ 1000000, 16 }, { dtype = "f32" })
        accel.install { device = "test" }
        require("spec_host").interrupt_after(0.5)
        local start = os.clock()
        local _, problem = pcall(function() ]]
          .. call
          .. [[ end)
        print(problem:match "interrupted!", os.clock() - start < ]]
          .. (machine.sanitized and 60 or 3)
          .. ")"
      )
      assert.same({ "interrupted!\ttrue\n", "" }, { result.out, result.err })
    end)
  end

  -- So large an array makes the next native call begin with a collection, which runs the finalizer.
  it("starts no work after a Ctrl-C that came while a native call was getting ready", function()
    local result = process.succeed [[
      local native, has_pressed = require "accel.native", false
      local small, target = accel.ones(3), accel.zeros(3)
      local large = native.empty({ 1 << 23 }, "f64", "cpu")
      local _, problem = pcall(function()
        setmetatable({}, { __gc = function() has_pressed = io.popen("kill -INT $PPID"):close() end })
        native.ops.copy(target, small)
      end)
      print(has_pressed, tostring(problem):match "interrupted!", target:sum(), #large)]]
    assert.equal("true\tinterrupted!\t0.0\t8388608\n", result.out)
  end)

  it("reads and writes numbers alike under a German locale", function()
    local folder <close> = process.folder()
    local path = folder:write("data.csv", 'x,t\n1.5,"2,5"\n')
    local result = process.succeed(
      ([[
      if not os.setlocale "de_DE.UTF-8" then return end
      local frame = accel.read_csv %q
      io.write(tostring(frame:col "x"), " ", frame:col("t")[1], " ", tostring(1.5))]]):format(
        path
      ),
      { LOCPATH = os.getenv "ACCEL_TEST_LOCALES" }
    )
    if result.out == "" then return pending "needs the locale de_DE.UTF-8" end
    assert.equal("array 1 f64 on cpu\n{1.5} 2,5 1,5", result.out)
  end)
end)
