--- Copies what a description needs out of fitted models, as plain Lua values, and notes where each
--- came from, so that a scorer can tell when it is out of date.
local array = require "accel.array"
local failure = require "accel.util.failure"
local native = require "accel.native"
local residence = require "accel.learn.residence"
local state = require "accel.io.saved.state"
local text = require "accel.util.text"

---@class accel.ModelReader
---@field places [table, any][] each table and key that was read
---@field arrays accel.Array[]
---@field room number how many more numbers it will copy
---@field has_fallback boolean the batch path will see any row that a step refuses
---@field private seen table<table, table<any, true>>
local Reader = {}
Reader.__index = Reader

---@param owner table a model, or a list in one
---@param key any
---@return any
function Reader:get(owner, key)
  self.seen[owner] = self.seen[owner] or {}
  if not self.seen[owner][key] then table.insert(self.places, { owner, key }) end
  self.seen[owner][key] = true
  return owner[key]
end

---@param model table
---@param name string
---@return any
function Reader:parameter(model, name)
  local value = self:get(model, name)
  if value == nil then return getmetatable(model).definition.parameters[name].default end
  return value
end

--- An array as it is on the host, for a scorer to read in place.
---@param value accel.Array
---@return accel.Array
function Reader:borrow(value)
  local on_host = residence.on(value, "cpu")
  table.insert(self.arrays, value)
  if on_host ~= value then table.insert(self.arrays, on_host) end
  return on_host
end

--- An array as nested tables, and anything else as it is.
---@param value any
---@return any
function Reader:plain(value)
  if not native.is_array(value) then return value end
  self.room = self.room - value.size
  if self.room < 0 then failure.raise "the model is too large to copy" end
  table.insert(self.arrays, value)
  return array.totable(residence.on(value, "cpu"))
end

--- The same, but nested lists are copied too, as far as the estimators in them.
---@param value any
---@param depth integer? how far down it lies, in case a list holds itself
---@return any
function Reader:deeply(value, depth)
  depth = depth or 1
  if type(value) ~= "table" or getmetatable(value) or depth > 4 then return self:plain(value) end
  local copy = {}
  for i = 1, #value + 1 do -- one more, so that its length counts as read
    copy[i] = self:deeply(self:get(value, i), depth + 1)
  end
  return copy
end

---@param value any
---@param length integer
---@return boolean
local function is_vector(value, length)
  if type(value) ~= "table" or #value ~= length then return false end
  for i = 1, length do
    if type(value[i]) ~= "number" then return false end
  end
  return true
end

--- A lone number counts as a vector of one.
---@param model table
---@param name string
---@param length integer
---@return number[]
function Reader:vector(model, name, length)
  local value = self:deeply(self:get(model, name))
  local list = type(value) == "number" and { value } or value
  if not is_vector(list, length) then
    local expected, found = text.count(length, "number"), state.kind_of(model[name])
    failure.raise("%s must hold %s, got %s", name, expected, found)
  end
  return list
end

--- A vector counts as a matrix of one row.
---@param model table
---@param name string
---@param width integer
---@return number[][]
function Reader:matrix(model, name, width)
  local value = self:get(model, name)
  if not native.is_array(value) or value.ndim > 2 or value.shape[value.ndim] ~= width then
    failure.raise("%s must be an array with rows of %d, got %s", name, width, state.kind_of(value))
  end
  return value.ndim == 1 and { self:plain(value) } or self:plain(value)
end

--- Counts as read all that the models met so far hold, for when any change might be what matters.
function Reader:get_everything()
  for owner in pairs(self.seen) do
    local definition = (getmetatable(owner) or {}).definition or {}
    for _, names in ipairs { owner, definition.parameters or {}, definition.state } do
      for name in pairs(names) do
        self:get(owner, name)
      end
    end
  end
end

---@param room number the most numbers to copy
---@param has_fallback boolean
---@return accel.ModelReader
return function(room, has_fallback)
  local reader = { places = {}, arrays = {}, seen = {}, room = room, has_fallback = has_fallback }
  return setmetatable(reader, Reader)
end
