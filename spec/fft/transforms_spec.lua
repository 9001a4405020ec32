local accel = require "accel"
local machine = require "spec.helpers.machine"
local native = require "accel.native"
local process = require "spec.helpers.process"

local fft = accel.fft

local function assert_near(expected, actual, tolerance)
  assert.same(expected.shape, actual.shape)
  assert.is_true((expected - actual:to "cpu"):abs():max() <= tolerance * expected:abs():max())
end

-- The spectrum of r^j is a geometric series: (1 - r^n) / (1 - r w^k), with w = exp(-2 pi i / n).
local function decay(n)
  local r, steps = 1 - 1 / math.min(n + 1, 50), accel.arange(0, n):astype "f64"
  local turns = (steps * { re = 0, im = -2 * math.pi / n }):exp()
  return (steps * math.log(r)):exp(), (1 - r ^ n) / (1 - r * turns)
end

for _, device in ipairs(machine.devices) do
  describe("accel.fft on " .. device, function()
    -- Primes, twice a prime, and lengths that outgrow a card's local memory.
    local lengths = { 1, 2, 34, 211, 100003 }
    if not device:find "^opencl" then
      table.move({ 3, 5, 64, 105, 1000, 4099, 65536 }, 1, 7, 6, lengths)
    end

    for _, n in ipairs(lengths) do
      it("matches a closed form at length " .. n .. (n > 1e5 and " #slow" or ""), function()
        local signal, spectrum = decay(n)
        local half = spectrum:slice { 1, n // 2 + 1 }
        assert_near(half, fft.rfft(signal:to(device)), 1e-12)
        assert_near(signal, fft.irfft(half:to(device), { n = n }), 1e-12)
        assert_near(spectrum, fft.fft(signal:astype "c128":to(device)), 1e-12)
        assert_near(signal, fft.ifft(spectrum:to(device)), 1e-12)
      end)
    end

    it("keeps a NaN to its own line", function()
      local x = accel.ones({ 6, 12 }, { device = device })
      x[2][5] = 0 / 0
      assert.close({ 12, 0 / 0, 12, 12, 12, 12 }, fft.rfft(x):to("cpu"):slice({}, 1):real(), 1e-12)
    end)

    it("inverts, and keeps energy, along random axes", function()
      math.randomseed(3)
      for trial = 1, device:find "^opencl" and 2 or 40 do
        local shape = { math.random(9), math.random(20), math.random(35) }
        local dtype, axis = trial % 2 == 0 and "f32" or "f64", math.random(3)
        local x = accel.random.new(trial):normal(shape, { dtype = dtype })
        local options = { axis = axis, n = shape[axis], norm = "ortho", device = device }
        local tolerance, spectrum = dtype == "f32" and 1e-5 or 1e-13, fft.fft(x, options)
        assert.close(accel.linalg.norm(x), accel.linalg.norm(spectrum), tolerance)
        assert_near(x, fft.irfft(spectrum, options), tolerance)
      end
    end)
  end)
end

describe("accel.fft", function()
  it("gives a line the same bits alone, in a batch, across an axis and on any threads", function()
    local _ <close> = machine.settings()
    local x = accel.random.new(1):normal({ 3000, 1001 }, { dtype = "f32" })
    local alone = native.read_bytes(fft.rfft(x[2002]))
    for threads = 1, 2 do
      accel.set_threads(threads)
      assert.is_true(alone == native.read_bytes(fft.rfft(x)[2002]))
      assert.is_true(
        alone == native.read_bytes(fft.rfft(x:t(), { axis = 1 }):slice({}, 2002):copy())
      )
    end
  end)

  it("is still right when plans have come and gone", function()
    for _ = 1, 2 do
      for n = 1, 80 do
        local signal, spectrum = decay(n)
        assert_near(spectrum, fft.fft(signal), 1e-12)
      end
    end
  end)

  it(
    "plans and transforms in a forked child",
    function()
      process.succeed [[
      local x = accel.ones { 4000, 1000 }
      accel.fft.rfft(x)
      assert(require("spec_host").in_child(function()
        return accel.fft.rfft(x, { n = 1024 })[9][1].re == 1000
      end))]]
    end
  )

  it("says what is wrong", function()
    assert.fails("accel.fft.fft: axis 1 of a has 0 points, too few", fft.fft, accel.zeros(0))
    assert.fails("accel.fft.irfft: axis 1 of a has 1 point, too few", fft.irfft, { 1 })
    assert.fails("n must be an integer >= 1", fft.fft, { 1 }, { n = 0 })
    assert.fails("axis is 2, but must be from 1 to 1", fft.fft, { 1 }, { axis = 2 })
    assert.fails('norm must be "backward", "ortho" or "forward"', fft.fft, { 1 }, { norm = "unit" })
    assert.fails("rfft: a must be real, got c128", fft.rfft, fft.fft { 1, 2 })
    assert.fails("fft2: a must have at least 2 axes, got shape 2", fft.fft2, { 1, 2 })
    assert.fails("s must hold 2 lengths, got 1", fft.fft2, { { 1 } }, { s = { 4 } })
    assert.fails("axes names axis 2 twice", fft.fft2, { { 1 } }, { axes = { 2, -1 } })
    assert.fails("fftfreq: d must not be 0", fft.fftfreq, 4, { d = 0 })
    assert.fails("out of memory", fft.fft, { 1 }, { n = 1 << 45 })
    assert.fails("more elements than can be addressed", fft.rfft, { 1 }, { n = math.maxinteger })
  end)

  it("logs, and falls back", function()
    local lines <close> = machine.logged { device = "test" }
    fft.rfft { 1, 2 }
    assert.matches("^fft.rfft ran on test:0 %(2 f64, ", lines[1])
    native.set_fault("test", "launch", 1, math.maxinteger)
    assert.close({ { 3, 0 }, { -1, 0 } }, fft.rfft { 1, 2 })
    assert.matches("^fft.rfft fell back to cpu", lines[2])
  end)
end)

local locales = os.getenv "ACCEL_TEST_LOCALES"
local with_comma = locales and machine.exists(locales .. "/de_DE.UTF-8/LC_NUMERIC") and it
  or pending

for _, device in ipairs(machine.gpus) do
  with_comma(
    "a plan for " .. device .. " is made under a decimal comma, and leaves it in force",
    function()
      local result = process.succeed(
        ([[
      assert(os.setlocale "de_DE.UTF-8")
      local spectrum = accel.fft.rfft(accel.eye(12):slice { 2, 7 }, { device = %q })
      print(("%%.3f"):format(spectrum[1][2].re))]]):format(device),
        { LOCPATH = locales }
      )
      assert.equal("0,866\n", result.out)
    end
  )
end
