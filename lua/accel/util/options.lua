--- Checks arguments and option tables against constraints.
local failure = require "accel.util.failure"
local is = require "accel.util.constraints"
local none = require "accel.util.none"
local text = require "accel.util.text"

local options = {}

---@class accel.Option
---@field [1] accel.Constraint
---@field default any

---@alias accel.Schema table<string, accel.Option>

--- Returns the value in its usual form, or raises.
---@param name string
---@param constraint accel.Constraint
---@param value any
---@return any
function options.check(name, constraint, value)
  local accepted = constraint.accept(value)
  if accepted == nil then
    local flaw = constraint.flaw and constraint.flaw(value) or text.show(value)
    failure.raise("%s must be %s, got %s", name, constraint.expected, flaw)
  end
  return accepted
end

--- A new table of the given options, without defaults.
---@param schema accel.Schema
---@param given any
---@return table<string, any>
function options.given(schema, given)
  local values = {}
  if given == nil then return values end
  if not is.plain_table(given) or rawget(given, 1) ~= nil then
    local found = is.plain_table(given) and "a list" or text.show(given)
    failure.raise("options must be a table of named values, got %s", found)
  end
  for name, value in pairs(given) do
    if not schema[name] then
      local hint = text.suggestion(tostring(name), text.sorted_keys(schema))
      failure.raise("unknown option %s%s", text.show(name), hint)
    end
    -- Where an option has no default, accel.none is the same as leaving it out.
    local is_absent = value == none
      and schema[name].default == nil
      and not schema[name][1].accept(none)
    if not is_absent then values[name] = options.check(name, schema[name][1], value) end
  end
  return values
end

--- A new table of every option, with defaults for those not given.
---@param schema accel.Schema
---@param given any
---@return table<string, any>
function options.read(schema, given)
  local values = options.given(schema, given)
  for name, option in pairs(schema) do
    if values[name] == nil then values[name] = option.default end
  end
  return values
end

--- One schema, or other table of named things, with the entries of all.
---@param ... table<string, any>
---@return table<string, any>
function options.merge(...)
  local merged = {}
  for _, schema in ipairs { ... } do
    for name, option in pairs(schema) do
      merged[name] = option
    end
  end
  return merged
end

return options
