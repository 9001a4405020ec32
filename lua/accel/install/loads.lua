--- Notices modules as they load. It leaves `require` alone, so other tools may wrap it at any
--- time, and a module runs at the same depth of the stack as without accel.
local loads = {}

---@alias accel.LoadListener fun(module: any, library: any)

--- Whatever loads a module ends by storing it in package.loaded.
---@param listener accel.LoadListener
---@return function stop
local function watch_stores(listener)
  local loaded = package.loaded
  local found = getmetatable(loaded)
  local metatable = found or {}
  if type(metatable) ~= "table" then
    return function() end
  end -- someone has protected theirs
  local earlier = rawget(metatable, "__newindex")
  local function store(_, module, library)
    if type(earlier) == "function" then
      earlier(loaded, module, library)
    elseif earlier then
      earlier[module] = library
    else
      rawset(loaded, module, library)
    end
    listener(module, library)
  end
  rawset(metatable, "__newindex", store)
  if not found then setmetatable(loaded, metatable) end
  return function()
    if rawget(metatable, "__newindex") ~= store then return end
    rawset(metatable, "__newindex", earlier)
    local is_unused = not found and getmetatable(loaded) == metatable and not next(metatable)
    if is_unused then setmetatable(loaded, nil) end
  end
end

--- A module that stores its own table there does so before filling it. So the loader of one that
--- is `expected` by name is wrapped too, by a stand-in for the first searcher, which asks them all.
--- None is moved, since scripts reach them by position.
---@param listener accel.LoadListener
---@param expected fun(module: string): boolean
---@return function stop
local function watch_loaders(listener, expected)
  local searchers, asked = package.searchers or {}, nil
  local first, searcher = searchers[1], nil
  function searcher(module)
    if asked == module then return nil end
    local outer = asked
    asked = module -- LuaRocks's searcher, for one, asks all the others in turn
    local _ <close> = setmetatable({}, { __close = function() asked = outer end })
    for _, other in ipairs(expected(module) and searchers or {}) do
      local loader, data = (other == searcher and first or other)(module)
      if type(loader) == "function" then
        return function(...)
          local library = loader(...)
          listener(module, library or package.loaded[module])
          return library
        end,
          data
      end
    end
    return first(module)
  end
  searchers[1] = first and searcher
  return function()
    for i = #searchers, 1, -1 do
      if searchers[i] == searcher then searchers[i] = first end
    end
  end
end

--- The listener may hear of a module twice, and after `stop` if another tool has kept our hook.
---@param listener accel.LoadListener
---@param expected fun(module: string): boolean
---@return function stop
function loads.watch(listener, expected)
  local stop_stores, stop_loaders = watch_stores(listener), watch_loaders(listener, expected)
  return function()
    stop_stores()
    stop_loaders()
  end
end

return loads
