--- What makes a table an adapter.
local failure = require "accel.util.failure"
local is = require "accel.util.constraints"
local none = require "accel.util.none"
local options = require "accel.util.options"
local text = require "accel.util.text"

local checks = {}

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
  is_own = { is.callable },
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
function checks.functions(given)
  local functions = {}
  for name, adapted in pairs(options.check("adapter.functions", is_table, given)) do
    options.check("a key of adapter.functions", is_name, name)
    functions[name] = read_fields("adapter.functions." .. name, function_schema, { "run" }, adapted)
  end
  if not next(functions) then failure.raise "adapter.functions is empty" end
  return functions
end

--- A checked copy, or nil for accel.none, which must then name one of `known`.
---@param name any
---@param given any
---@param known string[]
---@return accel.Adapter?
function checks.adapter(name, given, known)
  options.check("name", is_name, name)
  if given == none then
    if is.one_of(known).accept(name) then return nil end
    failure.raise("no adapter is named %s%s", text.show(name), text.suggestion(name, known))
  end
  local adapter = read_fields("adapter", adapter_schema, { "recognise", "functions" }, given)
  if type(adapter.recognise) == "table" and #adapter.recognise == 0 then
    failure.raise "adapter.recognise is empty, so it would take any library"
  end
  if type(adapter.functions) == "table" then
    adapter.functions = checks.functions(adapter.functions)
  end
  return adapter
end

---@param homes any
---@return table[]
function checks.homes(homes)
  return options.check("the result of adapter.homes", is.list_of(is_table), homes)
end

local cost_schema = {
  shape = { is.list_of(is.integer(0)) },
  dtype = { is.dtype },
  work = { is.number { at_least = 0, infinite = true } },
  bytes = { is.number { at_least = 0, infinite = true } },
}

--- A flaw here is the adapter's and not the call's, so it is raised as a string, past any fallback.
---@param name string
---@param cost any
---@return accel.CallCost
function checks.cost(name, cost)
  local ok, checked = pcall(read_fields, "the result of describe", cost_schema, {}, cost or {})
  if not ok then error(failure.is(checked) and name .. ": " .. tostring(checked) or checked, 0) end
  return checked
end

return checks
