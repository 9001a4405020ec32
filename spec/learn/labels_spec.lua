local accel = require "accel"
local failure = require "accel.util.failure"
local labels = require "accel.learn.labels"
local machine = require "spec.helpers.machine"

local encode = failure.public(
  "fit",
  function(y, device) return labels.encode({ labels.read(y, "y") }, device or "cpu") end
)

describe("labels", function()
  for _, device in ipairs(machine.devices) do
    it("of every kind become sorted classes and codes, and come back, on " .. device, function()
      local big = 1 << 60
      for _, case in ipairs {
        { { 7, -2, 7, 0 }, { -2, 0, 7 }, { 3, 1, 3, 2 } },
        { { big + 1, big, math.mininteger }, { math.mininteger, big, big + 1 }, { 3, 2, 1 } },
        { { 1e300, 2.0, -0.0, 0.0 }, { 0, 2, 1e300 }, { 3, 2, 1, 1 } },
        { { 1.5, 0.5, 0.5, 1.5 }, { 0.5, 1.5 }, { 2, 1, 1, 2 } },
        { { "b", "é", "B", "b\0a", "b" }, { "B", "b", "b\0a", "é" }, { 2, 4, 1, 3, 2 } },
        { { true, false, true }, { false, true }, { 2, 1, 2 } },
        { { true, true }, { true }, { 1, 1 } },
      } do
        local classes, codes = encode(case[1], device)
        assert.close({ case[2], case[3] }, { classes, codes })
        assert.same({ "i64", device }, { codes.dtype, codes.device })
        local decoded = labels.decode(codes, classes)
        assert.close(case[1], decoded)
        assert.equal(type(case[1][1]) == "number", accel.is_array(decoded))
      end
    end)

    it("match a count in plain Lua, whether narrow or wide in range, on " .. device, function()
      for seed, high in ipairs { 2, 50, 65535, 65537, 1 << 40 } do
        local y = accel.random.new(seed):integers(300, { low = -1, high = high })
        local seen, expected = {}, {}
        for _, label in ipairs(y) do
          expected[#expected + 1], seen[label] = not seen[label] and label or nil, true
        end
        table.sort(expected)
        local classes, codes = encode(y:to(device), device)
        assert.close({ expected, y }, { classes, labels.decode(codes, classes) })
      end
    end)
  end

  it("keep the type of an array, and may be a column or a view", function()
    for _, dtype in ipairs { "u8", "i32", "f32", "f64" } do
      local y = accel.array({ { 255, 9 }, { 0, 9 } }, { dtype = dtype })
      local classes, codes = encode(y:slice({}, { 1, 1 }))
      assert.same(
        { dtype, { 0, 255 }, { 2, 1 } },
        { classes.dtype, classes:totable(), codes:totable() }
      )
    end
  end)

  it("of a frame leave out the strings that no row has any more", function()
    local classes, codes = encode(accel.frame { y = { "z", "", "a", "m" } }:take { 1, 4, 1 })
    assert.close({ { "m", "z" }, { 2, 1, 2 } }, { classes, codes })
  end)

  it("sort by bytes under any locale", function()
    local before = os.setlocale(nil, "collate")
    finally(function() os.setlocale(before, "collate") end)
    assert(os.setlocale("en_US.UTF-8", "collate") or os.setlocale("C.UTF-8", "collate"))
    assert.same({ "B", "Z", "a", "ab", "é" }, (encode { "ab", "é", "a", "Z", "B" }))
  end)

  it("are found among known classes in any order", function()
    local function find(y, classes) return labels.find(labels.read(y, "y"), classes, "cpu") end
    assert.close({ 2, 0, 1 }, find({ "a", "q", "z" }, { "z", "a" }))
    assert.close({ 0, 2, 0, 1 }, find({ 9, 1.0, 1.5, 3 }, accel.array({ 3, 1 }, { dtype = "i32" })))
    assert.close({ 2, 1 }, find({ true, false }, { 0, 1 }))
    local known = failure.public("score", labels.encode_known)
    local y = labels.read({ "a", "q" }, "y")
    assert.fails('score: y has "q" at row 2, which is not in classes_', known, y, { "a" }, "cpu")
    assert.fails("y holds strings, but classes_ holds numbers", known, y, { 1 }, "cpu")
  end)

  it("are refused with the cause", function()
    for message, y in pairs {
      ["y has NaN at row 2"] = { 1, 0 / 0 },
      ["y has infinity at row 1"] = { -math.huge },
      ['y has missing text ("") at row 3'] = { "a", "b", "" },
      ["y mixes booleans and numbers"] = { true, 1 },
      ["y[2] is not a string"] = { "a", 1 },
      ["y[2]"] = { 1, "a" },
      ["y holds continuous values, not class labels; use a regressor"] = { 0.1, 0.2, 0.3, 0.1 },
      ["y must be a vector of labels, got shape 1x2"] = { { 1, 2 } },
      ["y must be real"] = accel.zeros(2, { dtype = "c64" }),
      ["y is empty"] = {},
      ["y must be an array or a table"] = "abc",
    } do
      assert.fails("fit: " .. message, encode, y)
    end
  end)
end)
