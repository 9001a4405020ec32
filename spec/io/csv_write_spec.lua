local accel = require "accel"
local csv = require "spec.helpers.csv"
local lfs = require "lfs"
local process = require "spec.helpers.process"

local read, write = csv.read, csv.write
local NAN = 0 / 0

describe("write_csv", function()
  local frame = accel.frame { n = { 1, -20 }, t = { 'a "b", c', "d" }, x = { 2.0, NAN } }

  it("writes frames, tables of columns, matrices and vectors", function()
    assert.equal('n,t,x\n1,"a ""b"", c",2.0\n-20,d,\n', write(frame:to "test"))
    assert.equal(
      "a,b\ntrue,0.1\n",
      write { b = accel.array({ 0.1 }, { dtype = "f32" }), a = { true } }
    )
    assert.equal(
      "column1,column2\n1.0,3.0\n2.0,4.0\n",
      write(accel.array({ { 1, 2 }, { 3, 4 } }):t())
    )
    assert.equal("1.5\nNaN\n", write({ 1.5, NAN }, { header = false }))
    assert.equal("9007199254740993,2\n", write({ { (1 << 53) + 1, 2 } }, { header = false }))
    assert.equal("n,t,x\n", write(frame:head(0)))
  end)

  it("follows its options, and the file's name", function()
    local options = {
      columns = { "x", "n" },
      names = { "a", "b" },
      decimal = ",",
      na = "NA",
      bom = true,
      line_end = "\r\n",
    }
    assert.equal("\u{FEFF}a;b\r\n2,0;1\r\nNA;-20\r\n", write(frame, options))
    assert.equal("n\tx\n1\t2.0\n-20\t\n", write(frame:drop "t", nil, "data.TSV"))
    assert.equal(
      "t\n2024-01-31T14:30:00Z\n1969-12-31T23:59:59.750000Z\n",
      write({ t = { 1706711400, -0.25 } }, { dates = { "t" } })
    )
  end)

  -- The digits are those of Python's repr.
  it("writes the shortest digits", function()
    for word in
      ([[0.1 -0.0 5e-324 2.2250738585072014e-308 1.7976931348623157e308 1e23 1e16
      1e-5 0.0001 9007199254740992.0 0.30000000000000004 1234567890123456.8
      9.5367431640625e-7]]):gmatch "%S+"
    do
      assert.equal(word .. "\n", write({ tonumber(word) }, { header = false }))
    end
    assert.equal("x\ninf\n-inf\n", write { x = { 1 / 0, -1 / 0 } })
    assert.equal("x\n-9223372036854775808\n0\n", write { x = { math.mininteger, 0 } })
  end)

  it("writes one gzip member that gzip reads #slow", function()
    local data = { x = accel.random.new(1):normal(1100000) }
    local packed = write(data, nil, "data.csv.gz")
    assert.is_true(process.run({ "gzip", "-d", input = packed }).out == write(data))
    assert.is_true(accel.array_equal(data.x, read(packed):col "x"))
    assert.equal(
      "x\n",
      process.run({ "gzip", "-d", input = write({ x = {} }, { gzip = true }) }).out
    )
  end)

  it("guards formulas, and the reader takes the guard off", function()
    local texts = { "=1+1", "@SUM(A1)", " +x", "-2+3", "\t=x", "'=y", "-5", "-", "'tis" }
    local written = write { ["=name"] = texts }
    assert.equal(
      [["'=name"|"'=1+1"|"'@SUM(A1)"|"' +x"|"'-2+3"|"'>=x"|"''=y"|-5|-|'tis|]],
      (written:gsub("\n", "|"):gsub("\t", ">"))
    )
    assert.same({ ["=name"] = texts }, read(written):totable())
    assert.equal("'=1+1", read(written, { unguard = false }):col("'=name")[1])
    local bare = write({ ["=name"] = texts }, { guard = false })
    assert.matches("^=name\n=1%+1\n@SUM", bare)
    assert.same({ ["=name"] = texts }, read(bare):totable())
  end)

  it("marks text only where it would come back as numbers", function()
    assert.equal('t\n"\'10001"\n"\'NA"\n', write { t = { "10001", "NA" } })
    assert.equal("t\n10001\nNA\n", write({ t = { "10001", "NA" } }, { mark_text = false }))
    assert.equal("t\n10001\n00501\n", write { t = { "10001", "00501" } })
    assert.equal('t,x\n"",1\n', write { t = { "" }, x = { 1 } })
    assert.same({ "10001" }, read(write(accel.frame({ t = { "10001", "Lima" } }):head(1))):col "t")
  end)

  it("refuses what it cannot write, and leaves the old file whole", function()
    local folder <close> = process.folder()
    local path = folder:write("data.csv", "old")
    for message, arguments in pairs {
      ['accel.write_csv: row 2 of column "t" is not UTF-8 text'] = { { t = { "a", "\xF6" } } },
      ["is outside the years 1 to 9999"] = { { t = { 1e18 } }, { dates = { "t" } } },
      ['column "z" is complex'] = { { z = accel.zeros(1, { dtype = "c64" }) } },
      ["got shape 1x1x1"] = { accel.zeros { 1, 1, 1 } },
      ["data has no columns"] = { accel.frame {} },
      ["data must be an array or a table, got 5"] = { 5 },
      ["names has 1, but there are 3 columns"] = { frame, { names = { "a" } } },
      ['separator and decimal are both ","'] = { frame, { separator = ",", decimal = "," } },
      ["na must be one cell"] = { frame, { na = "a,b" } },
    } do
      assert.fails(message, accel.write_csv, path, table.unpack(arguments))
    end
    local script = [[trap "" XFSZ; ulimit -f 8
      exec lua5.4 -l accel -e "accel.write_csv('$1', accel.ones(1e5))"]]
    assert.matches(
      "cannot write .*File too large",
      process.run({ "sh", "-c", script, "sh", path }).err
    )
    local entries = 0
    for _ in lfs.dir(folder.path) do
      entries = entries + 1
    end
    assert.same({ "old", 3 }, { process.read(path), entries })
  end)
end)
