--- Closes the temporaries of a calculation together: `local held <close> = scope.new()`.
local native = require "accel.native"

local scope = {}

---@class accel.Scope
---@field [integer] accel.Array
local Scope = {}

---@param a accel.Array
---@return accel.Array a
function Scope:keep(a)
  self[#self + 1] = a
  return a
end

local metatable = { __index = Scope }

---@param held accel.Scope
function metatable.__close(held)
  for i = 1, #held do
    native.release(held[i])
  end
end

---@return accel.Scope
function scope.new() return setmetatable({}, metatable) end

return scope
