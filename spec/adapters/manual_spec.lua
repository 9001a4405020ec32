-- Keeps the tables of docs/adapters.md true.
local libraries = require "spec.adapters.libraries"
local process = require "spec.helpers.process"
local registry = require "accel.install.registry"
require "accel"

local manual = process.read "docs/adapters.md"

local function section(title) return assert(manual:match("\n## " .. title .. "\n(.-)\n## ")) end

describe("the manual of the adapters", function()
  it("lists each accelerated function, its least size, and whether a GPU may run it", function()
    local listed, coded = {}, {}
    local row = "\n| `(%l+)` | ([^|]+) | (%d+)[^|]+ | (%l+) |"
    for adapter, names, least, gpu in section("What is accelerated"):gmatch(row) do
      for name in names:gmatch "`(.-)`" do
        listed[adapter .. "." .. name] = least .. " " .. gpu
      end
    end
    local _ <close> = libraries.from(libraries.STANDIN)
    for _, adapter in ipairs(registry.adapters) do
      for name, adapted in pairs((registry.open(adapter, (require(adapter.name))))) do
        local on_gpu = adapted.describe and adapted.describe({ { 1 } }, { { 1 } }).work
        coded[adapter.name .. "." .. name] = adapted.least .. " " .. (on_gpu and "yes" or "no")
      end
    end
    assert.same(coded, listed)
  end)

  it("calls a function exact just where none of its cases has a tolerance", function()
    local listed, tested = {}, { ["table.sort"] = true }
    local row = "\n| `(%l+)` | ([^|]+) |[^|]+|[^|]+| ([^|]+) |"
    for adapter, names, results in section("What is accelerated"):gmatch(row) do
      for name in names:gmatch "`(.-)`" do
        listed[adapter .. "." .. name] = results == "Exact"
      end
    end
    for _, adapter in ipairs(libraries.names) do
      for _, case in ipairs(require("spec.adapters.cases." .. adapter)) do
        local name = adapter .. "." .. case.call
        if listed[name] ~= nil and not case.declines then
          tested[name] = tested[name] ~= false and (case.tolerance or 0) == 0
        end
      end
    end
    assert.same(tested, listed)
  end)

  it("lists each reason for a fallback that the code gives", function()
    local listed, coded = {}, { [require("accel.install.declined").TOO_SMALL] = true }
    for reasons in section("What falls back"):gmatch "\n| (`[^|]+) |" do
      for reason in reasons:gmatch "`(.-)`" do
        listed[reason] = true
      end
    end
    local sources = process.run {
      "sh",
      "-c",
      "cat $(find lua/accel/adapters -type f) $(grep -l lists.h bindings/*.c) bindings/lists.h",
    }
    for _, pattern in ipairs {
      'decline%s+"(.-)"',
      'failure.raise%s+"(.-)"',
      'raise_invalid%(L,%s+"(.-)"',
    } do
      for reason in sources.out:gmatch(pattern) do
        -- A binding that "expected" something else was called wrongly by accel itself.
        if not reason:find "^expected " then coded[reason] = true end
      end
    end
    assert.same(coded, listed)
  end)
end)
