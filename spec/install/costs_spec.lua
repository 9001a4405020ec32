-- Placement on a simulated machine, whose clock moves only by what its devices would take.
local accel = require "accel"
local cuda = require "spec.helpers.cuda"
local devices = require "accel.devices"
local lfs = require "lfs"
local machine = require "spec.helpers.machine"
local native = require "accel.native"
local placement = require "accel.install.placement"
local process = require "spec.helpers.process"
local rates = require "accel.install.rates"

local CPU_FLOPS = 1e11

-- `changes` alters the card; its `really` is how many times slower it is than its rates say.
local function simulate(changes)
  local card =
    { device = "test:0", flops = 1e13, bus = 1e10, latency = 1e-5, startup = 0.5, compile = 0.3 }
  for name, value in pairs(changes or {}) do
    card[name] = value
  end
  local world, log = { clock = 0, surveys = 0 }, machine.logged { log_level = "warn" }
  local stubs = {
    stub(native, "now", function() return world.clock end),
    stub(rates, "remembered", function() return { not card.unseen and card or nil } end),
    stub(rates, "of", function(name) return name == "cpu" and { flops = CPU_FLOPS } or card end),
    stub(devices, "accelerators", function()
      world.surveys, world.clock = world.surveys + 1, world.clock + card.startup
      return { not card.gone and { name = "test:0", has_f64 = not card.no_f64 } or nil }
    end),
  }
  local compiled = false
  -- Gives where a call ran that takes the CPU so many seconds.
  function world.call(seconds, bytes, extra)
    local call = {
      name = "f",
      shape = { 1 },
      dtype = "f32",
      home = "cpu",
      work = seconds * CPU_FLOPS,
      bytes = bytes or 1e6,
    }
    for name, value in pairs(extra or {}) do
      call[name] = value
    end
    return placement.run(call, function(device)
      local _ <close> = native.empty({ 1 }, "f32", device)
      local on_card = call.bytes / card.bus
        + call.work / card.flops * (card.really or 1)
        + (compiled and 0 or card.compile)
      world.clock, compiled =
        world.clock + (device == "cpu" and seconds or on_card), compiled or device ~= "cpu"
      return device
    end)
  end
  world.log = log
  return setmetatable(world, {
    __close = function()
      local _ <close> = log
      for _, stubbed in ipairs(stubs) do
        stubbed:revert()
      end
    end,
  })
end

describe("with simulated rates", function()
  it("a small call stays on the CPU without starting a driver, and a large one moves", function()
    local world <close> = simulate()
    assert.same({ "cpu", "cpu", 0 }, { world.call(1e-4), world.call(0.6), world.surveys })
    assert.equal("test:0", world.call(2))
    assert.same({ "test:0", "cpu", 1 }, { world.call(0.01), world.call(1e-4), world.surveys })
  end)

  it("nothing moves without install()", function()
    local world <close> = simulate()
    accel.uninstall()
    assert.same({ "cpu", 0 }, { world.call(100), world.surveys })
  end)

  it("transfers count, and a model's state only once", function()
    local world <close> = simulate()
    assert.same({ "cpu", "test:0" }, { world.call(2, 2e10), world.call(2, 1e9) })
    assert.equal("cpu", world.call(0.1, 1e6, { unsent = function() return 5e9 end }))
    assert.equal("test:0", world.call(0.1, 1e6, { unsent = function() return 0 end }))
  end)

  it("compiling counts for each function", function()
    local world <close> = simulate()
    world.call(5)
    assert.same({ "test:0", "cpu" }, { world.call(0.1), world.call(0.1, 1e6, { name = "g" }) })
  end)

  it("a loop of middling calls moves in time, and is never a quarter slower", function()
    local world <close> = simulate()
    local device
    for calls = 1, 400 do
      device = world.call(0.05)
      assert.is_true(world.clock <= 1.25 * 0.05 * calls)
    end
    assert.equal("test:0", device)
    assert.is_true(world.clock < 0.05 * 400 / 3)
  end)

  it("a small call's overhead is not taken for the pace of a larger one", function()
    local world <close> = simulate()
    world.call(0.005, 1e6, { work = 1e5 })
    assert.same({ "cpu", 0 }, { world.call(0.05), world.surveys })
  end)

  it("a card that proves slower than its rates is left", function()
    local world <close> = simulate { really = 500 }
    assert.same({ "test:0", "test:0", "cpu" }, { world.call(2), world.call(2), world.call(2) })
  end)

  it("a machine never seen is looked at only for seconds of work", function()
    local world <close> = simulate { unseen = true }
    assert.same({ "cpu", 0, "test:0" }, { world.call(1.5), world.surveys, world.call(3) })
  end)

  for name, case in pairs {
    ["is slower than the CPU"] = { { flops = 5e10 } },
    ["has gone"] = { { gone = true } },
    ["lacks f64"] = { { no_f64 = true }, { dtype = "f64" } },
    ["is of the wrong kind"] = { {}, { only_on = "cuda" } },
  } do
    it("a card that " .. name .. " is not used", function()
      local world <close> = simulate(case[1])
      assert.same({ "cpu", "cpu" }, { world.call(50, 1e6, case[2]), world.call(50, 1e6, case[2]) })
      assert.is_true(world.surveys <= 1 and #world.log == 0)
    end)
  end

  it("a card is not given more than it holds, or than it has failed with", function()
    local world <close> = simulate()
    accel.set_memory_limit("test", 1e8)
    assert.same({ "cpu", "test:0" }, { world.call(50, 2e8), world.call(50, 1e7) })
    native.set_fault("test", "allocation", 1, 2)
    assert.same(
      { "cpu", "cpu", "test:0" },
      { world.call(50, 1e7), world.call(50, 1e7), world.call(50, 1e6) }
    )
    assert.close({ "f fell back to cpu: out of device memory" }, world.log)
  end)
end)

describe("with measured rates #slow", function()
  local PLACE = [[
    accel.install()
    local call = { name = "f", shape = { 1 }, dtype = "f32", home = "cpu", work = %s }
    print(require("accel.install.placement").run(call, tostring))]]
  local function place(work, cache, run)
    return run(PLACE:format(work), { XDG_CACHE_HOME = cache.path, ACCEL_LOG_LEVEL = "debug" })
  end

  it("an OpenCL device that is really the CPU is never chosen", function()
    local cache <close> = process.folder()
    local chosen = place(1e16, cache, process.succeed).out:match "%S+"
    assert.is_true(chosen == "cpu" or native.device(chosen).is_accelerator)
  end)

  local with_double = cuda.available and it or pending
  with_double("a card is measured once, and again if the record is damaged", function()
    local cache <close> = process.folder()
    local function measures()
      local result = place(1e15, cache, cuda.run)
      assert.equal("cuda:0\n", result.out)
      return result.err:find "launch" ~= nil
    end
    assert.same({ true, false }, { measures(), measures() })
    assert.is_nil(place(1e9, cache, cuda.run).err:find "cuda")
    for name in lfs.dir(cache.path .. "/accel/kernels") do
      if #name > 2 then cache:write("accel/kernels/" .. name, "{}") end
    end
    assert.is_true(measures())
  end)
end)
