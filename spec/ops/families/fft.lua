-- The references are the definitions. Cases share lengths and batches, since each new pair costs
-- OpenCL a compilation.
local algebra = require "spec.ops.algebra"
local tensor = require "spec.ops.tensor"

-- `read(line, j)` gives point j, from 0, of a line. The result has `points` of the n.
local function transform(args, sign, points, is_complex, read)
  local outer, given, inner = table.unpack(args.x.shape)
  local n, parts = args.n, is_complex and 2 or 1
  local divisor = ({ one = 1, root = math.sqrt(n), n = n })[args.divisor]
  return tensor.new({ outer, points, inner, is_complex and 2 or nil }, args.x.dtype, function(i)
    local at, total = (i - 1) // parts, 0
    local function line(j)
      local from = (at // inner // points * given + j) * inner + at % inner
      if j >= given then return { 0, 0 } end
      return args.x.shape[4] and { args.x[2 * from + 1], args.x[2 * from + 2] } or args.x[from + 1]
    end
    for j = 0, n - 1 do
      local angle = sign * 2 * math.pi * (j * (at // inner % points) % n) / n
      local term = algebra.multiply(read(line, j), { math.cos(angle), math.sin(angle) })
      total = total + term[(i - 1) % parts + 1]
    end
    return total / divisor
  end)
end

local function plainly(line, j) return line(j) end

-- Each of {outer, given, inner, n, divisor}. One point needs no library, so Oclgrind can run it.
local function each_transform(visit)
  local shapes = {
    { 2, 3, 2, 1, "root" },
    { 6, 12, 1, 12, "one" },
    { 2, 9, 3, 12, "n" },
    { 1, 15, 6, 12, "root" },
    { 6, 0, 1, 12, "one" },
    { 1, 7, 19, 7, "n" },
    { 19, 3, 1, 7, "one" },
    { 0, 4, 2, 4, "one" },
    { 2, 4, 0, 4, "one" },
  }
  for i, shape in ipairs(shapes) do
    visit(i == 1, table.unpack(shape))
  end
end

return {
  fft = {
    cases = function(add, T)
      each_transform(function(tiny, outer, given, inner, n, divisor)
        for _, inverse in ipairs { false, true } do
          local x = tensor.smooth({ outer, given, inner, 2 }, T)
          add { x = x, n = n, inverse = inverse, divisor = divisor, tiny = tiny }
        end
      end)
    end,
    reference = function(args)
      return transform(args, args.inverse and 1 or -1, args.n, true, plainly)
    end,
  },

  rfft = {
    cases = function(add, T)
      each_transform(function(tiny, outer, given, inner, n, divisor)
        for _, bins in ipairs { n // 2 + 1, n, 1 } do
          local x = tensor.smooth({ outer, given, inner }, T)
          add { x = x, n = n, bins = bins, divisor = divisor, tiny = tiny }
        end
      end)
    end,
    reference = function(args) return transform(args, -1, args.bins, true, plainly) end,
  },

  irfft = {
    cases = function(add, T)
      each_transform(
        function(tiny, outer, given, inner, n, divisor)
          add {
            x = tensor.smooth({ outer, given, inner, 2 }, T),
            n = n,
            divisor = divisor,
            tiny = tiny,
          }
        end
      )
    end,
    reference = function(args)
      return transform(args, 1, args.n, false, function(line, j)
        if 2 * j <= args.n then return line(j) end
        return { line(args.n - j)[1], -line(args.n - j)[2] }
      end)
    end,
  },

  convolve = {
    exact = true,
    cases = function(add, T)
      local sizes = {
        { 2, 5, 2, 3, 1, 5 },
        { 1, 700, 1, 5, 0, 704 },
        { 1, 40, 1, 90, 0, 131 },
        { 2, 300, 1, 290, 289, 11 },
        { 2, 30, 23, 4, 2, 30 },
        { 1, 3, 300, 2, 0, 4 },
        { 1, 0, 1, 2, 0, 3 },
        { 1, 2, 1, 0, 0, 3 },
        { 0, 2, 1, 2, 0, 3 },
        { 1, 2, 0, 2, 0, 3 },
      }
      for i, size in ipairs(sizes) do
        local outer, n, inner, taps, skipped, length = table.unpack(size)
        local x, weights = algebra.exact({ outer, n, inner }, T), algebra.exact({ taps }, T)
        add { x = x, weights = weights, skipped = skipped, length = length, tiny = i == 1 }
      end
    end,
    reference = function(args)
      local outer, n, inner = table.unpack(args.x.shape)
      return tensor.new({ outer, args.length, inner }, args.x.dtype, function(i)
        local line, total = (i - 1) // inner, nil
        for tap, weight in ipairs(args.weights) do
          local point = line % args.length + args.skipped - tap + 1
          local from = (line // args.length * n + point) * inner + (i - 1) % inner + 1
          if point >= 0 and point < n then
            total = algebra.add_product(total, weight, args.x[from])
          end
        end
        return algebra.wrapped(total or 0, args.x.dtype)
      end)
    end,
  },
}
