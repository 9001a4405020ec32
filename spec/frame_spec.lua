local accel = require "accel"

describe("a frame", function()
  local frame =
    accel.frame { y = { 1, 2 }, x = accel.array({ 3, 4 }, { dtype = "f32" }), tag = { "a", "b" } }

  it("orders its columns by name unless told", function()
    assert.same({ { "tag", "x", "y" }, 2 }, { frame.names, #frame })
    assert.same({ "b", "a" }, accel.frame({ a = {}, b = {} }, { names = { "b", "a" } }).names)
  end)

  it("gives columns and matrices", function()
    assert.same({ "a", "b" }, frame:col "tag")
    assert.close({ { 1, 3 }, { 2, 4 } }, frame:matrix { "y", "x" })
    assert.close({ { 3 }, { 4 } }, accel.array(frame:select { "x" }))
    assert.same({ "f32", "f64" }, { frame:matrix({ "x" }).dtype, frame:matrix({ "x", "y" }).dtype })
  end)

  it("keeps every digit of a list of integers", function()
    assert.equal(9007199254740993, accel.frame({ id = { 9007199254740993 } }):col("id")[1])
    assert.equal("f64", accel.frame({ x = { 1, 2.5 } }):col("x").dtype)
  end)

  it("refuses what it cannot be or give", function()
    assert.fails(
      'frame:col: no column is named "tags"; did you mean "tag"?',
      frame.col,
      frame,
      "tags"
    )
    assert.fails('frame:matrix: column "tag" holds text', frame.matrix, frame)
    assert.fails('column "b" has 1 row, but "a" has 2', accel.frame, { a = { 1, 2 }, b = { 1 } })
    assert.fails('column "a" must be a vector', accel.frame, { a = { { 1 } } })
    assert.fails('no column is named "z"', accel.frame, { a = {} }, { names = { "z" } })
    assert.fails("a[2] is not a string", accel.frame, { a = { "x", 1 } })
  end)
end)
