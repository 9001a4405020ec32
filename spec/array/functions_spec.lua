-- What NumPy's results cannot show: operators, `out`, Lua's own values, devices and errors.
local accel = require "accel"
local catalog = require "accel.array.catalog"
local machine = require "spec.helpers.machine"
local native = require "accel.native"

for _, device in ipairs(machine.devices) do
  local function new(values, dtype) return accel.array(values, { dtype = dtype, device = device }) end

  describe("functions of arrays on " .. device, function()
    it("have Lua's operators, with its results", function()
      local values = { -7, 0, 5 }
      local a = new(values, "i64")
      for operator in ("+ - * / // % ^ & | ~ <<"):gmatch "%S+" do
        local apply = load("local a, b = ... return a " .. operator .. " b")
        for i, value in ipairs(values) do
          assert.close(apply(value, 3), apply(a, 3)[i], 1e-15, operator)
          assert.equal(math.type(apply(value, 3)), math.type(apply(a, 3)[i]))
        end
      end
      assert.close({ { 7, 0, -5 }, { 17, 10, 5 }, { -4, 0, 2 } }, { -a, 10 - a, a >> 1 })
      assert.close({ 6, -1, -6 }, ~a)
      assert.close({ false, true, false }, ~(a:lt(0) | a:gt(0)))
    end)

    it("take tables in the type of the arrays beside them", function()
      assert.equal("f32", (new({ 1, 2 }, "f32") * { 0.5, 2 }).dtype)
      assert.close({ 400, 200 }, { 2, 2 } * new({ 200, 100 }, "u8"))
      assert.close(
        { { 1, 0 }, { 0, 0 } },
        (new({ { 1, 0 }, { 0, 4 } }):astype "c64" * { { 1, 0 }, { 1, 0 } }):real()
      )
      assert.close({ 1.5, 4 }, new({ 1, 2 }, "i32") + { 0.5, 2 })
      assert.close({ 301, 4 }, new({ 1, 2 }, "u8") + { 300, 2 })
      assert.equal((1 << 60) + 2, (new({ 1 }, "i64") + { (1 << 60) + 1 })[1])
      assert.equal(device, (accel.ones(2) + new { 1, 2 }).device)
    end)

    it("fill `out`, and allocate nothing for it", function()
      local a, out = new { { 1, 2 }, { 3, 4 } }, new { { 0, 0 }, { 0, 0 } }
      local _ <close> = machine.settings()
      native.set_fault(device, "allocation", 1, 100)
      assert.equal(out, a:add(a:t(), { out = out }))
      out:multiply(10, { out = out })
      native.set_fault(device, "allocation")
      assert.close({ { 20, 50 }, { 50, 80 } }, out)
      assert.close({ 4, 6 }, a:sum { axis = 1, out = out:slice({}, 2) })
      assert.close({ { 20, 4 }, { 50, 6 } }, out)
      assert.close({ { 1, 3 }, { 3, 7 } }, a:cumsum { axis = 2, out = out })
      assert.close({ { 0, 0 }, { 1, 1 } }, a:gt(2, { out = out }))
      assert.close({ 2, 4 }, a[1]:multiply(2, { out = accel.zeros(2, { dtype = "f32" }) }))
    end)

    it("read an operand that `out` overlaps before writing it", function()
      local a = accel.arange(5000, { device = device })
      a:slice({ 1, -2 }):add(0, { out = a:slice { 2 } })
      assert.close({ 0, 0, 1, 4998 }, a:take { 1, 2, 3, -1 })
      local b = new { { 1, 2 }, { 3, 4 } }
      assert.close({ { 0, 0 }, { 2, 2 } }, b:subtract(b[1], { out = b }))
      assert.close({ { 0, 0 }, { 2, 4 } }, b:cumsum { axis = 2, out = b })
    end)

    it("write through masks and lists", function()
      local a = new { { 1, 2, 3 }, { 4, 5, 6 } }
      a[a:gt(5)] = 0
      a[{ true, false }] = { 7, 8, 9 }
      assert.close({ { 7, 8, 9 }, { 4, 5, 0 } }, a)
      a:t():put({ 1, -1, 1 }, { { 1 }, { 2 }, { 3 } })
      assert.close({ { 3, 8, 2 }, { 3, 5, 2 } }, a)
      assert.close({ { 3, 5, 2 }, { 3, 8, 2 } }, a:put({ 2, 1 }, a))
      assert.close({ { 3, 0, 2 }, { 3, 0, 2 } }, a:put({ 2 }, 0, { axis = 2 }))
      assert.close({ { 3, 0, 2 } }, a[{ false, true }])
      assert.same({ 0, 3 }, a[{}].shape)
    end)

    it("hold complex numbers, which are {re, im}", function()
      local z = new({ { 1, 2 }, 3, { re = 0, im = -1 } }, "c64")
      assert.same({ { 1, 2 }, { 3, 0 }, { 0, -1 } }, z:totable())
      assert.same({ 1, 2, "1+2i" }, { z[1].re, z[1].im, tostring(z[1]) })
      z[2] = { 5, 6 }
      z:imag()[3] = 7
      assert.close({ { -2, 1 }, { -6, 5 }, { -7, 0 } }, z * { 0, 1 })
      assert.close(z, accel.array(z:totable()))
      assert.close(z, accel.complex(z:real(), z:imag()))
      assert.equal(("array 3 c64 on %s\n{1+2i, 5+6i, 0+7i}"):format(device), tostring(z))
    end)

    it("multiply factors in any grouping without overflow", function()
      local counting = accel.arange(0, 400, 1.0, { device = device })
      assert.same({ 0, 0 }, { counting:prod(), counting:cumprod()[400] })
      assert.equal(1, new({ 2, 0.5 }):tile(100000):prod())
      assert.close(1e100, new({ 1e300, 1e300, 1e-250, 1e-250 }):prod(), 1e-15)
    end)

    it("compare f32 with the edges, weights and values as given", function()
      local a = new({ 0.7 }, "f32") -- just below 0.7
      assert.close({ 1, 0 }, (a:histogram { bins = { 0, 0.7, 1 } }))
      assert.close({ 16777217 }, (a:histogram { bins = 1, weights = { 16777217 } }))
      assert.equal(2, a:searchsorted(0.7))
    end)

    it("free their temporaries without the collector", function()
      local a = new { { 3, 1, 2 }, { 1, 1, 5 } }
      local before = machine.live_buffers(device)
      collectgarbage "stop"
      for name in ("exp sort unique cumsum diff tril nan_to_num flatnonzero"):gmatch "%S+" do
        local _ <close> = a[name](a)
      end
      local _ = a:std() + a:median()
      local after = native.device(device).live_buffers
      collectgarbage "restart"
      assert.equal(before, after)
    end)
  end)
end

describe("functions of arrays", function()
  it("all exist, and refuse nonsense by name", function()
    for name in pairs(catalog.functions) do
      assert.fails("accel." .. name .. ": ", accel[name], "nonsense", print)
    end
  end)

  it("take tables and scalars as functions of the module", function()
    assert.same({ 6, 3, 1 }, { accel.sum { 1, 2, 3 }, accel.sqrt(9), accel.where(true, 1, 2) })
    assert.close({ 2, 2, 3 }, accel.clip({ 1, 2, 3 }, 2))
    assert.close({ 1, 2, 2 }, accel.clip({ 1, 2, 3 }, accel.none, 2))
    assert.close({ { 1 }, { 2, 3 } }, accel.split({ 1, 2, 3 }, { 1 }))
    assert.close({ { 1 }, { 2 } }, accel.split({ 1, 2 }, 2))
    assert.is_true(accel.allclose({ 1, 0 / 0 }, { 1 + 1e-9, 0 / 0 }, { equal_nan = true }))
    assert.is_false(accel.allclose({ 1, 2 }, 1))
    local like = accel.ones_like(accel.zeros({ 1, 2 }, { dtype = "u8", device = "test" }))
    assert.same({ { { 1, 1 } }, "u8", "test:0" }, { like:totable(), like.dtype, like.device })
  end)

  it("treat a complex scalar as one number, and a table of integers as integers", function()
    local z = accel.complex(4, 6)
    assert.same({ 4, 6, z, { 8, 12 } }, { accel.real(z), accel.imag(z), accel.sum(z), z * 2 })
    assert.equal(5, #accel.concatenate { accel.ones(3, { dtype = "c64" }), { 0, 0 } })
    assert.close({ 1, 0 }, accel.bitwise_and({ 1, 2 }, { 3, 4 }))
    local large = (1 << 53) + 1
    assert.equal(large, accel.random.new(0):choice { large })
    assert.equal(large, accel.array(accel.frame { x = { large } }, { dtype = "i64" })[1][1])
  end)

  it("hold at the ends of their ranges", function()
    assert.close({ 255 }, accel.array({ 255 }, { dtype = "u8" }):clip(nil, 300))
    assert.close({ 0 }, accel.arange(0, -5, math.mininteger))
    assert.close({ 0 }, accel.array({ 123 }, { dtype = "f32" }):round { decimals = -40 })
    assert.same(
      { math.huge, 3 },
      { accel.var({ 1, 2 }, { ddof = 2 }), accel.sum({ 1, 2 }, { axis = accel.none }) }
    )
    assert.same({ 6, 1 }, accel.arange(6):reshape(-1, 1).shape)
    assert.close(
      { { 2 }, { 2 } },
      accel.add({ 1 }, 1, { out = accel.zeros { 2, 1 }, device = "test" })
    )
  end)

  it("run where told, come home, and fall back under install()", function()
    local log <close> = machine.logged()
    local a = accel.array { 3, 1, 2 }
    local sorted = a:sort { device = "test" }
    assert.close({ { 1, 2, 3 }, "cpu" }, { sorted, sorted.device })
    assert.matches("^array:sort ran on test:0 %(3 f64", log[1])
    a = a:to "test"
    native.set_fault("test", "launch", 1, 1)
    assert.close({ 6, 2, 4 }, a:multiply(2, { out = a }))
    assert.matches("^array:multiply fell back to cpu", log[2])
  end)

  it("say what is wrong", function()
    local a, z = accel.ones { 2, 3 }, accel.ones(2, { dtype = "c128" })
    local bytes, mask, model = a:astype "u8", a:gt(0), accel.learn.KMeans { n_clusters = 1 }
    for message, call in pairs {
      ["array:add: shapes 2x3 and 2 do not broadcast"] = function() return a + { 1, 2 } end,
      ["array:add: b must be an array, a table or a number"] = function() return a + "1" end,
      ["array:add: 300 is out of range for u8"] = function() return bytes + 300 end,
      ["array:subtract: takes no masks"] = function() return mask - mask end,
      ["array:bitwise_and: takes masks and integers, got f64"] = function() return a & a end,
      ["array:lt: takes no complex numbers"] = function() return z:lt(1) end,
      ["array:max: c128 has no order"] = function() return z:max() end,
      ["array:exp: out is u8, which cannot hold"] = function() return a:exp { out = bytes } end,
      ["array:exp: out has shape 3, but the result 2x3"] = function() return a:exp { out = a[1] } end,
      ["array:sum: axis is 0, but must be from 1 to 2"] = function() return a:sum { axis = 0 } end,
      ["array:sum: axis 2 is named twice"] = function() return a:sum { axis = { 2, -1 } } end,
      ["array:sum: options must be a table of named values"] = function() return a:sum(1) end,
      ['unknown option "axes"; did you mean "axis"'] = function() return a:sum { axes = 1 } end,
      ["array:min: there is nothing to choose from"] = function() return a[{}]:min() end,
      ["array:take: rows is a mask of shape 3, but must be 2"] = function() return a[mask[1]] end,
      ["array:take: rows must hold integers or booleans"] = function() return a[a] end,
      ["array:put: rows[1] is 3, but the array has 2 rows"] = function() a[{ 3 }] = 1 end,
      ["array:topk: k is 4, but axis 2 has length 3"] = function() return a:topk(4) end,
      ["array:quantile: q must be a number from 0 to 1"] = function() return a:quantile(50) end,
      ["array:histogram: bins must not decrease"] = function()
        return a:histogram { bins = { 2, 1 } }
      end,
      ["which no bins span; give a finite range"] = function() return (a / 0):histogram() end,
      ["arrays[2] does not fit arrays[1]"] = function() return accel.concatenate { a, a:t() } end,
      ["accel.arange: step must not be 0"] = function() return accel.arange(0, 1, 0) end,
      ["more elements than can be addressed"] = function() return accel.arange(1e300) end,
      ["the value 0+1i is complex"] = function() return a:assign(accel.complex(0, 1)) end,
      ["X must be real, got c128"] = function() return model:fit(z:reshape(2, 1)) end,
      ["b could be one complex number or two real ones"] = function() return z * { 0, 1 } end,
      ["array:sum: takes a and then one table"] = function() return a:sum(nil, { axis = 1 }) end,
      ['array:flatten: unknown option "order"'] = function() return a:flatten { order = "F" } end,
    } do
      assert.fails(message, call)
    end
    assert.fails("functions_spec.lua:", function() return a + { 1, 2 } end)
  end)
end)
