-- A stand-in with the shape and the habits of lua-matrix that its adapter relies on: methods in a
-- separate copy of the table, and `*` going through the module.
local matrix = require "skeleton" [[
  add sub mul div pow mulnum divnum det dogauss invert sqrt root round normf normmax
  copy transpose rotl rotr concath concatv random]]
local metatable = { __index = {} }

function matrix.new(_, rows)
  return setmetatable(type(rows) == "table" and rows or { { 0 } }, metatable)
end

function matrix.subm(_, _, _, _, _) return "the original subm" end

for name, method in pairs(matrix) do
  metatable.__index[name] = method
end

function metatable.__mul(a, b) return matrix.mul(a, b) end

return matrix
