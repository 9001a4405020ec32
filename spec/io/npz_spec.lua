local accel = require "accel"
local machine = require "spec.helpers.machine"
local native = require "accel.native"
local process = require "spec.helpers.process"
local samples = require "spec.io.samples"
local writer = require "accel.io.zip.writer"

local function path_of(name) return "spec/fixtures/npy/" .. name .. ".npz" end

local function written(arrays, options)
  local folder <close> = process.folder()
  accel.write_npz(folder.path .. "/data", arrays, options)
  return process.read(folder.path .. "/data")
end

-- With another number at `offset` in the last entry of the directory.
local function with_entry_field(bytes, offset, value)
  local at = bytes:match "^.*()PK\1\2" + offset
  return bytes:sub(1, at - 1) .. ("<I4"):pack(value) .. bytes:sub(at + 4)
end

describe("read_npz", function()
  it("reads each of NumPy's numeric types in either byte order and memory order", function()
    local types = { f2 = "f32", f4 = "f32", f8 = "f64", c8 = "c64", c16 = "c128", b1 = "bool" }
    types.u1, types.i1, types.i2, types.u2, types.i4 = "u8", "i32", "i32", "i32", "i32"
    local count = 0
    for name, a in pairs(accel.read_npz(path_of "layouts")) do
      local code = name:match "%w+"
      assert.same({ name, types[code] or "i64", { 2, 3, 4 } }, { name, a.dtype, a.shape })
      for i, value in ipairs(a:reshape(-1)) do
        local number = code:find "c" and { i - 1, 2 - 2 * i } or i - 1
        assert.close(code == "b1" and i % 2 == 0 or code ~= "b1" and number, value, 0, name)
      end
      count = count + 1
    end
    assert.equal(56, count)
  end)

  it("keeps the ends of each type, and text", function()
    local edges = accel.read_npz(path_of "edges")
    for bytes, most in pairs { 127, 32767, [4] = 2147483647, [8] = math.maxinteger } do
      assert.same({ -most - 1, most }, edges["i" .. bytes]:totable())
      assert.same({ 0, bytes == 8 and most or 2 * most + 1 }, edges["u" .. bytes]:totable())
    end
    local halves = { 65504, 2 ^ -14, 2 ^ -24, -1023 * 2 ^ -24, 0, math.huge, -math.huge, 0 / 0 }
    assert.close(halves, edges.f2)
    assert.equal(-math.huge, 1 / edges.f2[5])
    assert.equal("\0\1\1\1", native.read_bytes(edges.b1))
    local words = { "Lima", "", "Tromsø", "東京🗼" }
    assert.same(
      { words, words, { "a\0b", "\255" }, "one" },
      { edges.words, edges.big_words, edges.byte_words, edges.word }
    )
  end)

  for _, kind in ipairs { "stored", "deflated", "zip64" } do
    local whole = process.read(path_of(kind))

    it("reads a " .. kind .. " archive", function()
      local x, y =
        accel.read_npy "spec/fixtures/npy/f4.npy", accel.array({ 0, 1, 2 }, { dtype = "i64" })
      assert.same(
        samples.exact { x = x, ["größe/y"] = y },
        samples.exact(accel.read_npz(path_of(kind)))
      )
    end)

    it("never misreads a " .. kind .. " archive that is cut or has a byte changed", function()
      local expected = samples.exact(accel.loads(whole))
      for at = 1, #whole do
        assert.fails("accel.loads: ", accel.loads, whole:sub(1, at - 1))
        for _, bits in ipairs { 1, 0x80, 0xff } do
          local ok, found = pcall(accel.loads, samples.flip(whole, at, bits))
          if ok then assert.same(expected, samples.exact(found)) end
          if not ok then assert.matches("^accel.loads: .*the string", found) end
        end
      end
    end)
  end

  it("refuses what accel cannot hold, but reads the rest by name", function()
    local function read(name) return accel.read_npz(path_of "refused", { names = { name } }) end
    assert.close({ 0, 1, 2 }, read("fine").fine)
    assert.fails(
      '"objects.npy" in ' .. path_of "refused" .. " holds Python objects",
      read,
      "objects"
    )
    assert.fails("holds records", read, "records")
    assert.fails("holds dates", read, "dates")
    assert.fails("a uint64 too large for i64", read, "huge")
    assert.fails("has 9 axes", read, "axes")
    assert.fails("only a vector of text", read, "grid")
    assert.fails('no array named "fin"; did you mean "fine"?', read, "fin")
    assert.fails("is packed by method 12", accel.read_npz, path_of "bzip2")
    assert.fails("is not a .npz archive but a .npy", accel.read_npz, "spec/fixtures/npy/f4.npy")
  end)

  it("refuses a zip bomb before allocating", function()
    math.randomseed(3)
    local _ <close> = machine.settings()
    local zeros = written({ a = accel.zeros(100000) }, { compress = true })
    local noise = written({ a = samples.dense({ 1500000 }, "u8") }, { compress = true })
    local pair = written { a = { 1 }, b = { 2 } }
    native.set_fault("cpu", "allocation")
    assert.fails(
      "claims 4000000000 bytes from",
      accel.loads,
      with_entry_field(zeros, 24, 4000000000)
    )
    assert.fails(
      "more than max_bytes (1073741824)",
      accel.loads,
      with_entry_field(noise, 24, 1500000000)
    )
    assert.fails("unpacks to 800128 bytes, more than", accel.loads, zeros, { max_bytes = 8e5 })
    assert.fails("is cut short", accel.loads, with_entry_field(zeros, 24, 1000))
    assert.fails("overlaps", accel.loads, with_entry_field(pair:gsub("b%.npy", "a.npy"), 42, 0))
    assert.fails('it has "a" twice', accel.loads, (pair:gsub("b%.npy", "a.npy")))
    assert.equal(0, native.device("cpu").allocations)
    assert.equal(100000, #accel.loads(zeros, { max_bytes = 800128 }).a)
  end)
end)

describe("write_npz", function()
  for _, device in ipairs(machine.devices) do
    it("keeps every bit, stored or deflated, on " .. device, function()
      math.randomseed(4)
      for round = 1, 30 do
        local arrays = { large = round <= 2 and samples.dense({ 300001 }, "c64"):to(device) or nil }
        for i = 1, math.random(0, 4) do
          arrays["é " .. i .. ".npy"] = samples.array(device)
        end
        local back =
          accel.loads(written(arrays, { compress = round % 2 == 0 }), { device = device })
        assert.same(samples.exact(arrays), samples.exact(back))
        for _, a in pairs(back) do
          assert.equal(device, a.device)
        end
      end
    end)
  end

  it("names a list's items as NumPy does, and a frame's columns by their names", function()
    local listed = accel.loads(written { { 1 }, { 2 }, n = 3 })
    assert.close({ { 1 }, { 2 }, { 3 } }, { listed.arr_0, listed.arr_1, listed.n })
    local frame = accel.frame { city = { "Oslo", "Lima" }, n = { 1, 2 } }
    assert.same(samples.exact(frame), samples.exact(accel.frame(accel.loads(written(frame)))))
  end)

  it("turns to zip64 past its limits", function()
    local limits, arrays =
      writer.limits, { a = accel.ones(40), b = accel.ones(2), c = accel.ones(1) }
    finally(function() writer.limits = limits end)
    for _, lowered in ipairs { { bytes = 200, members = 9 }, { bytes = 1e9, members = 3 } } do
      writer.limits = lowered
      assert.truthy(written(arrays):find "PK\6\6")
      assert.same(samples.exact(arrays), samples.exact(accel.loads(written(arrays))))
    end
  end)

  it("says what is wrong", function()
    assert.fails("arrays must be a table of named arrays, got an array", written, accel.ones(1))
    assert.fails("accel.write_npz: arrays.f must be an array or a table", written, { f = print })
    assert.fails("an array's name must be UTF-8 text", written, { ["\255"] = { 1 } })
    assert.fails('two arrays are named "arr_0"', written, { { 1 }, arr_0 = { 2 } })
  end)
end)
