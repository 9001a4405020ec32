-- The libraries' own tests, which must pass the same checks with accel as without. luafft has none.
local lfs = require "lfs"
local libraries = require "spec.adapters.libraries"
local process = require "spec.helpers.process"

local WAYS = {
  plain = "",
  installed = "require('accel').install()",
  ["at every size"] = [[
    require("accel.install.replacement").ignore_sizes = true
    require("accel").install()]],
}

-- lua-matrix's tests stop at their first failure, so their `assert` is made to note it and go on.
-- They also need three functions of Lua 5.1.
local NOTE_ASSERTS = [[
  loadstring, unpack, math.atan2 = load, table.unpack, math.atan
  local raise = assert
  function assert(passed, ...)
    local caller = debug.getinfo(2, "Sl")
    if not caller.source:find "/test_" then return raise(passed, ...) end
    print(("%s:%d %s"):format(caller.source, caller.currentline, passed and "ok" or "FAILED"))
    return passed, ...
  end]]

-- The lines that tell of a check, for each way of running a script.
local function checks_of(script, folder, prelude, pattern)
  local found = {}
  for way, start in pairs(WAYS) do
    local path = ("package.path = %q .. package.path;"):format(
      folder .. "/?.lua;" .. folder .. "/../?.lua;"
    )
    local result = process.lua {
      "-e",
      path .. prelude,
      "-e",
      "math.randomseed(1)",
      "-e",
      start,
      script,
      "--verbose",
    }
    found[way] = { status = result.status }
    for line in result.out:gmatch "[^\n]+" do
      if line:find(pattern) then table.insert(found[way], line) end
    end
  end
  return found
end

local function assert_alike(checks)
  assert.is_true(#checks.plain > 0 and checks.plain.status == 0)
  assert.same(checks.plain, checks.installed)
  assert.same(checks.plain, checks["at every size"])
end

describe("the own tests of", function()
  it("lua-matrix", function()
    local folder = libraries.real "matrix"
    if not folder then return pending("needs " .. libraries.variable "matrix") end
    assert_alike(checks_of(folder .. "/../test/test.lua", folder, NOTE_ASSERTS, "/test_%l+%.lua:"))
  end)

  it("LuaSF", function()
    local folder = libraries.real "luasf"
    if not folder or not package.searchpath("luaunit", package.path) then
      return pending("needs luaunit and " .. libraries.variable "luasf")
    end
    for name in lfs.dir(folder .. "/../spec") do
      if name:find "^test_.*%.lua$" then
        assert_alike(checks_of(folder .. "/../spec/" .. name, folder, "", " %.%.%. "))
      end
    end
  end)
end)
