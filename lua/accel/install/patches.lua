--- Puts adapters into the libraries that they know, loaded now or later, and takes them out again.
local log = require "accel.install.log"

local patches = {}

---@class accel.Adapter
---@field module string the last part of the name that the library is required by
---@field recognise fun(library: table): boolean
---@field homes fun(library: table): table[] every table that holds the library's functions
---@field functions table<string, fun(original: function, library: table): function>

---@type accel.Adapter[]
local adapters = { (require "accel.adapters.matrix") }

---@type { home: table, key: any, original: function, replacement: function }[]
local applied = {}
local patched = {}

---@param adapter accel.Adapter
---@param library table
---@param name string
local function replace(adapter, library, name)
  local original = library[name]
  local accelerated = adapter.functions[name](original, library)
  local generation = applied
  local function replacement(...)
    if generation == applied then return accelerated(...) end
    return original(...) -- someone kept a copy past uninstall()
  end
  for _, home in ipairs(adapter.homes(library)) do
    for key, value in next, home do
      if value == original then
        home[key] = replacement
        applied[#applied + 1] =
          { home = home, key = key, original = original, replacement = replacement }
      end
    end
  end
end

---@param name any
---@param library any
local function offer(name, library)
  if type(library) ~= "table" or patched[library] then return end
  for _, adapter in ipairs(adapters) do
    if adapter.recognise(library) then
      patched[library] = true
      for function_name in pairs(adapter.functions) do
        replace(adapter, library, function_name)
      end
      log.debug("patched %s", tostring(name))
    end
  end
end

---@param name string
---@return boolean
local function is_adapted(name)
  for _, adapter in ipairs(adapters) do
    if name:match "[^./]*$" == adapter.module then return true end
  end
  return false
end

--- Goes first among package.searchers: asks the others, and patches what their loader returns.
---@param name string
---@return function? loader
---@return any data
local function searcher(name)
  if not is_adapted(name) then return nil end
  for _, other in ipairs(package.searchers) do
    local loader, data
    if other ~= searcher then
      loader, data = other(name)
    end
    if type(loader) == "function" then
      return function(...)
        local library = loader(...)
        offer(name, library)
        return library
      end,
        data
    end
  end
end

function patches.apply()
  table.insert(package.searchers, 1, searcher)
  for name, library in pairs(package.loaded) do
    offer(name, library)
  end
end

--- A function that someone else has wrapped since is left alone: ours now only passes calls on.
function patches.remove()
  for i = #package.searchers, 1, -1 do
    if package.searchers[i] == searcher then table.remove(package.searchers, i) end
  end
  for _, patch in ipairs(applied) do
    if rawget(patch.home, patch.key) == patch.replacement then
      patch.home[patch.key] = patch.original
    end
  end
  applied, patched = {}, {}
end

return patches
