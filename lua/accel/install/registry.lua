--- The adapters that are registered, and what makes a table one.
local failure = require "accel.util.failure"
local is = require "accel.util.constraints"
local none = require "accel.util.none"
local options = require "accel.util.options"
local text = require "accel.util.text"

local next = next -- a script may take the name for a global of its own

local registry = {}

--- What `run` gets before the call's own arguments.
---@class accel.AdaptedCall
---@field library table
---@field original function
---@field device string where placement wants the work done
---@field decline fun(reason: string) leaves the call to the original; it does not return

--- The shape of the main input, and for work that a card could do, its operations and bytes moved.
---@alias accel.CallCost { shape: integer[], dtype: accel.Dtype?, work: number?, bytes: number? }

---@class accel.AdaptedFunction
---@field run fun(call: accel.AdaptedCall, ...: any): ...
---@field least number? the size from which `run` gains
---@field size (fun(...: any): number|false|nil)? by default the length of the first argument
---@field applies (fun(...: any): any)? whether the call is the adapter's business at all
---@field describe (fun(...: any): accel.CallCost)?
---@field quiet boolean? calls below `least` are not logged

---@alias accel.AdaptedFunctions table<string, accel.AdaptedFunction>

---@class accel.Adapter
---@field recognise string[]|fun(library: table, module: string): any
---@field functions accel.AdaptedFunctions|fun(library: table): accel.AdaptedFunctions?
---@field homes (fun(library: table): table[])? other tables that hold the library's functions

---@class accel.RegisteredAdapter: accel.Adapter
---@field name string

--- In the order of registration.
---@type accel.RegisteredAdapter[]
registry.adapters = {}

local is_table = is.such_that("a table", is.plain_table)
local is_name = is.such_that(
  "a string that is not empty",
  function(value) return type(value) == "string" and value ~= "" end
)

local adapter_schema = {
  recognise = { is.any_of(is.list_of(is.string), is.callable) },
  functions = { is.any_of(is_table, is.callable) },
  homes = { is.callable },
}

local function_schema = {
  run = { is.callable },
  least = { is.number { at_least = 0 } },
  size = { is.callable },
  applies = { is.callable },
  describe = { is.callable },
  quiet = { is.boolean },
}

--- A checked copy of a table of named fields.
---@param path string what to call it in an error
---@param schema accel.Schema
---@param required string[]
---@param given any
---@return any
local function read_fields(path, schema, required, given)
  options.check(path, is_table, given)
  local fields = {}
  for name, value in pairs(given) do
    if not schema[name] then
      local hint = text.suggestion(tostring(name), text.sorted_keys(schema))
      failure.raise("%s has the unknown field %s%s", path, text.show(name), hint)
    end
    fields[name] = options.check(path .. "." .. name, schema[name][1], value)
  end
  for _, name in ipairs(required) do
    if fields[name] == nil then options.check(path .. "." .. name, schema[name][1], nil) end
  end
  return fields
end

---@param given any
---@return accel.AdaptedFunctions
local function read_functions(given)
  local functions = {}
  for name, adapted in pairs(options.check("adapter.functions", is_table, given)) do
    options.check("a key of adapter.functions", is_name, name)
    functions[name] = read_fields("adapter.functions." .. name, function_schema, { "run" }, adapted)
  end
  if not next(functions) then failure.raise "adapter.functions is empty" end
  return functions
end

--- Adds an adapter, replaces the one of that name, or with accel.none removes it.
---@param name any
---@param given any
---@return accel.RegisteredAdapter? added
function registry.set(name, given)
  options.check("name", is_name, name)
  local adapter
  if given ~= none then
    adapter = read_fields("adapter", adapter_schema, { "recognise", "functions" }, given)
    adapter.name = name
    if type(adapter.recognise) == "table" and #adapter.recognise == 0 then
      failure.raise "adapter.recognise is empty, so it would take any library"
    end
    if type(adapter.functions) == "table" then
      adapter.functions = read_functions(adapter.functions)
    end
  end
  local others, names = {}, {}
  for _, other in ipairs(registry.adapters) do
    names[#names + 1] = other.name
    if other.name ~= name then others[#others + 1] = other end
  end
  if not adapter and #others == #names then
    failure.raise("no adapter is named %s%s", text.show(name), text.suggestion(name, names))
  end
  others[#others + 1] = adapter
  registry.adapters = others -- a new list, since a library being patched may itself register one
  return adapter
end

---@param adapter accel.RegisteredAdapter
---@param library table
---@param module string
---@return any
function registry.recognises(adapter, library, module)
  local recognise = adapter.recognise
  if type(recognise) == "function" then return recognise(library, module) end
  for _, name in ipairs(recognise) do
    if type(rawget(library, name)) ~= "function" then return false end
  end
  return true
end

--- May run inside the script's `require`, so a flaw is worded here.
---@type fun(adapter: accel.RegisteredAdapter, library: table): accel.AdaptedFunctions, table[]
function registry.open(adapter, library)
  return failure.public("the adapter " .. text.show(adapter.name), function()
    local functions, homes = adapter.functions, adapter.homes and adapter.homes(library)
    if type(functions) == "function" then
      local made = functions(library)
      functions = made and read_functions(made) or {}
    end
    if not adapter.homes then return functions, { library } end
    homes = options.check("the result of adapter.homes", is.list_of(is_table), homes)
    return functions, { library, table.unpack(homes) }
  end)()
end

return registry
