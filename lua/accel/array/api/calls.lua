--- What the public functions of arrays share: reading arguments and options, choosing a device,
--- bringing results home and filling `out`.
local array = require "accel.array"
local axes = require "accel.array.axes"
local elementwise = require "accel.array.elementwise"
local failure = require "accel.util.failure"
local is = require "accel.util.constraints"
local native = require "accel.native"
local operands = require "accel.array.operands"
local options = require "accel.util.options"
local placement = require "accel.install.placement"
local scope = require "accel.array.scope"

local calls = {}

calls.out = { is.array }

--- The list part names the data arguments. Unless `read` converts them otherwise, each is an array
--- or nested tables. `run` gets the options and then the arguments, with arrays on one device, and
--- returns Lua values and new arrays, or `wanted.out` if it has filled that itself.
---@class accel.ArrayFunction
---@field [integer] string
---@field options accel.Schema?
---@field read (fun(values: any[], names: string[]))?
---@field broadcasts boolean? whether `out` may be larger than the result
---@field takes_list boolean? `run` gets the arguments as one list
---@field run (fun(wanted: table, ...: any): ...)? which may be added after the rest

---@param values any[]
---@param names string[]
local function read_arrays(values, names)
  for i, name in ipairs(names) do
    local is_open_array = native.is_array(values[i]) and native.storage(values[i])
    if not is_open_array then values[i] = array.from(values[i], name) end
  end
end

--- A `read` for a function whose first argument is an array, and whose others meet constraints.
---@param ... accel.Constraint
---@return fun(values: any[], names: string[])
function calls.array_then(...)
  local constraints = { ... }
  return function(values, names)
    read_arrays(values, { names[1] })
    for i, constraint in ipairs(constraints) do
      values[i + 1] = options.check(names[i + 1], constraint, values[i + 1])
    end
  end
end

---@param result any
---@param send_home accel.SendHome?
---@return any
local function deliver(result, send_home)
  if not send_home or not native.is_array(result) then return result end
  local _ <close> = result
  return send_home(result)
end

---@param definition accel.ArrayFunction
---@param values any[]
---@param wanted table
---@param device string
---@param send_home accel.SendHome?
---@return any ...
local function run_on(definition, values, wanted, device, send_home)
  local held <close> = scope.new()
  local here, out = {}, wanted.out
  for i, value in ipairs(values) do
    local moves = native.is_array(value) and value.device ~= device
    here[i] = moves and held:keep(array.to(value, device)) or value
  end
  if out and out.device ~= device then
    wanted = setmetatable({ out = false }, { __index = wanted })
  end
  local results =
    { definition.run(wanted, table.unpack(definition.takes_list and { here } or here)) }
  if out and results[1] ~= out then
    local result = native.is_array(results[1]) and held:keep(results[1])
      or held:keep(array.from({ results[1] }, "result", operands.common_type { results[1] }))
    local shape = definition.broadcasts and axes.broadcast(result.shape, out.shape) or result.shape
    elementwise.check_out(out, shape, result.dtype)
    array.assign(out, result)
  end
  if out then return out end
  for i, result in ipairs(results) do
    results[i] = deliver(result, send_home)
  end
  return table.unpack(results)
end

--- Runs a definition on arguments that have been read, where the rules of placement say.
---@param name string
---@param definition accel.ArrayFunction
---@param values any[]
---@param wanted table
---@return any ...
function calls.run(name, definition, values, wanted)
  local home = operands.home(values, wanted.out and wanted.out.device)
  if not (wanted.device or placement.is_watched()) then
    return run_on(definition, values, wanted, home) -- a card need not be waited for
  end
  local main = { shape = { 1 }, dtype = "f64", size = 1 }
  for _, value in ipairs(values) do
    if native.is_array(value) and value.size >= main.size then main = value end
  end
  return placement.run({
    name = "array:" .. name,
    shape = main.shape,
    dtype = main.dtype,
    work = 0, -- moving the data to a card takes longer than any of these
    device = wanted.device,
    home = home,
  }, function(device, send_home) return run_on(definition, values, wanted, device, send_home) end)
end

local placed = { device = { is.device } }

---@param name string
---@param definition accel.ArrayFunction
---@return function
local function public_form(name, definition)
  local schema, read =
    options.merge(placed, definition.options or {}), definition.read or read_arrays
  return function(...)
    local values = { ... }
    local wanted = options.read(schema, values[#definition + 1])
    if values[#definition + 2] ~= nil then
      failure.raise("takes %s and then one table of options", table.concat(definition, ", "))
    end
    values = table.move(values, 1, #definition, 1, {})
    read(values, definition)
    return calls.run(name, definition, values, wanted)
  end
end

--- The functions that some definitions describe.
---@param api table<string, accel.ArrayFunction>
---@return table<string, function>
function calls.publish(api)
  local functions = {}
  for name, definition in pairs(api) do
    functions[name] = public_form(name, definition)
  end
  return functions
end

return calls
