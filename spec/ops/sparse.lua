-- Sparse matrices for the cases of several families.
local tensor = require "spec.ops.tensor"

local sparse = {}

-- The `starts` and `columns` of n rows, each with up to `most` entries among m columns.
function sparse.pattern(n, m, most)
  local starts = { 0 }
  for row = 1, n do
    starts[row + 1] = starts[row] + math.random(row == 1 and 1 or 0, most)
  end
  return {
    starts = tensor.of("i64", starts),
    columns = tensor.new({ starts[n + 1] }, "i32", function() return math.random(m) end),
  }
end

return sparse
