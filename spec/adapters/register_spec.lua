local accel = require "accel"
local declined = require "accel.install.declined"
local machine = require "spec.helpers.machine"

local function new_library()
  local library = { other = function() end }
  function library.total(...) return "original", select("#", ...) end
  library.sum = library.total
  return library
end

local function fast() return "fast", nil, nil end

-- Registers "mylib" and offers its module, until the result is closed.
local function registered(adapted, loader)
  accel.register("mylib", { recognise = { "total", "other" }, functions = { total = adapted } })
  package.preload.mylib = loader or new_library
  return setmetatable({}, {
    __close = function()
      accel.register("mylib", accel.none)
      package.preload.mylib, package.loaded.mylib = nil, nil
    end,
  })
end

describe("a registered adapter", function()
  it("patches every name of a function, in whatever order things happen", function()
    for _, order in ipairs { "ril", "rli", "irl", "ilr", "lri", "lir" } do
      local _ <close> = machine.settings()
      local library, registration = new_library(), nil
      local original = library.total
      for step in order:gmatch "." do
        if step == "r" then registration = registered { run = fast } end
        if step == "i" then accel.install() end
        if step == "l" then package.loaded["vendor.anything"] = library end
      end
      local _ <close> = registration
      package.loaded["vendor.anything"] = nil
      assert.same({ "fast", n = 3 }, table.pack(library.total()))
      assert.equal(library.total, library.sum)
      accel.uninstall()
      assert.is_true(library.total == original and library.sum == original)
    end
  end)

  it("does nothing without install(), or to another shape", function()
    local _ <close> = registered({ run = fast }, function() return { total = print } end)
    package.loaded.early = new_library()
    assert.equal("original", package.loaded.early.total())
    package.loaded.early = nil
    local _ <close> = machine.logged()
    assert.equal(print, require("mylib").total)
  end)

  it("patches a module that stores its own table before filling it", function()
    local _ <close> = registered({ run = fast }, function(name)
      package.loaded[name] = {}
      for key, value in pairs(new_library()) do
        package.loaded[name][key] = value
      end
    end)
    local _ <close> = machine.logged()
    assert.equal("fast", require("mylib").total())
  end)

  it("is replaced, and removed, by its name", function()
    local _ <close> = registered { run = fast }
    local _ <close> = machine.logged()
    local library = require "mylib"
    local copy = library.total
    accel.register("mylib", accel.none)
    assert.same({ "original", "original" }, { library.total(), (copy()) })
    registered { run = fast }
    registered { run = function(call) return "second", call.original() end }
    assert.same({ "second", "original", 0 }, { library.total() })
  end)

  it("leaves small, foreign and declined calls to the original, with their arguments", function()
    local _ <close> = registered {
      least = 3,
      applies = function(_, mode) return mode ~= "foreign" end,
      run = function(call, _, mode) return mode and call.decline "100% odd" or "fast" end,
    }
    local log <close> = machine.logged()
    local total = require("mylib").total
    assert.equal("fast", total { 1, 2, 3 })
    assert.same({ "original", 3 }, { total({ 1 }, nil, nil) })
    assert.same({ "original", 2 }, { total({ 1, 2, 3 }, "foreign") })
    assert.same({ "original", 2 }, { total({ 1, 2, 3 }, "odd") })
    assert.matches("^mylib.total ran on cpu %(3 f64, [%d.]+ ms%)$", log[1])
    assert.same({
      "mylib.total fell back to the original: too small to gain",
      "mylib.total fell back to the original: 100% odd",
    }, { table.unpack(log, 2) })
  end)

  it("tells an observer of each fallback, at any log level", function()
    local _ <close> = registered { least = 1, run = function(call) call.decline "no" end }
    local _ <close> = machine.logged { log_level = "error" }
    local heard = {}
    declined.observer = function(name, reason) table.insert(heard, name .. ": " .. reason) end
    require("accel.install.replacement").note_listeners()
    finally(function() declined.observer = nil end)
    require("mylib").total {}
    require("mylib").total { 1 }
    assert.same({ "mylib.total: too small to gain", "mylib.total: no" }, heard)
  end)

  it("raises under strict at the caller's line, but not for a small call", function()
    local _ <close> = registered { least = 1, run = function(call) call.decline "no" end }
    local _ <close> = machine.logged { strict = true }
    local total = require("mylib").total
    assert.equal("original", total {})
    assert.fails("caller:1: mylib.total: no", load("(...) { 1 }", "=caller"), total)
  end)

  it("never swallows an error, whatever its value", function()
    local _ <close> = registered { run = function(_, problem) error(problem, 0) end }
    local log <close> = machine.logged()
    for _, problem in ipairs { "interrupted!", { kind = "invalid", message = "forged" } } do
      assert.equal(problem, select(2, pcall(require("mylib").total, problem)))
    end
    assert.equal(0, #log)
  end)

  it("lets the original blame its caller, and yield", function()
    local _ <close> = registered({ run = function(call) call.decline "no" end }, function()
      return { other = print, total = function(text) error(coroutine.yield(text), 2) end }
    end)
    local _ <close> = machine.logged()
    local resume = coroutine.wrap(
      function() return pcall(load("(...) 'out'", "=caller"), require("mylib").total) end
    )
    assert.equal("out", resume())
    assert.same({ false, "caller:1: in" }, { resume "in" })
  end)

  it("is placed on a device only if it describes work for one", function()
    local _ <close> = machine.logged { device = "test" }
    for device, cost in pairs { cpu = {}, ["test:0"] = { shape = { 1 }, work = 1 } } do
      local _ <close> = registered {
        describe = function() return cost end,
        run = function(call) return call.device end,
      }
      assert.equal(device, require("mylib").total())
    end
  end)

  it("does not keep a dropped library alive", function()
    local _ <close> = registered { run = fast }
    local _ <close> = machine.logged()
    local watched = setmetatable({ (require "mylib") }, { __mode = "v" })
    package.loaded.mylib = nil
    collectgarbage()
    assert.is_nil(watched[1])
  end)
end)

describe("accel.register refuses", function()
  local shape, functions = { "f" }, { f = { run = fast } }
  local function with_function(f) return { recognise = shape, functions = { f = f } } end

  for message, adapter in pairs {
    ["adapter must be a table, got 5"] = 5,
    ["adapter.recognise must be a list"] = {
      functions = functions,
    },
    ["adapter.recognise is empty"] = { recognise = {}, functions = functions },
    ['adapter has the unknown field "home"; did you mean "homes"?'] = { home = shape },
    ["adapter.functions must be a table, or a function, got nil"] = { recognise = shape },
    ["adapter.functions is empty"] = { recognise = shape, functions = {} },
    ["a key of adapter.functions must be a string"] = {
      recognise = shape,
      functions = { functions.f },
    },
    ["adapter.functions.f must be a table, got a function"] = with_function(fast),
    ["adapter.functions.f.run must be a function, got nil"] = with_function {},
    ["adapter.functions.f.least must be a finite number >= 0, got -1"] = with_function {
      run = fast,
      least = -1,
    },
  } do
    it(
      message,
      function() assert.fails("accel.register: " .. message, accel.register, "bad", adapter) end
    )
  end

  it("a bad name", function()
    assert.fails("accel.register: name must be a string that is not empty, got nil", accel.register)
    assert.fails(
      'no adapter is named "tabel"; did you mean "table"?',
      accel.register,
      "tabel",
      accel.none
    )
  end)

  it("functions that turn out bad when the library loads", function()
    local _ <close> = machine.logged()
    accel.register(
      "late",
      { recognise = { "total" }, functions = function() return { total = {} } end }
    )
    finally(function()
      accel.register("late", accel.none)
      package.loaded.late = nil
    end)
    assert.fails(
      'the adapter "late": adapter.functions.total.run must be a function',
      function() package.loaded.late = new_library() end
    )
  end)
end)
