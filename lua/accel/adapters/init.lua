--- How the libraries that accel knows are recognised. An adapter's body loads with its library.
local log = require "accel.install.log"

--- A host that finds accel's modules in its own way may have stopped doing so.
---@param module string
---@return any body nil if it is out of reach
local function load_body(module)
  local ok, body = pcall(require, module)
  if ok then return body end
  if not tostring(body):find "module 'accel[%w.]*' not found" then error(body, 0) end
  log.warn("%s is not on the path that accel was loaded from", module)
end

---@param module string whose value makes the functions for a library
---@return fun(library: table): accel.AdaptedFunctions?
local function functions_in(module)
  return function(library)
    local make = load_body(module)
    return make and make(library)
  end
end

---@param library any
---@param ... string
---@return boolean
local function has_functions(library, ...)
  if type(library) ~= "table" then return false end
  for i = 1, select("#", ...) do
    if type(rawget(library, (select(i, ...)))) ~= "function" then return false end
  end
  return true
end

--- A module built on it may have its own `new`, and other matrices.
---@param library table
---@return boolean
local function is_lua_matrix(library)
  if not has_functions(library, "new", "mul", "mulnum", "dogauss", "concath") then return false end
  local ok, probe = pcall(library.new, library, 1, 1)
  local metatable = ok and getmetatable(probe)
  return type(metatable) == "table" and type(rawget(metatable, "__index")) == "table"
end

--- Its two names are common ones, so it must have no others, and its helpers must be globals.
---@param library table
---@return boolean
local function is_luafft(library)
  return has_functions(library, "fft", "fftr")
    and next(library, next(library, (next(library)))) == nil
    and has_functions(_G, "calculate_factors", "butterfly4")
end

---@param library any
---@return boolean
local function has_luasf_names(library)
  return has_functions(library, "sumF", "avF", "stvF", "frecuencyF", "quantile", "summary")
end

local LUASF_PARTS = { bivariate = true, regression = true, shape = true }

--- Three of its modules hold only common names, and are known by the one that they build on.
---@param library table
---@param module string
---@return boolean?
local function is_luasf(library, module)
  if has_luasf_names(library) then return true end
  local folder, part = module:match "^(.*%.)(%l+)$"
  return LUASF_PARTS[part] and has_luasf_names(rawget(package.loaded, folder .. "descriptive"))
end

--- Loading the native sort takes about as long as Lua takes to sort this many numbers.
local WORTH_LOADING <const> = 10000
local numbers_sorted = 0

--- False if it cannot be loaded.
---@type any
local sort

---@param register fun(name: string, adapter: accel.Adapter)
return function(register)
  register("matrix", {
    recognise = is_lua_matrix,
    functions = functions_in "accel.adapters.matrix",
    -- Its methods sit in a separate copy of the module's table.
    homes = function(library) return { getmetatable(library:new(1, 1)).__index } end,
  })
  register("luafft", { recognise = is_luafft, functions = functions_in "accel.adapters.luafft" })
  register("luasf", { recognise = is_luasf, functions = functions_in "accel.adapters.luasf" })
  register("table", {
    recognise = function(_, module) return module == "table" end,
    functions = {
      sort = {
        least = 160,
        quiet = true,
        applies = function(list, comparator)
          if comparator ~= nil or type(list) ~= "table" or not math.type(rawget(list, 1)) then
            return false
          end
          numbers_sorted = numbers_sorted + rawlen(list)
          local is_due = numbers_sorted >= WORTH_LOADING or package.loaded["accel.array"]
          if is_due and sort == nil then sort = load_body "accel.adapters.sort" or false end
          return sort
        end,
        describe = function(list)
          return {
            shape = { rawlen(list) },
            dtype = math.type(list[1]) == "integer" and "i64" or "f64",
          }
        end,
        run = function(call, list) sort(call, list) end,
      },
    },
  })
end
