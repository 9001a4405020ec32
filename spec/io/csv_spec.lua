local accel = require "accel"
local machine = require "spec.helpers.machine"
local process = require "spec.helpers.process"

local function read(contents)
  local folder <close> = process.folder()
  return accel.read_csv(folder:write("data.csv", contents))
end

describe("read_csv", function()
  it("tells integers, floats and text apart", function()
    local frame = read "n,x,zip,word,id\n1,2.5,00501,0x10,12345678901234567890\n-2,1e3,10001,NA,1\n"
    assert.same({ "n", "x", "zip", "word", "id" }, frame.names)
    assert.same({ "i64", { 1, -2 }, "f64", { 2.5, 1000 } }, {
      frame:col("n").dtype,
      frame:col("n"):totable(),
      frame:col("x").dtype,
      frame:col("x"):totable(),
    })
    assert.same(
      { { "00501", "10001" }, { "0x10", "NA" }, { "12345678901234567890", "1" } },
      { frame:col "zip", frame:col "word", frame:col "id" }
    )
  end)

  it("reads a missing number as NaN, and missing text as empty", function()
    local frame = read "x,t\n,a\n2,\nNA,b\n"
    assert.close({ { 0 / 0, 2, 0 / 0 }, { "a", "", "b" } }, { frame:col "x", frame:col "t" })
  end)

  it("reads what Lua prints for NaN and infinity, and no row for final blank lines", function()
    local frame = read "x\n-nan\n\n-inf\nInfinity\n\n\n"
    assert.close({ 0 / 0, 0 / 0, -1 / 0, 1 / 0 }, frame:col "x")
  end)

  it(
    "reads quotes",
    function()
      assert.same(
        { "a,b", 'say "hi"', "two\r\nlines", "" },
        read('t\n"a,b"\n"say ""hi"""\n"two\r\nlines"\n""'):col "t"
      )
    end
  )

  it("takes any line end, a byte-order mark, padding and blank rows", function()
    for _, contents in ipairs {
      "a,b\n1,2",
      "a,b\r\n1,2\r\n",
      "a,b\r1,2\r",
      "\xEF\xBB\xBFa,b\n\n1,2\n,\n",
      "a, b\n 1 , 2\n",
    } do
      assert.close({ { 1, 2 } }, read(contents):matrix { "a", "b" })
    end
    assert.equal(0, #read "a,b\n")
  end)

  it("takes tabs, semicolons with decimal commas, a true minus and a final separator", function()
    for _, contents in ipairs {
      "a\tb\n1.5\t-2",
      "a;b\n1,5;-2",
      "a;b\n1.5;-2",
      "a,b,\n1.5,\u{2212}2,",
    } do
      assert.close({ { 1.5, -2 } }, read(contents):matrix())
    end
    assert.same({ "1.200", "3,5" }, read("a;b\n1.200;0\n3,5;0"):col "a")
  end)

  it("warns when one cell turns numbers into text", function()
    local log <close> = machine.logged()
    assert.same({ "1", "#DIV/0!", "3" }, read("x,t\n1,a\n#DIV/0!,b\n3,7\n"):col "x")
    assert.equal(1, #log)
    assert.matches(
      'column "x" is mostly numbers, but is read as text for "#DIV/0!" in row 2',
      log[1]
    )
  end)

  it("names the line of a malformed file", function()
    assert.fails("data.csv, line 3: 1 cell, but the header has 2", read, "a,b\r\n1,2\r\n3\r\n")
    assert.fails("line 2: a quote is never closed", read, 'a\n"x\n')
    assert.fails("line 2: a quote is out of place in column 2", read, 'a,b\n1,x"y\n')
    assert.fails('line 1: two columns are named "a"', read, "a,a\n")
    assert.fails("line 2: this is not UTF-8 text", read, "a\nK\xF6ln\n")
    assert.fails("data.csv is empty", read, "")
    assert.fails(
      "accel.read_csv: cannot open no/such.csv: No such file",
      accel.read_csv,
      "no/such.csv"
    )
    assert.fails("cannot read spec: Is a directory", accel.read_csv, "spec")
  end)

  it("reads the earthquakes", function()
    local path = machine.data "points/earthquakes-23k.csv"
    if not path then return pending "needs ACCEL_TEST_DATA" end
    local frame = accel.read_csv(path)
    assert.same(
      { 23412, "01/02/1965", 145.616 },
      { #frame, frame:col("Date")[1], frame:col("Longitude")[1] }
    )
  end)
end)
