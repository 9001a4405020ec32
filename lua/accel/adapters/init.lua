--- How the libraries that accel knows are recognised. An adapter's body loads with its library.
local load_later = require "accel.util.load_later"
local log = require "accel.install.log"

-- These run inside every `require`, by when a script may have taken such names for its own globals.
local next, select = next, select

--- The script may have left the folder that package.path is relative to.
---@param module string
---@return any body nil if it is out of reach
local function load_body(module)
  local ok, body = pcall(load_later, module)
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

---@param register fun(name: string, adapter: accel.Adapter)
return function(register)
  register("matrix", {
    recognise = { "new", "mul", "mulnum", "dogauss", "concath" },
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
          return comparator == nil and type(list) == "table" and math.type(rawget(list, 1))
        end,
        describe = function(list)
          return {
            shape = { rawlen(list) },
            dtype = math.type(list[1]) == "integer" and "i64" or "f64",
          }
        end,
        run = function(call, list)
          local sort = load_body "accel.adapters.sort"
            or call.decline "the adapter cannot be loaded"
          sort(call, list)
        end,
      },
    },
  })
end
