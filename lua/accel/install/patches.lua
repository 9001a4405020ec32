--- Puts adapters into the libraries that they know, loaded now or later, and takes them out again.
local loads = require "accel.install.loads"
local log = require "accel.install.log"
local registry = require "accel.install.registry"
local replacement = require "accel.install.replacement"

local patches = {}

--- Weak, so that a library that is dropped can be collected.
---@return table
local function weak_map() return setmetatable({}, { __mode = "k" }) end

local patch_of = replacement.patch_of

--- The tables that hold replacements, and the adapters that put them there.
---@type table<table, table<accel.RegisteredAdapter, true>>
local patched = weak_map()

--- Set while install() is in force.
---@type function?
local stop_watching

--- The wrappers of other tools, in whose upvalues replacements stand.
---@type table<function, true>
local entered = weak_map()

--- Sets each upvalue of a wrapper to what `change` makes of it.
---@param wrapper function
---@param change fun(value: any): any
local function change_upvalues(wrapper, change)
  for i = 1, debug and debug.getinfo(wrapper, "u").nups or 0 do
    local _, value = debug.getupvalue(wrapper, i)
    if not rawequal(change(value), value) then debug.setupvalue(wrapper, i, change(value)) end
  end
end

--- By identity, since one function may have several names and several homes.
---@param homes table[]
---@param name string
---@param patch accel.Patch
local function replace(homes, name, patch)
  local new = replacement.new(patch)
  patch_of[new] = patch
  for _, home in ipairs(homes) do
    for key, value in next, home do
      if rawequal(value, patch.original) then
        rawset(home, key, new)
      elseif key == name and type(value) == "function" and not patch_of[value] then
        -- Someone's wrapper, which may change the result. So the work is sped up beneath it.
        entered[value] = true
        change_upvalues(
          value,
          function(held) return rawequal(held, patch.original) and new or held end
        )
      end
    end
  end
end

--- One part of a library may have copied its functions from another that was patched first.
---@param value any
---@param adapter accel.RegisteredAdapter
---@return boolean
local function is_replaced(value, adapter)
  local patch = patch_of[value]
  return patch ~= nil
    and (patch.in_force and patch.adapter == adapter or is_replaced(patch.original, adapter))
end

---@param adapter accel.RegisteredAdapter
---@param library table
local function patch_library(adapter, library)
  local functions, homes = registry.open(adapter, library)
  for _, home in ipairs(homes) do
    patched[home] = patched[home] or {}
    patched[home][adapter] = true
    for name, adapted in pairs(functions) do
      local original = rawget(home, name)
      local is_own = type(original) == "function"
        and (not adapted.is_own or adapted.is_own(original))
      if is_own and not is_replaced(original, adapter) then
        replace(homes, name, {
          name = adapter.name .. "." .. name,
          adapter = adapter,
          adapted = adapted,
          library = library,
          original = original,
          in_force = true,
        })
      end
    end
  end
end

---@param adapter accel.RegisteredAdapter
---@param module any
---@param library any
local function offer(adapter, module, library)
  if type(library) ~= "table" or type(module) ~= "string" then return end
  if patched[library] and patched[library][adapter] then return end
  if not registry.recognises(adapter, library, module) then return end
  patch_library(adapter, library)
  log.debug("patched %s", module)
end

---@param adapter accel.RegisteredAdapter
local function offer_loaded(adapter)
  local loaded = {} -- a copy, since an adapter may load its body
  for module, library in next, package.loaded do
    loaded[module] = library
  end
  for module, library in pairs(loaded) do
    offer(adapter, module, library)
  end
end

---@type accel.LoadListener
local function offer_to_all(module, library)
  for _, adapter in ipairs(stop_watching and registry.adapters or {}) do
    offer(adapter, module, library)
  end
end

---@param module string
---@return boolean
local function is_expected(module)
  local last_part = module:match "[^./]*$"
  for _, adapter in ipairs(registry.adapters) do
    if adapter.name == last_part or adapter.name == module then return true end
  end
  return false
end

---@param value any
---@return any
local function restored(value)
  while patch_of[value] and not (patch_of[value].in_force or patch_of[value].is_past) do
    value = patch_of[value].original
  end
  return value
end

--- A function that someone else has wrapped since is left alone: ours now only passes calls on.
---@param name string? only this adapter's
local function restore(name)
  for _, patch in pairs(patch_of) do
    if not name or patch.adapter.name == name then patch.in_force = false end
  end
  for home in pairs(patched) do
    for key, value in next, home do
      rawset(home, key, restored(value))
    end
  end
  for wrapper in pairs(entered) do
    change_upvalues(wrapper, restored)
  end
end

---@param name string
---@param given accel.Adapter or accel.none
function patches.register(name, given)
  local adapter = registry.set(name, given)
  restore(name)
  if adapter and stop_watching then offer_loaded(adapter) end
end

function patches.apply()
  stop_watching = loads.watch(offer_to_all, is_expected)
  for _, adapter in ipairs(registry.adapters) do
    offer_loaded(adapter)
  end
end

function patches.remove()
  if stop_watching then stop_watching() end
  restore()
  for _, patch in pairs(patch_of) do
    patch.is_past = true
  end
  stop_watching, patched = nil, weak_map()
end

require "accel.adapters"(function(name, adapter) registry.set(name, adapter, true) end)

return patches
