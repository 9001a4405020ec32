-- A stand-in with the shape and the habits of lua-matrix that its adapter relies on: methods in a
-- separate copy of the table, `*` going through the module, and a product that checks nothing.
local matrix, metatable = {}, { __index = {} }

function matrix.new(_, rows)
  return setmetatable(type(rows) == "table" and rows or { { 0 } }, metatable)
end

function matrix.mul(a, b)
  local product = {}
  for i, row in ipairs(a) do
    product[i] = {}
    for j = 1, #b[1] do
      local total = 0
      for n = 1, #a[1] do
        total = total + row[n] * b[n][j]
      end
      product[i][j] = total
    end
  end
  return setmetatable(product, metatable)
end

for _, name in ipairs { "mulnum", "dogauss", "concath" } do
  matrix[name] = function() error(name .. " is only here to be recognised") end
end
for name, method in pairs(matrix) do
  metatable.__index[name] = method
end

function metatable.__mul(a, b) return matrix.mul(a, b) end

return matrix
