-- Adjusts busted to thousands of small specs that must repeat themselves. Load it before the runner.
local new_core = require "busted.core"

local LIBRARY = [[error getmetatable ipairs math next pairs pcall select setmetatable string table
  tonumber tostring type]]

local function is_framework(source) return source:find "/busted/" or source:find "/luassert/" end

-- busted keeps a whole traceback for each spec that is declared, and shows only its first line.
local function trace_declarations_briefly(busted)
  local full_trace = busted.getTrace
  function busted.getTrace(element, level, message)
    if element.descriptor == "it" then return full_trace(element, level, message) end
    local place
    repeat
      place, level = debug.getinfo(level, "Sl"), level + 1
    until not debug.getinfo(level, "l") or place.what ~= "C" and not is_framework(place.source)
    place.traceback, place.message = "", message
    return place
  end
end

-- In a spec's file, each use of a global is otherwise a search through the enclosing blocks.
local function pin_standard_library(busted)
  local function environment() return _ENV end
  busted.wrap(environment)
  for name in LIBRARY:gmatch "%a+" do
    rawset(environment(), name, _G[name])
  end
end

-- So that what a spec draws depends neither on the run nor on the specs before it.
local function seed_each_block(busted)
  for _, block in ipairs { "file", "describe", "test" } do
    busted.subscribe({ block, "start" }, function()
      math.randomseed(1)
      return nil, true
    end)
  end
end

-- Otherwise each full collection walks the fixtures of every file that has run.
local function forget_each_file(busted)
  local function forget(element)
    for _, child in ipairs(busted.context.children(element)) do
      child.run = nil
      forget(child)
    end
  end
  busted.subscribe({ "file", "end" }, function(file)
    forget(file)
    for name in pairs(package.loaded) do
      if name:find "^spec%.fixtures%." then package.loaded[name] = nil end
    end
    return nil, true
  end)
end

-- The specs make mostly short-lived tables. Child processes keep lua5.4's own allocator and collector,
-- and so test accel under those. The module is only in builds with the test helpers.
local function make_garbage_cheap()
  if package.searchpath("spec_heap", package.cpath) then require "spec_heap" end
  collectgarbage("incremental", 300)
end

make_garbage_cheap()

package.loaded["busted.core"] = function()
  local busted = new_core()
  trace_declarations_briefly(busted)
  pin_standard_library(busted)
  seed_each_block(busted)
  forget_each_file(busted)
  return busted
end
