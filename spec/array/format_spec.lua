local accel = require "accel"

local function body(a) return tostring(a):match "\n(.*)" end

describe("printing", function()
  it(
    "aligns columns under a header",
    function()
      assert.equal(
        "array 2x2 f32 on cpu\n{{ 1.00, -2.50},\n {10.25,  0.00}}",
        tostring(accel.array({ { 1, -2.5 }, { 10.25, 0 } }, { dtype = "f32" }))
      )
    end
  )

  it("shows each kind of value", function()
    assert.equal("{   1,  nan, -inf}", body(accel.array { 1, 0 / 0, -1 / 0 }))
    assert.equal("{1.5e-07, 2.0e+12}", body(accel.array { 1.5e-7, 2e12 }))
    assert.equal("{ true, false}", body(accel.array { true, false }))
    assert.equal("{}", body(accel.zeros { 0, 3 }))
    assert.equal("{{{0}},\n\n {{0}}}", body(accel.zeros { 2, 1, 1 }))
  end)

  it("leaves out the middle of a large array", function()
    local row = "{1, 1, 1, ..., 1, 1, 1}"
    assert.equal(
      "{" .. row:rep(3, ",\n ") .. ",\n ...,\n " .. row:rep(3, ",\n ") .. "}",
      body(accel.ones { 1000, 50 })
    )
  end)

  it("stays short with many axes", function()
    local printed = tostring(accel.zeros { 7, 7, 7, 7, 7, 7 })
    assert.is_true(#printed < 2000)
  end)

  it(
    "shows a frame as a table",
    function()
      assert.equal(
        "frame 2x2\n  city     x\n  Köln  1.25\nLisboa  2.00",
        tostring(accel.frame { city = { "Köln", "Lisboa" }, x = { 1.25, 2 } })
      )
    end
  )
end)
