-- Streams of .npy files, saved values, and arrays in memory.
local accel = require "accel"
local process = require "spec.helpers.process"
local samples = require "spec.stream.samples"
local values = require "spec.io.samples"

local collect, comparable = samples.collect, samples.comparable

describe("a stream of .npy", function()
  it("reads NumPy's files of each type, order and version", function()
    for name in ("f4 f8 i4 i8 u1 half fortran version3"):gmatch "%S+" do
      local source = accel.stream("spec/fixtures/npy/" .. name .. ".npy", { rows = 1 })
      assert.same({ { 3, 4 }, 2 }, { source.row_shape, source:length() })
      assert.close(accel.arange(0, 24):reshape(2, 3, 4), collect(source), 0, name)
    end
    assert.same({ 2.5 }, collect(accel.stream "spec/fixtures/npy/scalar.npy"))
    assert.same({}, collect(accel.stream "spec/fixtures/npy/empty.npy"))
  end)

  it("gives any list of files, and its shards, as the rows in order", function()
    local folder <close> = process.folder()
    math.randomseed(5)
    for _, dtype in ipairs(values.DTYPES) do
      local shape, paths, all = { 0, math.random(3), math.random(2) == 1 and 2 or nil }, {}, {}
      for i = 1, math.random(4) do
        shape[1], paths[i] = math.random(0, 9), ("%s/%s%d"):format(folder.path, dtype, i)
        local a, layout = values.dense(shape, dtype), math.random(4)
        if layout == 4 then
          accel.save(paths[i], a)
        else
          accel.write_npy(paths[i], a, ({ {}, { order = "F" }, { byte_order = "big" } })[layout])
        end
        table.move(a:totable(), 1, #a, #all + 1, all)
      end
      local source, shards, size = accel.stream(paths, { rows = math.random(5) }), {}, math.random(5)
      assert.same({ dtype, comparable(all) }, { source.dtype, comparable(collect(source)) })
      for rank = 1, size do
        local rows = collect(source:shard(rank, size))
        assert.is_true(math.abs(#rows - #all / size) < 1)
        table.move(rows, 1, #rows, #shards + 1, shards)
      end
      assert.same(comparable(all), comparable(shards))
    end
  end)

  it("picks, names and converts columns, and mixes types as NumPy would", function()
    local folder <close> = process.folder()
    local a, b = folder.path .. "/a", folder.path .. "/b"
    accel.write_npy(a, { { 1, 2, 3 }, { 4, 5, 6 } })
    accel.write_npy(b, accel.array({ { 7.5, 8, 9 } }, { dtype = "f32" }))
    local source = accel.stream({ a, b }, { columns = { 3, 1, 2 } })
    local picked = collect(source:select { 2, 3 })
    assert.same(comparable { { 1.0, 2.0 }, { 4.0, 5.0 }, { 7.5, 8.0 } }, comparable(picked))
    source = accel.stream(a, { names = { "p", "q", "r" }, columns = { "r", 1 }, dtype = "f32" })
    assert.same({ { "r", "p" }, { r = "f32", p = "f32" } }, { source.names, source.types })
    assert.same({ r = { 3, 6 }, p = { 1, 4 } }, collect(source))
    local shown = 'stream of 2 rows ("r" f32, "p" f32) from %s, 1048576 at a time'
    assert.equal(shown:format(a), tostring(source))
  end)

  it("takes named columns out of rows of any type, order and width", function()
    local folder <close> = process.folder()
    local path = folder.path .. "/a"
    math.randomseed(6)
    for i, dtype in ipairs(values.DTYPES) do
      local shape, names = ({ { 9, 5 }, { 1100, 70 }, { 3, 1 } })[i % 3 + 1], {}
      for column = 1, shape[2] do
        names[column] = "c" .. column
      end
      local a, picks = values.dense(shape, dtype), { shape[2], shape[2] > 1 and 2 or nil }
      accel.write_npy(path, a, { order = i == 2 and "F" or "C", byte_order = i > 4 and "big" or "little" })
      local read = collect(accel.stream(path, { names = names, columns = picks, rows = shape[1] - 1 }))
      for _, column in ipairs(picks) do
        assert.same(comparable(a:slice({}, column)), comparable(read[names[column]]))
      end
    end
  end)

  it("gives the right rows when the threads of the work read ahead", function()
    local folder <close> = process.folder()
    local path, rows, total = folder.path .. "/a", 1 << 19, 0
    accel.write_npy(path, accel.arange(1, 4 * rows + 1):astype "f32")
    for chunk, first_row in accel.stream(path, { rows = rows }):chunks() do
      total = total + chunk:astype("f64"):eq(accel.arange(first_row, first_row + rows)):sum()
    end
    assert.equal(4 * rows, total)
  end)

  it("closes a chunk at the next step, and leaves a view of it whole", function()
    local folder <close> = process.folder()
    local path, chunks, views = folder.path .. "/a", {}, {}
    accel.write_npy(path, accel.arange(1, 13))
    for chunk in accel.stream(path, { rows = 2 }):chunks() do
      chunks[#chunks + 1], views[#views + 1] = chunk, chunk:slice {}
    end
    assert.close(accel.arange(1, 13):reshape(6, 2), views)
    assert.fails("the array has been closed", function() return chunks[1]:sum() end)
  end)
end)

describe("a stream of a saved file", function()
  it("gives a frame's columns, with one set of codes for all files", function()
    local folder <close> = process.folder()
    local a, b, codes = folder.path .. "/a", folder.path .. "/b", {}
    accel.save(a, accel.frame { t = { "x", "y", "x" }, n = { 1, 2, 3 } })
    accel.save(b, accel.frame({ t = { "z", "x" }, n = { 4.5, 5 } }, { names = { "t", "n" } }))
    local source = accel.stream({ a, b, folder:write("c", "n,t\n6,y\n") }, { rows = 2 })
    assert.same({ t = { "x", "y", "x", "z", "x", "y" }, n = { 1, 2, 3, 4.5, 5, 6 } }, collect(source))
    for chunk in source:chunks() do
      codes[#codes + 1] = chunk:codes("t"):totable()
    end
    assert.same({ { 1, 2 }, { 1, 3 }, { 1, 2 } }, codes)
  end)

  it("keeps many labels, which lie in tensors of their own", function()
    local folder <close>, labels = process.folder(), {}
    for i = 1, 200 do
      labels[i] = "label " .. i
    end
    accel.save(folder.path .. "/a", accel.frame { t = labels })
    assert.same({ t = labels }, collect(accel.stream(folder.path .. "/a", { rows = 64 })))
  end)

  it("takes another program's single tensor", function()
    local folder <close> = process.folder()
    local json = '{"w":{"dtype":"I16","shape":[3],"data_offsets":[0,6]}}'
    local path = folder:write("a", ("<s8i2i2i2"):pack(json, -1, 2, 300))
    assert.same({ -1, 2, 300 }, collect(accel.stream(path, { rows = 2 })))
  end)

  it("refuses damage, and what is neither array nor frame", function()
    local folder <close> = process.folder()
    local function read(bytes) return collect(accel.stream(folder:write("a", bytes))) end
    local bytes = accel.dumps(accel.frame { t = { "x", "y" } })
    assert.fails("its checksum does not match", read, values.flip(bytes, #bytes, 1))
    local json, data = values.split(bytes)
    assert.fails("has a code with no label", read, values.seal(json, data:gsub("\2", "\3")))
    assert.fails("holds neither an array nor a frame", read, accel.dumps { x = accel.ones(2) })
  end)
end)

describe("accel.stream", function()
  it("takes an array or a frame from any device", function()
    local a = accel.arange(0, 12):reshape(3, 4):t()
    assert.close(a, collect(accel.stream(a:to "test", { rows = 3 })))
    local frame = accel.frame { t = { "a", "b", "a" }, x = { 1, 2, 3 } }
    assert.same(frame:totable(), collect(accel.stream(frame:to "test", { rows = 2 })))
  end)

  it("names what is wrong", function()
    local folder <close> = process.folder()
    local function written(name, value)
      accel.write_npy(folder.path .. "/" .. name, value)
      return folder.path .. "/" .. name
    end
    local narrow, wide = written("narrow", accel.eye(2)), written("wide", accel.eye(3))
    local csv = folder:write("csv", "a,b\n1,2\n")
    for problem, arguments in pairs {
      ["wide has rows of shape 3, but " .. narrow .. " has rows of shape 2"] = { { narrow, wide } },
      ["csv has named columns, but"] = { { narrow, csv } },
      ["source must be a path, a list of paths, an array or a frame, got 7"] = { 7 },
      ["got an empty list"] = { {} },
      ["got 3 at [2]"] = { { narrow, 3 } },
      ["absent: No such file or directory"] = { folder.path .. "/absent" },
      ["is not a regular file"] = { folder.path },
      ["is cut short"] = { folder:write("cut", process.read(wide):sub(1, -2)) },
      ["holds text"] = { written("text", { "a" }) },
      ["zip archive"] = { "spec/fixtures/npy/stored.npz" },
      ["rows must be an integer >= 1"] = { wide, { rows = 0 } },
      ["there is no column 4 among 3"] = { wide, { columns = { 4 } } },
      ['an array has no column "x"'] = { wide, { columns = { "x" } } },
      ["columns is empty"] = { csv, { columns = {} } },
      ["names has 1, but"] = { wide, { names = { "x" } } },
      ['names has "x" twice'] = { narrow, { names = { "x", "x" } } },
      ["the option separator is for CSV"] = { wide, { separator = ";" } },
      ["holds complex numbers"] = { "spec/fixtures/npy/c8.npy", { dtype = "f32" } },
    } do
      assert.fails(problem, accel.stream, table.unpack(arguments))
    end
    local source = accel.stream(csv)
    assert.fails('stream:select: the stream has no column "c"', source.select, source, { "c" })
    assert.same({ "b" }, source:select("b").names)
    assert.fails("stream:shard: rank must be an integer from 1 to 2", source.shard, source, 3, 2)
  end)
end)
