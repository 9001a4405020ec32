local tensor = require "spec.ops.tensor"

return {
  euclidean_distances = {
    cases = function(add, T)
      for _, size in ipairs {
        { 3, 5, 2 },
        { 0, 1, 3 },
        { 3, 1, 0 },
        { 1, 1, 1 },
        { 65, 17, 67 },
        { 131, 33, 5 },
      } do
        local n, d, m = table.unpack(size)
        add { x = tensor.smooth({ n, d }, T), y = tensor.smooth({ m, d }, T), tiny = d == 5 }
      end
      add { x = tensor.coarse({ 7, 9 }, T, 1e6), y = tensor.coarse({ 5, 9 }, T, 1e6) }
    end,
    reference = function(args)
      local m = args.y.shape[1]
      return tensor.new(
        { args.x.shape[1], m },
        args.x.dtype,
        function(i)
          return math.sqrt(
            tensor.squared_distance(
              tensor.row(args.x, (i - 1) // m + 1),
              tensor.row(args.y, (i - 1) % m + 1)
            )
          )
        end
      )
    end,
  },

  unit_rows = {
    cases = function(add, T)
      for _, size in ipairs { { 5, 3 }, { 0, 2 }, { 257, 1 }, { 31, 17 } } do
        add { x = tensor.coarse(size, T), width = size[2] + 1, tiny = size[1] == 5 }
      end
      add {
        x = tensor.new(
          { 3, 2 },
          T,
          function(i) return ({ 0, 0, 3e-30, -4e-30, 3e30, 4e30 })[i] end
        ),
        width = 3,
      }
    end,
    reference = function(args)
      local width = args.width
      return tensor.new({ args.x.shape[1], width }, args.x.dtype, function(i)
        local row, f = tensor.row(args.x, (i - 1) // width + 1), (i - 1) % width + 1
        local length = math.sqrt(tensor.squared_distance(row, tensor.new({ #row }, "f64")))
        if length == 0 then return f == width and 1 or 0 end
        return (row[f] or 0) / length
      end)
    end,
  },
}
