-- Runs on a stand-in, and on the real library too if ACCEL_TEST_LUA_MATRIX names its checkout.
local accel = require "accel"
local machine = require "spec.helpers.machine"
local native = require "accel.native"

local real = os.getenv "ACCEL_TEST_LUA_MATRIX"

local function filled(rows, columns, element)
  local values = {}
  for i = 1, rows do
    values[i] = {}
    for j = 1, columns do
      values[i][j] = element(i, j)
    end
  end
  return values
end

local function floats() return math.random() - 0.5 end
local function integers() return math.random(-1000, 1000) end

local function subtypes(rows)
  return filled(#rows, #rows[1], function(i, j) return math.type(rows[i][j]) end)
end

local function behaves(folder)
  local path

  local function load_library()
    package.loaded.matrix = nil
    return require "matrix"
  end

  before_each(function()
    math.randomseed(1)
    path, package.path = package.path, folder .. "/?.lua;" .. package.path
  end)

  after_each(function()
    package.path, package.loaded.matrix = path, nil
  end)

  -- Multiplies with and without accel, compares, and returns what was logged.
  local function compare(a, b, options)
    local matrix = load_library()
    local expected = matrix.mul(a, b)
    local log <close> = machine.logged(options)
    local product = matrix.mul(a, b)
    assert.close(expected, product, math.type(expected[1][1]) == "float" and 1e-12 or 0)
    assert.same(subtypes(expected), subtypes(product))
    assert.equal(getmetatable(expected), getmetatable(product))
    return table.concat(log, "\n")
  end

  it("is patched whether loaded before or after, by every way to call it", function()
    local early = load_library()
    local log <close> = machine.logged()
    for _, matrix in ipairs { early, (load_library()) } do
      local a = matrix:new(filled(20, 20, floats))
      assert.close({ matrix.mul(a, a), a:mul(a) }, { a * a, a * a })
    end
    assert.equal(8, #log)
    for _, line in ipairs(log) do
      assert.matches("^matrix.mul ran on cpu %(20x20 f64, [%d.]+ ms%)$", line)
    end
  end)

  it("is restored by uninstall, even through a copy", function()
    local matrix = load_library()
    local original, a = matrix.mul, matrix:new(filled(20, 20, floats))
    local log <close> = machine.logged()
    local copy = matrix.mul
    accel.uninstall()
    assert.is_true(matrix.mul == original and a.mul == original and copy ~= original)
    assert.same(original(a, a), copy(a, a))
    assert.equal(0, #log)
  end)

  it("keeps integers integers, cell by cell", function()
    local function mostly_integers(i, j) return i % 3 == 0 and j % 5 == 0 and 2.0 or integers() end
    for _, kinds in ipairs {
      { floats, floats },
      { integers, integers },
      { integers, floats },
      { mostly_integers, mostly_integers },
    } do
      assert.matches("ran on cpu", compare(filled(13, 17, kinds[1]), filled(17, 11, kinds[2])))
    end
  end)

  it("carries NaN and infinity through", function()
    local a, b = filled(12, 12, floats), filled(12, 12, floats)
    a[2][3], a[4][5], b[5][6] = 0 / 0, math.huge, 0.0
    assert.matches("ran on cpu", compare(a, b))
  end)

  it("leaves to the original what only it can do", function()
    local function square(element) return filled(12, 12, element) end
    local function falls_back(reason, a, b)
      assert.equal("matrix.mul fell back to the original: " .. reason, compare(a, b))
    end
    falls_back("too small to gain", filled(2, 2, floats), filled(2, 2, floats))
    falls_back("an element is not a number", square(function() return "2" end), square(integers))
    falls_back("the shapes do not match", square(floats), filled(15, 12, floats))
    falls_back(
      "the integers are too large for floats to hold their products",
      square(function() return math.random(0) end),
      square(integers)
    )
    local ragged = square(floats)
    ragged[5][13] = 1
    falls_back("the rows differ in length", ragged, square(floats))
  end)

  it("raises the original's own errors", function()
    local matrix, flags = load_library(), filled(12, 12, function() return true end)
    local _, expected = pcall(matrix.mul, flags, flags)
    local _ <close> = machine.logged()
    assert.fails(expected, matrix.mul, flags, flags)
  end)

  for _, device in ipairs(machine.others) do
    it("runs on " .. device .. ", and falls back from it #library", function()
      local a = filled(16, 16, floats)
      assert.matches("ran on " .. device, compare(a, a, { device = device }), nil, true)
      native.set_fault(device, "launch", 1, 1)
      assert.matches(
        "^matrix.mul fell back to cpu: a launch failed",
        compare(a, a, { device = device })
      )
    end)
  end
end

describe("a stand-in for lua-matrix", function() behaves "spec/adapters/standin" end)

if real then
  describe("lua-matrix", function() behaves(real .. "/lua") end)
else
  pending "lua-matrix itself needs ACCEL_TEST_LUA_MATRIX"
end

describe("another library named matrix", function()
  it("is left alone", function()
    local _ <close> = machine.logged()
    package.preload.matrix = function() return { mul = print } end
    finally(function()
      package.preload.matrix, package.loaded.matrix = nil, nil
    end)
    assert.equal(print, require("matrix").mul)
  end)
end)
