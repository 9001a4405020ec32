local accel = require "accel"
local elements = require "spec.adapters.cases.elements"
local machine = require "spec.helpers.machine"
local outcome = require "spec.adapters.outcome"
local process = require "spec.helpers.process"

-- Lua's sort picks some pivots by the clock, so lists that it may order in two ways are kept short
-- enough, or even enough, that it does not.
local function compare(length, element, edit, ...)
  local extra = table.pack(...)
  local case = {
    call = "sort",
    arguments = function(random)
      local list = random.list(length, element)
      if edit then edit(list) end
      return list, table.unpack(extra, 1, extra.n)
    end,
  }
  local expected = outcome.of(case, table, {}, length)
  local log <close> = machine.logged()
  assert.is_nil(outcome.difference(expected, outcome.of(case, table, {}, length), 0))
  return table.concat(log, "\n")
end

local function fallback(reason) return "table.sort fell back to the original: " .. reason end

describe("table.sort", function()
  for _, kind in ipairs { "floats", "integers", "huge_integers", "mixed" } do
    it("orders " .. kind .. " as Lua does", function()
      for _, length in ipairs { 160, 161, 1000, 4099 } do
        assert.matches("^table.sort ran on cpu %(" .. length, compare(length, elements[kind]))
      end
    end)
  end

  it(
    "orders a list long enough for threads #slow",
    function() assert.matches("ran on cpu", compare(140000, elements.mixed)) end
  )

  it("keeps infinities, extreme integers, a lone -0, other keys and a metatable", function()
    assert.matches(
      "ran on cpu",
      compare(200, elements.floats, function(list)
        list[5], list[6], list[7], list[8], list.name = math.huge, -math.huge, -0.0, 5e-324, "kept"
        setmetatable(list, { __index = error, __newindex = error, __lt = error })
      end, nil)
    )
    assert.matches(
      "ran on cpu",
      compare(200, elements.integers, function(list)
        list[5], list[6], list[7] = math.maxinteger, math.mininteger, math.maxinteger - 1
      end)
    )
  end)

  for reason, edits in pairs {
    ["an element is NaN"] = { function(list) list[200] = 0 / 0 end },
    ["equal elements differ in subtype or sign"] = {
      function(list)
        list[3], list[9] = 0.0, -0.0
      end,
      function(list)
        list[3], list[9] = 7, 7.0
      end,
    },
    ["an element is not a number"] = {
      function(list) list[50] = "0.5" end,
      function(list) list[50] = nil end,
    },
    ["the integers are too large for floats"] = { function(list) list[9] = (1 << 53) + 1 end },
    ["a table has a __len metamethod"] = {
      function(list)
        setmetatable(list, { __len = function() return 20 end })
      end,
    },
  } do
    it("is Lua's own where " .. reason, function()
      for _, edit in ipairs(edits) do
        assert.equal(fallback(reason), compare(200, elements.floats, edit))
      end
    end)
  end

  it("passes short lists, text and comparators on in silence, even under strict", function()
    local log <close> = machine.logged { strict = true }
    local short, words, numbers = { 3, 1, 2 }, {}, {}
    for i = 1, 500 do
      words[i], numbers[i] = tostring(i), i
    end
    table.sort(short)
    table.sort(words)
    table.sort(numbers, function(a, b) return a > b end)
    assert.same({ 1, "99", 500, 0 }, { short[1], words[500], numbers[1], #log })
  end)

  it("raises under strict at the caller's line, with the list untouched", function()
    local _ <close> = machine.logged { strict = true }
    local list = table.move(accel.linspace(1, 0, 200):totable(), 1, 200, 1, {})
    list[9] = 0 / 0
    assert.fails(
      "caller:1: table.sort: an element is NaN",
      load("table.sort(...)", "=caller"),
      list
    )
    assert.equal(1, list[1])
  end)

  it("words its errors exactly as without accel", function()
    local script = [[
      local long = {} for i = 1, 300 do long[i] = i end
      for _, mistake in ipairs {
        function() table.sort() end,
        function() local order = table.sort; order(5) end,
        function() table.sort(long, 5) end,
        function() table.sort(long, function() return true end) end,
        function() table.sort(long, function() error("mine", 3) end) end,
        function() long[7] = "x"; table.sort(long) end,
        table.sort,
      } do print(pcall(mistake)) end]]
    local plain = process.succeed(script).out
    assert.equal(7, select(2, plain:gsub("false\t", "")))
    assert.equal(plain, process.succeed("accel.install();" .. script).out)
  end)

  it("is left alone in another library that looks like table", function()
    local _ <close> = machine.logged()
    package.loaded["my.table"] = { sort = print, concat = print, insert = print }
    finally(function() package.loaded["my.table"] = nil end)
    assert.equal(print, package.loaded["my.table"].sort)
  end)
end)
