-- What is particular to each library. Runs on the stand-ins, and on the real ones where they are.
local accel = require "accel"
local libraries = require "spec.adapters.libraries"
local machine = require "spec.helpers.machine"
local numpy = require "spec.fixtures.adapters.numpy"

local function on_each_copy(name, tests)
  local folders = { ["a stand-in for "] = libraries.STANDIN, [""] = libraries.real(name) }
  for label, folder in pairs(folders) do
    describe(label .. name, function()
      tests(function() return libraries.from(folder) end, folder)
    end)
  end
end

local function count_matches(log, pattern)
  return select(2, table.concat(log, "\n"):gsub(pattern, ""))
end

on_each_copy("matrix", function(on_path, folder)
  it("is patched whether loaded before or after, by every way to call it", function()
    local _ <close> = on_path()
    local early = require "matrix"
    local taken_early = early:new(table.move(numpy.dense, 1, 40, 1, {}))
    local log <close> = machine.logged()
    package.loaded.matrix = nil
    local square = taken_early * taken_early
    for _, matrix in ipairs { early, (require "matrix") } do
      local a = matrix:new(table.move(numpy.dense, 1, 40, 1, {}))
      assert.close({ square, square, square }, { matrix.mul(a, a), a:mul(a), a * a })
    end
    assert.same({ 7, 7 }, { #log, count_matches(log, "matrix.mul ran on cpu %(40x40 f64, ") })
  end)

  it("is patched under any name", function()
    local _ <close> = on_path()
    local log <close> = machine.logged()
    package.preload["lib.algebra"] = loadfile(folder .. "/matrix.lua")
    finally(function() package.preload["lib.algebra"] = nil end)
    require("lib.algebra").det(numpy.dense)
    assert.matches("^matrix.det ran on cpu", log[1])
  end)

  it("is restored by uninstall, even through a copy", function()
    local _ <close> = on_path()
    local matrix = require "matrix"
    local before, methods = {}, getmetatable(matrix:new(1, 1)).__index
    for name, member in pairs(matrix) do
      before[name] = { member, methods[name] }
    end
    local log <close> = machine.logged()
    local copy = matrix.det
    assert.not_equal(before.det[1], copy)
    accel.uninstall()
    for name, member in pairs(matrix) do
      assert.is_true(member == before[name][1] and methods[name] == before[name][2], name)
    end
    assert.same({ matrix.det(numpy.dense), 0 }, { copy(numpy.dense), #log })
  end)

  it("claims work for a card only where that outweighs conversion", function()
    local _ <close> = on_path()
    local describe = require "accel.adapters.matrix"(require "matrix").mul.describe
    local function cost(rows, columns)
      local a, b = accel.zeros({ rows, rows }):totable(), accel.zeros({ rows, columns }):totable()
      return describe(a, b)
    end
    assert.same({ shape = { 750, 750 }, work = 2 * 750 ^ 3, bytes = 24 * 750 ^ 2 }, cost(750, 750))
    assert.same({ 0, 0 }, { cost(749, 749).work, cost(1000, 1).work })
  end)

  it("inverts a dense matrix as accurately as NumPy", function()
    local _ <close> = on_path()
    local _ <close> = machine.logged()
    local inverse = require("matrix").invert(numpy.dense)
    assert.close(
      numpy.inverse_row_sums,
      accel.array(setmetatable(inverse, nil)):sum { axis = 2 },
      1e-12
    )
  end)

  it("finds roots of a dense matrix, whose powers give it back", function()
    local _ <close> = on_path()
    local _ <close> = machine.logged { strict = true }
    local matrix, noise = require "matrix", accel.array(numpy.dense) / 200
    local a = (noise + accel.eye(40)):totable()
    local function assert_near(expected, m) assert.close(expected, setmetatable(m, nil), 1e-12) end
    local square_root, inverse_root, residual = matrix.sqrt(a)
    assert_near(a, matrix.pow(square_root, 2))
    assert_near(accel.eye(40), matrix.mul(square_root, inverse_root))
    assert_near(a, matrix.pow(matrix.root(a, 3), 3))
    assert.close(0, residual, 1e-12)
  end)
end)

on_each_copy("luafft", function(on_path)
  it("gives NumPy's transform at the faulty lengths, and warns once", function()
    local _ <close> = on_path()
    local log <close> = machine.logged { log_level = "warn" }
    local luafft, complex = require "luafft", rawget(_G, "complex")
    luafft.fft { 1, 2, 3, 4, 5, 6 }
    assert.equal(0, #log)
    for _, known in ipairs(numpy.transforms) do
      local points = {}
      for i, pair in ipairs(known.x) do
        points[i] = complex.new(pair[1], pair[2])
      end
      assert.close(known.forward, luafft.fft(points), 1e-13)
      assert.close(known.inverse, luafft.fft(points, true), 1e-13)
      assert.close(known.forward, luafft.fft(known.x), 1e-13)
      assert.close(known.x, points)
    end
    assert.equal(1, #log)
    assert.matches("^luafft.fft is wrong at 3 points", log[1])
  end)

  it("uses the complex module of the moment", function()
    local _ <close> = on_path()
    local log <close> = machine.logged()
    local luafft, other, signal = require "luafft", {}, { 1, 0, 0, 0, 0, 0, 0, 0 }
    _G.complex = { new = function(...) return setmetatable({ ... }, other) end }
    assert.equal(other, getmetatable(luafft.fft(signal)[8]))
    _G.complex = nil
    pcall(luafft.fft, signal)
    assert.matches("the original: the global complex is not its module$", log[2])
  end)

  it("is told from another library with those two names", function()
    local _ <close> = on_path()
    local _ <close> = machine.logged()
    require "luafft"
    package.loaded.spectra = { fft = print, fftr = print, ifft = print }
    assert.equal(print, package.loaded.spectra.fft)
  end)
end)

on_each_copy("luasf", function(on_path)
  local PARTS =
    { "luasf", "luasf.descriptive", "luasf.bivariate", "luasf.shape", "luasf.regression" }

  it("has one replacement for all of a function's names, and gets its own back", function()
    for _, is_early in ipairs { true, false } do
      local _ <close> = on_path()
      if is_early then require "luasf" end
      local log <close> = machine.logged()
      local luasf, descriptive = require "luasf", require "luasf.descriptive"
      local x = accel.linspace(0, 1, 101):totable()
      assert.is_true(luasf.mean == luasf.avF and luasf.pearson == luasf.correlation)
      assert.close({ 0.5, 0.5 }, { luasf.avF(x), descriptive.mean(x) }, 1e-15)
      assert.close(1, require("luasf.bivariate").pearson(x, x), 1e-15)
      assert.same({ 3, 3 }, { #log, count_matches(log, "luasf%.%l+ ran on cpu %(101 f64") })
      accel.uninstall()
      for _, part in ipairs(PARTS) do
        for name, member in pairs(require(part)) do
          assert.equal(luasf[name], member)
          assert.not_matches("lua/accel/", debug.getinfo(member, "S").source, nil, true)
        end
      end
    end
  end)

  it("keeps its samplers, and lends no patch to a module with its common names", function()
    local _ <close> = on_path()
    local normal = require("luasf").normal
    local _ <close> = machine.logged()
    package.loaded["other.bivariate"] = { correlation = print, covariance = print }
    assert.equal(print, package.loaded["other.bivariate"].correlation)
    assert.equal(normal, require("luasf").normal)
  end)
end)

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
