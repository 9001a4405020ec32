--- The adapters that are registered.
local failure = require "accel.util.failure"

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
---@field is_own (fun(found: function): boolean)? whether what stands under its name is the library's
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

--- Loaded late, since accel's own adapters need no checking as install() starts.
---@return table
local function checks() return (require "accel.install.adapter_checks") end

--- Adds an adapter, replaces the one of that name, or with accel.none removes it.
---@param name any
---@param given any
---@param trusted boolean? it is one of accel's own
---@return accel.RegisteredAdapter? added
function registry.set(name, given, trusted)
  local others, names = {}, {}
  for _, other in ipairs(registry.adapters) do
    names[#names + 1] = other.name
    if other.name ~= name then others[#others + 1] = other end
  end
  local adapter = trusted and given or checks().adapter(name, given, names)
  if adapter then adapter.name = name end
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
  return failure.public(('the adapter "%s"'):format(adapter.name), function()
    local functions = adapter.functions
    if type(functions) == "function" then
      local made = functions(library)
      if not made then return {}, { library } end
      functions = checks().functions(made)
    end
    if not adapter.homes then return functions, { library } end
    return functions, { library, table.unpack(checks().homes(adapter.homes(library))) }
  end)()
end

return registry
