--- The fields of a model and of its members, to go back to. Steps are fitted in place, but a call that
--- fails must leave them as they were, and one that falls back must start afresh.
local failure = require "accel.util.failure"
local generator = require "accel.random.generator"
local members = require "accel.learn.composition.members"

local snapshot = {}

---@class accel.Snapshot
---@field fields table<table, table> a shallow copy of each table
local Snapshot = {}

function Snapshot:restore()
  for owner, fields in pairs(self.fields) do
    for key in next, owner do
      rawset(owner, key, nil)
    end
    for key, value in next, fields do
      rawset(owner, key, value)
    end
  end
end

local metatable = { __index = Snapshot }

---@param taken accel.Snapshot
---@param problem any
function metatable.__close(taken, problem)
  if problem ~= nil then taken:restore() end
end

---@param owner any
function Snapshot:add(owner)
  if type(owner) ~= "table" or self.fields[owner] then return end
  local fields = {}
  for key, value in next, owner do
    fields[key] = value
  end
  self.fields[owner] = fields
  if generator.random_state.accept(fields.random_state) then self:add(fields.random_state) end
  -- A parameter that has been spoilt is for the call itself to refuse, or to put right.
  local ok, list = pcall(members.of, owner)
  if not ok and not failure.is(list) then error(list, 0) end
  for _, member in ipairs(ok and list or {}) do
    self:add(member[2])
  end
end

--- Closing it by an error restores it.
---@param model table
---@return accel.Snapshot
function snapshot.take(model)
  local taken = setmetatable({ fields = {} }, metatable)
  taken:add(model)
  return taken
end

return snapshot
