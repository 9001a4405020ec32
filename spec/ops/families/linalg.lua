local tensor = require "spec.ops.tensor"

return {
  matmul = {
    library = true, -- the work is BLAS's, which Oclgrind leaves out
    exact = true,
    cases = function(add, T)
      local sizes = {
        { 2, 3, 5 },
        { 0, 2, 3 },
        { 2, 0, 3 },
        { 2, 3, 0 },
        { 1, 1, 1 },
        { 31, 67, 17 },
        { 257, 2, 1025 },
      }
      for i, size in ipairs(sizes) do
        local m, inner, n = table.unpack(size)
        add { a = tensor.coarse({ m, inner }, T), b = tensor.coarse({ inner, n }, T), tiny = i == 1 }
      end
    end,
    reference = function(args)
      local inner, n = table.unpack(args.b.shape)
      return tensor.new({ args.a.shape[1], n }, args.a.dtype, function(cell)
        local total, row, column = 0, (cell - 1) // n, (cell - 1) % n
        for i = 1, inner do
          total = total + args.a[row * inner + i] * args.b[(i - 1) * n + column + 1]
        end
        return total
      end)
    end,
  },
}
