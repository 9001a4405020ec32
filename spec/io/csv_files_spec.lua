-- From a file's bytes to its text: encodings, gzip, pipes and limits; and real files.
local accel = require "accel"
local csv = require "spec.helpers.csv"
local lfs = require "lfs"
local machine = require "spec.helpers.machine"
local native = require "accel.native"
local process = require "spec.helpers.process"

local read = csv.read

local function gzip(contents) return process.run({ "gzip", input = contents }).out end

local function encode(contents, unit)
  local units = {}
  for _, code in utf8.codes(contents) do
    local is_pair = code > 0xFFFF and unit:find "2"
    if is_pair then table.insert(units, unit:pack(0xD7C0 + (code >> 10))) end
    table.insert(units, unit:pack(is_pair and 0xDC00 + code % 1024 or code))
  end
  return table.concat(units)
end

describe("read_csv", function()
  local contents, expected = "t\tx\r\nKöln 😎\t1.5\r\n", { t = { "Köln 😎" }, x = { 1.5 } }

  it("knows UTF-16 and UTF-32, and gzip by its content", function()
    for _, bytes in ipairs {
      encode("\u{FEFF}" .. contents, "<I2"),
      encode("\u{FEFF}" .. contents, ">I2"),
      encode("\u{FEFF}" .. contents, "<I4"),
      encode(contents, "<I2"),
      encode(contents, ">I2"),
      gzip(contents),
      gzip(contents:sub(1, 7)) .. gzip(contents:sub(8)) .. "\0\0",
      gzip(encode("\u{FEFF}" .. contents, "<I2")),
    } do
      assert.same(expected, read(bytes):totable())
    end
  end)

  it("falls back on Windows-1252, and takes any other encoding by name", function()
    assert.same({ "Köln €" }, read("t\nK\xF6ln \x80\n"):col "t")
    local moscow = "t\n\xCC\xEE\xF1\xEA\xE2\xE0\n"
    assert.same({ "Москва" }, read(moscow, { encoding = "Windows-1251" }):col "t")
    assert.matches("give the option encoding", select(2, read(moscow))[1])
    assert.fails(
      "line 2: this is not UTF-8 text, at character 1",
      read,
      moscow,
      { encoding = "utf8" }
    )
    assert.fails("line 3: this is not UTF-16LE text", read, encode(contents, "<I2") .. "x")
  end)

  it("checks characters that straddle the threads' pieces", function()
    for shift = 0, 3 do
      local long = ("x"):rep(shift) .. ("😎"):rep(300000)
      assert.is_true(read("t\n" .. long):col("t")[1] == long)
    end
    assert.fails(
      "line 3: this is not UTF-8",
      read,
      "ä\n" .. ("x"):rep(1 << 21) .. "\n\xED\xA0\x80"
    )
  end)

  it("refuses what is not a table of text", function()
    local packed = gzip(contents)
    assert.fails("its gzip data is cut short", read, packed:sub(1, -3))
    assert.fails("its gzip data is damaged", read, packed:sub(1, -9) .. ("x"):rep(8))
    assert.fails("other bytes follow", read, packed .. "more")
    assert.fails("is a zip archive or an .xlsx workbook", read, "PK\3\4\20\0")
    assert.fails("this is not text", read, "\127ELF\2\1\1\0\0\0\0\0\0\0\0\0")
    assert.fails("more than 10 bytes of text", read, contents, { max_bytes = 10 })
    assert.fails("more than 999 bytes of text", read, gzip(contents:rep(99)), { max_bytes = 999 })
  end)

  it("refuses a gzip bomb, and impossible sizes #slow", function()
    assert.fails("like a gzip bomb", read, gzip(("0\n"):rep(1 << 19)):rep(4000))
    assert.fails("at most 1048576 columns", read, ("a,"):rep(1 << 20) .. "a\n")
    local names = {}
    for i = 1, 20000 do
      names[i] = "c" .. i
    end
    local header = table.concat(names, ",") .. "\n"
    assert.equal(0, #read(header .. ("\n"):rep(1 << 22)))
    assert.fails("cannot fit in memory", read, header .. ("1\n"):rep(1 << 24), { fill = true })
  end)

  it("reads a pipe", function()
    local script =
      [[gzip | lua5.4 -e 'io.write(require("accel").read_csv("/dev/stdin"):col("x"):sum())']]
    assert.equal(
      "300000",
      process.run({ "sh", "-c", script, input = "x\n" .. ("3\n"):rep(1e5) }).out
    )
  end)

  it("stops waiting for a pipe at Ctrl-C", function()
    -- The writer signals once more than a pipe holds has been read, and then stays silent.
    local script = [[mkfifo "$1/pipe"
      (yes 1 | head -c 1000000; kill -INT $$; while kill -0 $$; do sleep 0.1; done) >"$1/pipe" &
      exec lua5.4 -l accel -e "accel.read_csv '$1/pipe'"]]
    local folder <close> = process.folder()
    assert.matches(
      "interrupted!",
      process.run({ "timeout", "60", "sh", "-c", script, "sh", folder.path }).err
    )
  end)

  it("leaks nothing, whichever allocations fail #slow", function()
    local _ <close> = machine.settings()
    local folder <close> = process.folder()
    local path = folder:write("data.csv", gzip(encode(contents, "<I2")))
    local before, failures = machine.live_buffers "cpu", 0
    local function copy()
      accel.write_csv(path .. ".gz", accel.read_csv(path))
      return accel.read_csv(path .. ".gz"):totable()
    end
    for first = 1, 100 do
      native.set_fault("cpu", "allocation", first, first) -- which a collection makes good
      assert.same(expected, copy())
      native.set_fault("cpu", "allocation", first, math.maxinteger)
      local ok, problem = pcall(copy)
      if not ok then assert.matches("out of memory", problem) end
      failures = failures + (ok and 0 or 1)
    end
    assert.same({ before, true }, { machine.live_buffers "cpu", failures > 20 })
  end)
end)

describe("read_csv on real files", function()
  -- The suites' JSON holds only strings, lists and objects.
  local function read_json(path)
    local source = process.read(path):gsub('\\"', "\\34"):gsub(
      '("[^"]*")(:?)([^"]*)',
      function(word, colon, rest)
        return (colon == ":" and "[" .. word .. "]=" or word)
          .. rest:gsub("%[", "{"):gsub("%]", "}")
      end
    )
    source = source:gsub(
      '^[^"]*',
      function(start) return start:gsub("%[%s*%]", "{}"):gsub("^%[%s*%[", "{{"):gsub("^%[", "{") end
    )
    return assert(load("return " .. source:gsub("\\34", "\\034"), path, "t", {}))()
  end

  it("gives the cells that two conformance suites expect", function()
    if not machine.data "csv" then return pending "needs ACCEL_TEST_DATA" end
    local checked = 0
    for _, suite in ipairs { "csv/csv-spectrum", "csv/csv-test-data" } do
      for name in lfs.dir(machine.data(suite)) do
        local path = machine.data(suite .. "/" .. name)
        if name:find "%.json$" then
          local rows = read_json(path)
          local is_list = rows[1] and rows[1][1] ~= nil
          local frame = read(
            process.read((path:gsub("json$", "csv"))),
            { types = "text", header = not is_list }
          )
          for i, row in ipairs(is_list and rows or {}) do
            rows[i] = { column1 = row[1], column2 = row[2], column3 = row[3] }
          end
          -- On purpose: a blank line after a column's last value only ends the file.
          if name == "empty-one-column.json" then rows[2] = nil end
          assert.same(rows, frame:totable { records = true }, name)
          checked = checked + 1
        end
      end
    end
    assert.equal(29, checked)
  end)

  it("refuses their malformed files", function()
    if not machine.data "csv" then return pending "needs ACCEL_TEST_DATA" end
    for name, message in pairs {
      ["header-less-fields"] = "line 2: 2 cells, but the header has 3; column 3 is missing",
      ["header-more-fields"] = "line 2: 4 cells, but the header has 3; column 4 is extra",
      ["header-no-header"] = "is empty",
      ["header-wrong-header"] = 'has no column "foo"',
      ["missing-quote"] = "line 2: a quote is never closed in column 2",
      ["quotes-with-unescaped-quote"] = "line 2: a quote is out of place in column 2",
      ["unescaped-quote"] = "line 2: a quote is out of place in column 2",
    } do
      local path = machine.data("csv/csv-test-data/bad-" .. name .. ".csv")
      assert.fails(message, accel.read_csv, path, { columns = { "foo", "bar", "baz" } })
    end
  end)

  it("reads the earthquakes and the postal codes as pandas does", function()
    local path = machine.data "points/earthquakes-23k.csv"
    if not path then return pending "needs ACCEL_TEST_DATA" end
    local frame = accel.read_csv(path)
    assert.same(
      { 23412, "01/02/1965", 145.616 },
      { #frame, frame:col("Date")[1], frame:col("Longitude")[1] }
    )
    assert.equal(
      17090398253756,
      accel.read_csv(path, { dates = { "Date" } }):col("Date"):floor():sum()
    )
    local codes = accel.read_csv(machine.data "points/zipcodes.csv")
    assert.same(
      { 42049, "00501", 2232 },
      { #codes, codes:row(1).zip_code, codes:isin("state", "NY"):sum() }
    )
  end)
end)
