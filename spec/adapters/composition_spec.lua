-- Beside other tools that hook the same things. Each test has a process of its own to spoil.
local process = require "spec.helpers.process"

local PRELUDE = [[
  package.path = "spec/adapters/standin/?.lua;" .. package.path
  local calls, lines = 0, {}
  local function install()
    accel.install { log_level = "info", log = function(_, line) lines[#lines + 1] = line end }
  end
  local function wrap(home, key)
    local inner = home[key]
    home[key] = function(...) calls = calls + 1; return inner(...) end
    return function() home[key] = inner end
  end
  local function big() local m = {} for i = 1, 20 do m[i] = {}
    for j = 1, 20 do m[i][j] = i + j end end return m end
  local function is_fast(matrix) return type(matrix.mul(big(), big())) == "table" end
]]

local TOOLS = {
  ["wraps require"] = 'wrap(_G, "require")',
  ["replaces require"] = [[
    local inner = require
    function require(name)
      if name:find "^accel" then return inner(name) end
      calls = calls + 1
      package.loaded[name] = package.loaded[name] or dofile(package.searchpath(name, package.path))
      return package.loaded[name]
    end]],
  ["puts its own searcher first"] = [[
    table.insert(package.searchers, 1, function(name)
      calls = calls + 1
      return loadfile(package.searchpath(name, package.path))
    end)]],
  ["has a searcher that asks the others"] = [[
    local function mine(name)
      calls = calls + 1
      for _, other in ipairs(package.searchers) do
        local loader = other ~= mine and other(name)
        if type(loader) == "function" then return loader end
      end
    end
    table.insert(package.searchers, 1, mine)]],
  ["takes package.loaded's metatable"] = [[
    setmetatable(package.loaded, {
      __newindex = function(...) calls = calls + 1; rawset(...) end })]],
  ["protects package.loaded's metatable"] = [[
    calls = 1; setmetatable(package.loaded, { __metatable = "mine" })]],
}

describe("beside a tool that", function()
  for habit, tool in pairs(TOOLS) do
    it(habit .. ", libraries are patched in either order", function()
      for _, steps in ipairs { tool .. "; install()", "install();" .. tool } do
        process.succeed(PRELUDE .. steps .. [[;
          local matrix = require "matrix"
          assert(is_fast(matrix) and calls > 0)
          accel.uninstall()
          package.loaded.matrix = nil
          assert(not is_fast(matrix) and not is_fast(require "matrix"))]])
      end
    end)

    it(
      habit .. ", uninstall() restores what was there",
      function()
        process.succeed(PRELUDE .. tool .. [[;
        local function state()
          local metatable = getmetatable(package.loaded)
          return table.pack(require, table.sort, metatable,
            type(metatable) == "table" and metatable.__newindex, table.unpack(package.searchers))
        end
        local before = state()
        install()
        accel.uninstall()
        local after = state()
        for i = 1, math.max(before.n, after.n) do assert(before[i] == after[i], i) end]])
      end
    )
  end

  it(
    "wrapped a function first, the wrapper sees every call, and what it wraps is accelerated",
    function()
      process.succeed(
        PRELUDE
          .. [[
      local matrix = require "matrix"
      wrap(matrix, "mul")
      local wrapper, method = matrix.mul, matrix:new({}).mul
      install()
      assert(is_fast(matrix) and is_fast(matrix:new {}) and calls == 1)
      assert(matrix.mul({ { 1 } }, { { 1 } }) == "the original mul" and calls == 2)
      accel.uninstall()
      assert(matrix.mul == wrapper and matrix:new({}).mul == method and not is_fast(matrix))]]
      )
    end
  )

  it(
    "wraps a function afterwards, the wrapper stays and may leave at any time",
    function()
      process.succeed(PRELUDE .. [[
      install()
      local matrix = require "matrix"
      local unwrap = wrap(matrix, "mul")
      local wrapper = matrix.mul
      package.loaded.another_name = matrix
      assert(is_fast(matrix) and calls == 1)
      accel.uninstall()
      assert(matrix.mul == wrapper and not is_fast(matrix) and calls == 2)
      unwrap()
      assert(not is_fast(matrix))
      local left = matrix.mul
      install()
      lines = {}
      assert(is_fast(matrix) and #lines == 1)
      accel.uninstall()
      assert(matrix.mul == left)]])
    end
  )

  it(
    "replaced table.sort first, only one that behaves the same is accelerated",
    function()
      process.succeed(
        PRELUDE
          .. [[
      local function long() local list = {} for i = 1, 10000 do list[i] = -i end return list end
      wrap(table, "sort")
      install()
      table.sort(long())
      assert(lines[1]:find "^table.sort ran on cpu")
      accel.uninstall()
      local sort = table.sort
      function table.sort(list) sort(list) return list end
      install()
      assert(table.sort(long())[1] == -10000)
      assert(lines[2] == "table.sort fell back to the original: it is not Lua's own function")]]
      )
    end
  )
end)

describe("under install(), require", function()
  it("gives the same results and errors, and runs a module at the same depth", function()
    local folder <close> = process.folder()
    folder:write("depth.lua", "return select(2, debug.traceback():gsub('\\n', ''))")
    folder:write("broken.lua", "error('no', 2)")
    local script = ([[
      package.path, package.cpath = %q, ""
      print(require "depth")
      for _, name in ipairs { "broken", "absent", "absent.matrix" } do
        print(pcall(require, name))
      end
    ]]):format(folder.path .. "/?.lua")
    assert.equal(process.succeed(script).out, process.succeed("accel.install();" .. script).out)
  end)

  it(
    "patches for a script that has taken the path and some globals for itself",
    function()
      process.succeed(PRELUDE .. [[
      install()
      local own_next = next
      package.path, debug, next = "spec/adapters/standin/?.lua", true, 1
      local matrix = require "matrix"
      next = own_next
      assert(is_fast(matrix) and package.path == "spec/adapters/standin/?.lua")]])
    end
  )

  it("warns, and leaves libraries alone, once accel's own files are gone", function()
    local folder <close> = process.folder()
    local own = package.searchpath("accel", package.path):match "^(.*)/init%.lua$"
    process.run { "cp", "-r", own, folder.path }
    local path = ("%s/?.lua;%s/?/init.lua"):format(folder.path, folder.path)
    process.succeed(PRELUDE .. ([[
      install()
      assert(os.rename(%q .. "/accel", %q .. "/moved"))
      local matrix, list = require "matrix", {}
      for i = 1, 20000 do list[i] = -i end
      table.sort(list)
      assert(list[1] == -20000 and not is_fast(matrix))
      assert(lines[1] == "accel.adapters.matrix is not on the path that accel was loaded from")
      assert(#lines == 2)]]):format(folder.path, folder.path), { LUA_PATH_5_4 = path })
  end)

  it("goes on in a sandbox, in another folder, and with the globals taken", function()
    local relative = { LUA_PATH_5_4 = "lua/?.lua;lua/?/init.lua;;" }
    process.succeed(PRELUDE .. [[
      install()
      local lfs, assert, sort, list = require "lfs", assert, table.sort, {}
      assert(lfs.chdir "/")
      package.searchers = {}
      for name in ("require package type select pairs ipairs next math table pcall"):gmatch "%S+" do
        _G[name] = true
      end
      for i = 1, 20000 do list[i] = -i end
      sort(list)
      assert(list[1] == -20000 and lines[1]:find "^table.sort ran on cpu")
      assert(accel.ones(3):sum() == 3)]], relative)
  end)

  it(
    "moves no searcher",
    function()
      process.succeed(PRELUDE .. [[
      local second, count = package.searchers[2], #package.searchers
      install()
      assert(package.searchers[2] == second and #package.searchers == count)]])
    end
  )

  it(
    "never bypasses a script's own version of a lua-matrix function",
    function()
      process.succeed(PRELUDE .. [[
      install()
      local matrix = require "matrix"
      local inner, derived, unlike = matrix.mul, {}, {}
      for name, value in pairs(matrix) do derived[name], unlike[name] = value, value end
      function derived.mul() return "mine" end
      function unlike.new() error "rows only" end
      package.loaded.derived, package.loaded.unlike = derived, unlike
      assert(derived.mul(big(), big()) == "mine")
      function matrix.mul(a, b) calls = calls + 1; return inner(a, b) end
      assert(matrix.pow(big(), 2) == "the original pow")]])
    end
  )

  it(
    "falls back from a host's adapter when a public function fails in it",
    function()
      process.succeed(
        PRELUDE
          .. [[
      local library = { total = function() return "original" end }
      package.loaded.mine = library
      local total = { run = function(_, list) return accel.sum(list) end }
      accel.register("mine", { recognise = { "total" }, functions = { total = total } })
      install()
      assert(library.total { 1, 2 } == 3 and library.total { 1, "2" } == "original")
      assert(lines[#lines] == "mine.total fell back to the original: a[2] is not a number")
      total.describe = function() return { dtype = "float" } end
      accel.register("mine", { recognise = { "total" }, functions = { total = total } })
      assert(select(2, pcall(library.total, {})):find "mine.total: the result of describe.dtype must")]]
      )
    end
  )

  it(
    "loads no adapter's body until its library is there",
    function()
      process.succeed [[
      accel.install()
      table.sort { 2, 1 }
      for name in pairs(package.loaded) do assert(not name:find "^accel%.adapters%.", name) end]]
    end
  )
end)
