local accel = require "accel"
local lfs = require "lfs"
local machine = require "spec.helpers.machine"
local native = require "accel.native"
local process = require "spec.helpers.process"
local samples = require "spec.io.samples"

local function again(value, options) return accel.loads(accel.dumps(value), options) end

local function check_round_trip(value)
  assert.same(samples.exact(value), samples.exact(again(value)))
end

local function nested(depth, wrap)
  local value = 1
  for _ = 1, depth do
    value = wrap(value)
  end
  return value
end

describe("a file of format version 1", function()
  local path = "spec/fixtures/saved/version1.safetensors"

  it(
    "is still the file that the first release wrote",
    function() assert.equal(0x7f3c30b2, native.crc32(0, process.read(path))) end
  )

  it("opens with every plain value whole", function()
    local loaded, expected = accel.load(path), dofile "spec/fixtures/saved/version1.lua"
    assert.same(samples.exact(expected.plain), samples.exact(loaded.plain))
    assert.equal(loaded.plain.shared[1], loaded.plain.shared[2])
    assert.close(expected.rng:uniform(3), loaded.rng:uniform(3))
  end)

  it("opens with models that work", function()
    local loaded = accel.load(path)
    local kmeans, neighbors = loaded.kmeans, loaded.neighbors
    assert.same({ 3, nil }, { loaded.unfitted.n_clusters, loaded.unfitted.n_features_in_ })
    assert.equal(loaded.rng, loaded.unfitted.random_state)
    assert.close(
      { { { 0, 1 }, { 10, 1 } }, { 1, 1, 2, 2 }, 4, { "x", "y" } },
      { kmeans.cluster_centers_, kmeans.labels_, kmeans.inertia_, kmeans.feature_names_in_ }
    )
    assert.close({ 2, 1 }, kmeans:predict { y = { 0, 9 }, x = { 8, 1 } })
    assert.close({ { { 0.2, 0.4 } }, { { 2, 1 } } }, { neighbors:kneighbors { { 3, 4 } } }, 1e-6)
  end)
end)

describe("save and load", function()
  for _, device in ipairs(machine.devices) do
    it("keep every bit of random values on " .. device, function()
      local folder <close> = process.folder()
      math.randomseed(5)
      for round = 1, 150 do
        local value = samples.value(device, 3)
        check_round_trip(value)
        if round % 15 == 0 then
          accel.save(folder.path .. "/value", value)
          assert.equal(accel.dumps(value), process.read(folder.path .. "/value"))
          assert.same(samples.exact(value), samples.exact(accel.load(folder.path .. "/value")))
        end
      end
    end)

    it("name no device, and put arrays and frames on " .. device .. " if asked", function()
      local function value_on(where)
        local a = accel.array({ 1, 2 }, { device = where })
        return { a = a, frame = accel.frame { x = a, city = { "Oslo", "Lima" } } }
      end
      assert.equal(accel.dumps(value_on "cpu"), accel.dumps(value_on(device)))
      local placed = again(value_on "cpu", { device = device })
      assert.same({ device, device }, { placed.a.device, placed.frame:col("x").device })
      assert.same(samples.exact(value_on "cpu"), samples.exact(placed))
    end)
  end

  it("keep frames with no rows, no columns or many labels", function()
    local labels = {}
    for i = 1, 5000 do
      labels[i] = "label\0" .. i
    end
    check_round_trip { accel.frame {}, accel.frame { x = accel.zeros(0) } }
    check_round_trip(accel.frame { ["\255"] = labels, z = accel.zeros(5000, { dtype = "c128" }) })
    assert.is_true(#samples.split(accel.dumps(accel.frame { id = labels })) < 2000)
  end)

  it("keep the widest arrays, and keys whose tensors' names would clash", function()
    local function a() return accel.ones({ 1, 1, 1, 1, 1, 1, 1, 2 }, { dtype = "c128" }) end
    check_round_trip { a(), ["1"] = a(), ["1#2"] = a(), __metadata__ = a(), ["accel.crc32"] = a() }
    check_round_trip {
      ["\0"] = a(),
      ["\255"] = a(),
      [("é"):rep(301)] = a(),
      ['"accel.crc32":"'] = a(),
    }
  end)

  it("keep a value that is met many times as one value", function()
    local loaded = again(nested(90, function(inner) return { inner, inner } end))
    assert.equal(loaded[1][2], loaded[2][1])
    local a = accel.zeros(1000)
    assert.is_true(#accel.dumps { a, a, a } < 9000)
  end)

  it("keep tables 100 deep", function()
    check_round_trip(nested(100, function(inner) return { inner = inner } end))
    assert.is_table(again(nested(100, function(inner) return { a = inner, b = inner } end)))
  end)

  it("let a generator go on where it stopped", function()
    local rng = accel.random.new(-5)
    rng:normal(2)
    local copy = again(rng)
    assert.close(rng:normal(5), copy:normal(5))
  end)

  it("write and read the same numbers under a locale with a decimal comma", function()
    local result = process.succeed(
      [[local numbers = { 1.5, 1e-7, [0.25] = accel.ones(1) }
      local bytes = accel.dumps(numbers)
      if not os.setlocale "de_DE.UTF-8" then return io.write "no locale" end
      io.write(tostring(accel.dumps(numbers) == bytes), " ", tostring(accel.loads(bytes)[1]))]],
      { LOCPATH = os.getenv "ACCEL_TEST_LOCALES" }
    )
    if result.out == "no locale" then return pending "needs the de_DE locale" end
    assert.equal("true 1,5", result.out)
  end)
end)

describe("a save that fails", function()
  local function refuses(message, value)
    local folder <close> = process.folder()
    local path = folder:write("old", "whole")
    assert.fails(message, accel.save, path, value)
    assert.equal("whole", process.read(path))
    for name in lfs.dir(folder.path) do
      assert.truthy(name == "old" or name:find "^%.%.?$", name)
    end
  end

  it("says where the bad value is", function()
    local cycle, closed = { list = {} }, accel.ones(1)
    cycle.list[1] = cycle
    native.release(closed)
    refuses("accel.save: value.list[1] contains itself", cycle)
    refuses('value["a b"][2] is a function, which cannot be saved', { ["a b"] = { 1, print } })
    refuses("value[1] is a FILE*, which cannot be saved", { io.stdout })
    refuses("value is a table with a metatable, which", setmetatable({}, {}))
    refuses("value has a table as a key", { [{}] = 1 })
    refuses("value.a has been closed", { a = closed })
    refuses("value is nil", nil)
    refuses("is nested more than 100 deep", nested(101, function(inner) return { inner } end))
    refuses(
      "is nested more than 100 deep",
      nested(100000, function(inner) return { x = inner } end)
    )
    assert.fails("path must be a string, got an array", accel.save, accel.ones(1), "path")
  end)

  it("refuses tables too large for a header", function()
    local mixed, line = { 1 }, ("x"):rep(1000)
    for i = 2, 100001 do
      mixed[i] = line
    end
    refuses("more than the 100 MB of a header", mixed)
  end)

  it("leaves the old file when memory runs out at any point", function()
    local _ <close> = machine.settings()
    local value = { accel.ones({ 3, 2 }, { device = "test" }), accel.ones({ 2, 3 }):t() }
    native.set_fault("cpu", "allocation")
    accel.dumps(value)
    local allocations = native.device("cpu").allocations
    assert.is_true(allocations >= 4)
    for first = 1, allocations do
      native.set_fault("cpu", "allocation", first, math.maxinteger)
      refuses("out of memory", value)
    end
  end)

  it("leaves the old file when the disk takes no more", function()
    local folder <close> = process.folder()
    local path = folder:write("old", "whole")
    for _, writer in ipairs { "save", "write_npy", "write_npz" } do
      local code = ("accel.%s(%q, { accel.ones(100000) })"):format(writer, path)
      local shell = 'trap "" XFSZ; ulimit -f 100; exec lua5.4 -l accel -e "$0"'
      local result = process.run { "sh", "-c", shell, code }
      assert.matches(writer .. ": cannot write .*old: File too large", result.err)
      assert.equal("whole", process.read(path))
    end
  end)
end)

describe("load", function()
  it("reads the safetensors package's files as a table of arrays", function()
    local arrays = accel.load "spec/fixtures/saved/plain.safetensors"
    local widened = {
      f32 = { "float16", "float32" },
      f64 = { "float64" },
      u8 = { "uint8" },
      i32 = { "int8", "int16", "uint16", "int32" },
      i64 = { "uint32", "int64", "uint64" },
    }
    for dtype, names in pairs(widened) do
      for _, name in ipairs(names) do
        assert.same(
          { dtype, { { 0, 1, 2 }, { 3, 4, 5 } } },
          { arrays[name].dtype, arrays[name]:totable() }
        )
      end
    end
    assert.close({ { false, true, true }, { 5, 0 } }, { arrays.bool[1], arrays.complex64[2][3] })
    assert.close({ { 1.5, -2 ^ 100, math.huge }, { 2.5 } }, { arrays.bfloat16, arrays.scalar })
    assert.same({ 0, 3 }, arrays.empty.shape)
  end)

  it("knows .npy and .npz by their content", function()
    local folder <close> = process.folder()
    local path = folder:write("a.csv", process.read "spec/fixtures/npy/i4.npy")
    assert.equal(23, accel.load(path)[2][3][4])
    assert.equal(23, accel.load("spec/fixtures/npy/deflated.npz").x[2][3][4])
    assert.fails("README.md is not a saved, safetensors, .npy or .npz", accel.load, "README.md")
    assert.fails("names picks from a .npz archive", accel.load, path, { names = { "x" } })
    assert.fails("has 224 bytes, more than max_bytes (200)", accel.load, path, { max_bytes = 200 })
    assert.fails("cuda", accel.loads, accel.dumps(1), { device = "cuda:99" })
    assert.fails("bytes must be a string, got nil", accel.loads)
  end)
end)
