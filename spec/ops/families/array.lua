local tensor = require "spec.ops.tensor"

local awkward =
  { 0, 1, -1, 2.75, -2.75, 255, 256, 3e9, -3e9, 1e30, -1e30, 1 / 0, 0 / 0, (1 << 53) + 1 }

local function mixed(shape, dtype)
  return tensor.new(shape, dtype, function(i)
    local value = awkward[i % #awkward + 1]
    return dtype:find "^c" and { value, i % 3 } or value
  end)
end

local function row_named(index, rows)
  local row = index < 0 and index + rows + 1 or index
  return row >= 1 and row <= rows and row or nil
end

return {
  copy = {
    exact = true,
    cases = function(add, T)
      for _, from in ipairs { "f32", "f64", "i32", "i64", "u8", "bool", "c64", "c128" } do
        add { target = tensor.new({ 3, 5 }, T), source = mixed({ 3, 5 }, from), tiny = true }
      end
      for _, shape in ipairs {
        { 0 },
        { 1 },
        { 3, 0, 2 },
        { 257 },
        { 2, 1, 2, 3, 1, 2, 2, 3 },
        { 7, 9371 },
      } do
        for _, reversed in ipairs { "target", "source" } do
          local case = {
            target = tensor.new(shape, T),
            source = tensor.new(shape, "i32", function(i) return i % 251 end),
          }
          case[reversed].reversed = true
          add(case)
        end
      end
    end,
    reference = function(args)
      for i, value in ipairs(args.source) do
        args.target[i] = tensor.cast(value, args.target.dtype)
      end
    end,
  },

  take = {
    exact = true,
    cases = function(add, T)
      for _, size in ipairs {
        { 5, 3, 9 },
        { 0, 2, 3 },
        { 4, 0, 2 },
        { 4, 2, 0 },
        { 1, 1, 1 },
        { 31, 67, 1009 },
      } do
        local n, width, m = table.unpack(size)
        local indices = tensor.new({ m }, "i64", function() return math.random(-n - 1, n + 1) end)
        add { x = mixed({ n, width }, T), indices = indices, tiny = m == 9 }
      end
    end,
    reference = function(args)
      local n, width = table.unpack(args.x.shape)
      local rows = tensor.new({ #args.indices, width }, args.x.dtype)
      for i, index in ipairs(args.indices) do
        local row = row_named(index, n)
        if row then table.move(tensor.row(args.x, row), 1, width, (i - 1) * width + 1, rows) end
      end
      return rows
    end,
  },

  first_bad_index = {
    cases = function(add)
      add { indices = tensor.of("i64", { 1, -3, 3, 0, 4 }), n = 3, tiny = true }
      add { indices = tensor.of("i64", {}), n = 0 }
      add { indices = tensor.of("i64", { 1, math.mininteger }), n = 1 }
      for _, n in ipairs { 700, 1030, 1031 } do
        add { indices = tensor.new({ 1031 }, "i64", function(i) return -i end), n = n }
      end
    end,
    reference = function(args)
      for i, index in ipairs(args.indices) do
        if not row_named(index, args.n) then return i end
      end
      return 0
    end,
  },
}
