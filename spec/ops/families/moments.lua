local tensor = require "spec.ops.tensor"

-- Rows, columns and targets.
local SIZES = {
  { 5, 3, 2 },
  { 0, 2, 1 },
  { 1, 1, 0 },
  { 70, 11, 0 },
  { 2500, 9, 1 },
  { 131, 48, 1 },
  { 2, 601, 0 },
}

local function design_cases(add, T)
  for i, size in ipairs(SIZES) do
    local n, d, t = table.unpack(size)
    local taken = i % 4 == 1 and 4 or d
    add {
      x = tensor.coarse({ n, d }, T),
      columns = i % 4 == 1 and tensor.new({ 4 }, "i64", function(at) return 2 * at - 1 end) or nil,
      y = t > 0 and tensor.coarse({ n, t }, T) or nil,
      weights = i % 2 == 1 and tensor.new({ n }, T, function() return math.random(0, 2) ^ 2 end)
        or nil,
      shift = tensor.coarse({ 1 + taken + t }, T),
      gram = tensor.new({ 1 + taken + t, 1 + taken + t }, "f64", 5),
      tiny = i == 1,
    }
  end
end

local function design_row(args, i)
  local row, scale = tensor.row(args.x, i), args.weights and math.sqrt(args.weights[i]) or 1
  local whole = row
  row = args.columns and {} or whole
  for at, column in ipairs(args.columns or {}) do
    row[at] = whole[column] or 0
  end
  for _, value in ipairs(args.y and tensor.row(args.y, i) or {}) do
    table.insert(row, value)
  end
  for column, value in ipairs(row) do
    row[column] = (value - args.shift[column + 1]) * scale
  end
  return { scale, table.unpack(row) }
end

return {
  design_rows = {
    exact = true,
    cases = design_cases,
    reference = function(args)
      local width = #args.shift
      return tensor.new(
        { args.x.shape[1], width },
        args.x.dtype,
        function(at) return design_row(args, (at - 1) // width + 1)[(at - 1) % width + 1] end
      )
    end,
  },

  moments = {
    library = true,
    exact = true,
    cases = design_cases,
    reference = function(args)
      local width, rows = #args.shift, {}
      for i = 1, args.x.shape[1] do
        rows[i] = design_row(args, i)
      end
      for at = 1, #args.gram do
        args.gram[at] = 0.0
        for _, row in ipairs(rows) do
          args.gram[at] = args.gram[at] + row[(at - 1) // width + 1] * row[(at - 1) % width + 1]
        end
      end
    end,
  },

  project = {
    library = true,
    exact = true,
    cases = function(add, T)
      for i, size in ipairs { { 5, 3, 2 }, { 0, 2, 1 }, { 1, 1, 1 }, { 70, 11, 1 }, { 4000, 9, 3 } } do
        local n, d, k = table.unpack(size)
        add {
          x = tensor.coarse({ n, d }, T),
          shift = i % 2 == 1 and tensor.coarse({ d }, T) or nil,
          directions = tensor.coarse({ k, d }, T),
          offsets = i < 5 and tensor.coarse({ k }, T) or nil,
          tiny = i == 1,
        }
      end
    end,
    reference = function(args)
      local k, d = table.unpack(args.directions.shape)
      return tensor.new({ args.x.shape[1], k }, args.x.dtype, function(at)
        local row, j = (at - 1) // k, (at - 1) % k
        local total = args.offsets and args.offsets[j + 1] or 0
        for f = 1, d do
          total = total
            + (args.x[row * d + f] - (args.shift and args.shift[f] or 0))
              * args.directions[j * d + f]
        end
        return total
      end)
    end,
  },
}
