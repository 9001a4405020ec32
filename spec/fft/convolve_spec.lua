local accel = require "accel"
local machine = require "spec.helpers.machine"

local convolve = accel.fft.convolve

local function by_definition(a, v)
  local full = {}
  for i, x in ipairs(a) do
    for j, y in ipairs(v) do
      full[i + j - 1] = (full[i + j - 1] or 0) + x * y
    end
  end
  return full
end

local function integers(count, largest)
  local list = {}
  for i = 1, count do
    list[i] = math.random(-largest, largest)
  end
  return list
end

for _, device in ipairs(machine.devices) do
  describe("convolve on " .. device, function()
    local function run(a, v, options)
      options.device = device
      return convolve(a, v, options)
    end

    it("agrees with the definition by either method, in every mode", function()
      math.randomseed(2)
      for _, sizes in ipairs { { 40, 23 }, { 22, 41 } } do
        local a, v = integers(sizes[1], 9), integers(sizes[2], 9)
        local full, short = by_definition(a, v), math.min(#a, #v)
        local windows =
          { full = { 1, #full }, same = { (short + 1) // 2, #full - short // 2 } }
        windows.valid = { short, #full - short + 1 }
        for mode, window in pairs(windows) do
          local expected = accel.array(table.move(full, window[1], window[2], 1, {}))
          for _, method in ipairs { "direct", "fft" } do
            local options = { mode = mode, method = method }
            assert.close(expected, run(accel.array(a), v, options), 1e-12)
            assert.close({ expected }, run(accel.array { a }, v, options), 1e-12)
            local turned = run(accel.array(a) * { re = 0, im = 1 }, v, options)
            assert.close({ expected * 0, expected }, { turned:real(), turned:imag() }, 1e-12)
          end
        end
      end
    end)

    it("is exact for integers, however large, by any method", function()
      math.randomseed(4)
      for _, largest in ipairs { 1, 1 << 19, 1 << 28, math.maxinteger } do
        local a, v = integers(40, largest), integers(23, largest)
        assert.same(by_definition(a, v), run(a, v, { method = "fft" }):totable())
      end
      local bytes = accel.full(32, 15, { dtype = "u8" })
      assert.equal(2 * 225 % 256, run(bytes, bytes, { method = "fft" })[2])
    end)

    it("joins the blocks of a long signal", function()
      math.randomseed(6)
      local rows, v = { integers(5000, 99), integers(5000, 99) }, integers(30, 99)
      local expected = accel.array { by_definition(rows[1], v), by_definition(rows[2], v) }
      local columns = accel.array(rows, { dtype = "i32" }):t()
      assert.close(expected, run(rows, v, { method = "fft" }))
      assert.close(
        expected:slice({}, { 15, 5014 }),
        run(columns, v, { method = "fft", axis = 1, mode = "same" }):t()
      )
    end)

    it("keeps NaN and infinity where the definition puts them", function()
      local a = { 1, 0 / 0, 1, 1, 1 / 0, 1, 1 }
      assert.close(by_definition(a, { 1, 2 }), run(a, { 1, 2 }, { method = "fft" }))
      assert.close({ 1e308, 1e308, 0 }, run({ 1e308, 1e308 }, { 1, 0 }, { method = "fft" }))
    end)

    it("works along an axis", function()
      math.randomseed(5)
      local rows, v = { integers(9, 9), integers(9, 9), integers(9, 9) }, integers(4, 9)
      local expected =
        { by_definition(rows[1], v), by_definition(rows[2], v), by_definition(rows[3], v) }
      for _, method in ipairs { "direct", "fft" } do
        assert.close(expected, run(accel.array(rows), v, { method = method }), 1e-12)
        assert.close(
          expected,
          run(accel.array(rows):t(), v, { method = method, axis = 1 }):t(),
          1e-12
        )
      end
    end)
  end)
end

describe("convolve", function()
  it("turns to transforms for a long kernel, where the definition would take minutes", function()
    local ones = accel.ones(1 << 20, { dtype = "i64" })
    local started, ramp = os.clock(), convolve(ones, ones)
    assert.is_true(os.clock() - started < 20)
    assert.is_true(ramp:slice({ 1, 1 << 20 }):eq(ones:cumsum()):all())
  end)

  it("says what is wrong", function()
    assert.fails("accel.fft.convolve: v is empty", convolve, { 1 }, {})
    assert.fails("accel.fft.convolve: a is empty", convolve, {}, { 1 })
    assert.fails("v must be a vector, got shape 1x1", convolve, { 1 }, { { 1 } })
    assert.fails(
      'mode must be "full", "same" or "valid"',
      convolve,
      { 1 },
      { 1 },
      { mode = "wrap" }
    )
  end)
end)
