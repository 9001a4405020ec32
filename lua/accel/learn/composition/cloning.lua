--- An unfitted copy of an estimator, which shares nothing with it that a fit could change.
local calls = require "accel.learn.calls"
local failure = require "accel.util.failure"
local foreign = require "accel.learn.composition.foreign"
local generator = require "accel.random.generator"
local members = require "accel.learn.composition.members"
local text = require "accel.util.text"

local cloning = {}

---@param key any
---@return boolean
local function is_fitted_field(key) return type(key) == "string" and key:find "[^_]_$" ~= nil end

--- Estimators, generators and tables without a metatable are copied; all else is shared.
---@param value any
---@param copies table<table, table> made so far
---@return any
local function clone(value, copies)
  if type(value) ~= "table" or copies[value] then return copies[value] or value end
  local definition, is_foreign = members.definition(value), members.is_foreign(value)
  if is_foreign and type(value.clone) == "function" then
    local own = foreign.call(value, "clone")
    if not members.is(own) or rawequal(own, value) then
      failure.raise(
        "clone must return a new estimator, got %s",
        own == value and "itself" or text.show(own)
      )
    end
    copies[value] = own
    return own
  end
  local is_copied = definition
    or is_foreign
    or not getmetatable(value)
    or generator.random_state.accept(value)
  if not is_copied then return value end
  local copy = {}
  copies[value] = copy
  for key, item in next, definition and calls.parameters(definition, value) or value do
    if not (is_foreign and is_fitted_field(key)) then copy[key] = clone(item, copies) end
  end
  return setmetatable(copy, getmetatable(value))
end

--- Also takes a parameter's value, which may be or hold estimators.
---@generic T
---@param value T
---@return T
function cloning.clone(value) return clone(value, {}) end

return cloning
