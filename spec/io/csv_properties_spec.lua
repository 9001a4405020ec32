-- Seeded random tables. Lua's tonumber and string.format are the C library's strtod and printf.
local accel = require "accel"
local csv = require "spec.helpers.csv"
local machine = require "spec.helpers.machine"
local native = require "accel.native"
local process = require "spec.helpers.process"
local source = require "accel.io.csv.source"

local read, write, pick, random = csv.read, csv.write, csv.pick, math.random

local function list_of(count, make)
  local list = {}
  for i = 1, count do
    list[i] = make(i)
  end
  return list
end

local function digits(count)
  return table.concat(list_of(count, function() return random(0, 9) end))
end

local function any_double()
  local value = string.unpack("d", string.pack("j", random(0)))
  return value == value and value or 0.0
end

local function assert_same_bits(expected, actual, words)
  assert.equal(#expected, #actual)
  for i, value in ipairs(actual:totable()) do
    if string.pack("d", value) ~= string.pack("d", expected[i]) then
      error(("%s gave %a, not %a"):format(words and words[i] or i, value, expected[i]))
    end
  end
end

describe("CSV numbers", function()
  before_each(function() math.randomseed(1) end)

  local makers = {
    function() return ("%.17g"):format(any_double()) end,
    function() return ("%." .. random(0, 25) .. "e"):format(any_double()) end,
    function() return pick { "", "-" } .. digits(random(0, 7)) .. "." .. digits(random(1, 9)) end,
    function() return pick { "", "-" } .. digits(random(1, 3)) .. "." .. digits(random(0, 32)) end,
    function() return "-0." .. ("0"):rep(random(0, 15)) .. digits(random(12, 20)) end,
    function() return digits(random(1, 20)) .. "e" .. random(-345, 310) end,
    function() -- on a tie between two doubles, or just past it
      local tail = pick { "", "0", "1", ("0"):rep(900) .. "1" }
      return random(1 << 52, (1 << 53) - 1) .. ".5" .. tail
    end,
  }

  it("are read as strtod reads them", function()
    for _, make in ipairs { function() return pick(makers)() end, table.unpack(makers) } do
      local words = list_of(4000, make)
      local expected = list_of(
        #words,
        function(i) return tonumber(words[i] .. (words[i]:find "[.e]" and "" or ".0")) end
      )
      local body = table.concat(words, ";1\n") .. ";1"
      csv.on_each_isa(function()
        assert_same_bits(expected, read("x;n\n" .. body):col "x", words)
        assert_same_bits(expected, read("x;n\n" .. body:gsub("%.", ",")):col "x", words)
        assert_same_bits(expected, read("x\r\n" .. table.concat(words, "\r\n")):col "x", words)
      end)
    end
  end)

  it("are not seen in words that only resemble them, wherever those stand", function()
    local words_like_numbers =
      ". - -. 1.2.3 1..2 1-2 --1 1e 1e+ e5 007 00 1x 0x10 1_0 1/2 1: 9223372036854775808"
    for word in words_like_numbers:gmatch "%S+" do
      for _, filler in ipairs { "12", "1.25", "0.12345678901234567" } do
        local words = list_of(60, function() return filler end)
        words[random(30, 50)] = word
        csv.on_each_isa(
          function() assert.same(words, read("x\n" .. table.concat(words, "\n")):col "x") end
        )
      end
    end
  end)

  it("are rounded once to f32", function()
    -- Just past the tie between 1 and the next f32, by less than a double can tell.
    local frame =
      read("x\n" .. ("0.5\n"):rep(40) .. ("1.00000005960464478\n"):rep(8), { types = "f32" })
    assert.close({ 0.5, 1 + 2 ^ -23 }, frame:col("x"):take { 30, 44 })
  end)

  it("survive a round trip, in no more digits than they need", function()
    local values = list_of(
      12000,
      function(i)
        return i <= 2098 and 2.0 ^ (i - 1075)
          or i % 2 == 0 and any_double()
          or random(1e9) / 10 ^ random(0, 12)
      end
    )
    local written = write { x = values }
    assert_same_bits(values, read(written):col "x")
    local i = 0
    for word in written:gmatch "\n([^\n]+)" do
      i = i + 1
      local count = #word:gsub("e.*", ""):gsub("%D", ""):match "^0*(.-)0*$"
      local shorter = count > 1 and tonumber(("%." .. count - 2 .. "e"):format(values[i]))
      if tonumber(word) ~= values[i] or shorter == values[i] then
        error(word .. " is wrong, or too long")
      end
    end
    local singles = accel.array(
      list_of(
        9000,
        function()
          return string.unpack(
            "f",
            string.pack("I4", random(0, 0x7F7FFFFF) >> random(0, 1) * 8)
          )
        end
      ),
      { dtype = "f32" }
    )
    local integers = list_of(9000, function() return random(0) // (1 << random(0, 62)) end)
    csv.on_each_isa(function()
      local back = read(write { f = singles, n = integers }, { types = { f = "f32" } })
      assert.close({ singles, integers }, { back:col "f", back:col "n" })
    end)
  end)
end)

describe("CSV tables", function()
  before_each(function() math.randomseed(2) end)

  it("survive a round trip, whatever their text", function()
    local parts = {
      "",
      "",
      " ",
      "'",
      '"',
      ",",
      ";",
      "\t",
      "|",
      "\n",
      "\r",
      "1",
      "007",
      "2020",
      ".",
      "-",
      "=",
      "NA",
      "inf",
      "e",
      "é",
      "#",
      "1,200",
      "\u{FEFF}",
    }
    local function any_text()
      return table.concat(list_of(random(0, 3), function() return pick(parts) end))
    end
    local makers = {
      any_text,
      function() return pick { "", "", "1", "NA", "'1", "-5", " ", "1.5", "'" } end,
      function() return "" end,
      function() return pick { 0 / 0, 0 / 0, 1.125, 2.0, -1 / 0 } end,
      function() return random(-9, 2030) end,
    }
    for _ = 1, 600 do
      local columns, rows = {}, random(1, 4)
      for _ = 1, random(1, 3) do
        columns[any_text():match "^[ \t]*(.-)[ \t]*$"] = list_of(rows, pick(makers))
      end
      local frame, options =
        accel.frame(columns), { guard = random(2) == 1, separator = pick { ",", ",", ";", "\t" } }
      local written = write(frame, options)
      local ok, back =
        pcall(read, written, { header = table.concat(frame.names):find "," and true })
      assert(ok, ("%q: %s"):format(written, back))
      assert.same({ frame.names, frame.types }, { back.names, back.types }, written)
      for name, values in pairs(columns) do
        assert.close(values, back:col(name), 0, written)
      end
    end
  end)

  it("give the same cells wherever the chunks are cut", function()
    local _ <close> = machine.settings()
    local folder <close> = process.folder()
    for _ = 1, 40 do
      local width, lines = random(1, 3), {}
      local cells = list_of(width, function() return {} end)
      for row = 1, random(1, 60) do
        local words = list_of(width, function(column)
          local cell = pick { "a", "b", "long word", ",", '"', "\n", "\r\n" }
            .. ("x"):rep(random(0, 1) * random(70))
            .. pick { "", "\n", '"' }
          cells[column][row] = cell
          return (cell:find '[,"\n]' or random(4) == 1) and '"' .. cell:gsub('"', '""') .. '"'
            or cell
        end)
        lines[row] = table.concat(words, ",")
          .. pick { "\n", "\r\n", "\r" }
          .. (width > 1 and random(40) == 1 and ",\n" or "")
      end
      local opened <close> = source.open(folder:write("data.csv", table.concat(lines)), {})
      local readings = list_of(width, function() return { kind = "text" } end)
      csv.on_each_isa(function()
        for _, chunk_bytes in ipairs { 1, 2, 3, 17, 64, 65, 300, 1000, 0 } do
          native.set_threads(random(3))
          local dialect =
            { separator = ",", quotes = true, width = width, chunk_bytes = chunk_bytes }
          for column, result in
            ipairs(assert(native.csv_read(opened.text, 0, #opened.text, dialect, readings)))
          do
            assert.close(
              cells[column],
              list_of(#result.values, function(i) return result.labels[result.values[i]] end)
            )
          end
        end
      end)
    end
  end)

  it("change type, and report the first flaw, far past the rows that were sampled", function()
    local _ <close> = machine.settings()
    local rows = "a,b,c,t\n" .. ('1,2,3,"x\ny"\n'):rep(1e5)
    for threads = 1, 3 do
      native.set_threads(threads)
      local frame, log = read(rows .. ",,,\nNA,2.5,oops,z\n")
      assert.same({ a = "f64", b = "f64", c = "text", t = "text" }, frame.types)
      assert.same({ 100001, { a = 1, b = 2, c = "3", t = "x\ny" } }, { #frame, frame:row(-2) })
      assert.matches('for "oops" in row 100001', log[1])
      assert.fails(
        "line 200002: a quote is out of place in column 3",
        read,
        rows .. '1,2,3",x\n1\n' .. rows,
        { columns = { "a" } }
      )
    end
  end)

  it("are read alike by every parser when damaged, or refused alike", function()
    local whole = "n,x,t\n" .. ('12,-1.25,"a ""b"", c"\r\n-7,0.12345678901234567,word\n'):rep(12)
    local refused = 0
    for _ = 1, 400 do
      local contents, outcomes = whole, {}
      for _ = 1, random(3) do
        local at = random(#contents)
        contents = contents:sub(1, at - 1)
          .. pick { "", '"', ",", "\n", "\r", " ", ".", "-", "0", "\0", "\xFF" }
          .. contents:sub(at + random(0, 2))
      end
      csv.on_each_isa(function()
        local ok, result = pcall(read, contents)
        table.insert(
          outcomes,
          ok and write(result)
            or assert(result:match "accel.read_csv: .*data.csv(, line %d+: .*)", result)
        )
        refused = refused + (ok and 0 or 1)
      end)
      assert.equal(outcomes[1], outcomes[#outcomes], contents)
    end
    assert.is_true(refused > 50)
  end)
end)
