local sparse = require "spec.ops.sparse"
local tensor = require "spec.ops.tensor"

local function random_matrix(T, n, m, most)
  local case = sparse.pattern(n, m, most)
  case.n, case.weights = n, tensor.coarse({ #case.columns }, T)
  return case
end

-- Each row is linked to the next in `order`, which makes the deepest trees.
local function chain(T, order)
  local n, following = #order, {}
  for i, row in ipairs(order) do
    following[row] = order[i + 1] or row
  end
  return {
    n = n,
    starts = tensor.new({ n + 1 }, "i64", function(i) return i - 1 end),
    columns = tensor.of("i32", following),
    weights = tensor.new({ n }, T, 1),
  }
end

return {
  sparse_product = {
    cases = function(add, T)
      for _, size in ipairs {
        { 4, 4, 2 },
        { 0, 3, 1 },
        { 5, 9, 1 },
        { 67, 67, 8 },
        { 300, 300, 19 },
        { 9, 31, 16 },
      } do
        local n, m, width = table.unpack(size)
        local case = random_matrix(T, n, m, 7)
        case.x, case.tiny = tensor.coarse({ m, width }, T), n == 4
        case.scale, case.shift, case.carry = 1.5, n == m and -0.5 or 0, -1
        case.earlier = width ~= 8 and tensor.coarse({ n, width }, T) or nil
        add(case)
      end
    end,
    exact = true,
    reference = function(args)
      local width = args.x.shape[2]
      return tensor.new({ args.n, width }, args.x.dtype, function(cell)
        local row, column, sum = (cell - 1) // width + 1, (cell - 1) % width + 1, 0
        for at = args.starts[row] + 1, args.starts[row + 1] do
          sum = sum + args.weights[at] * args.x[(args.columns[at] - 1) * width + column]
        end
        return args.scale * sum
          + (args.shift ~= 0 and args.shift * args.x[cell] or 0)
          + (args.earlier and args.carry * args.earlier[cell] or 0)
      end)
    end,
  },

  sparse_peaks = {
    cases = function(add, T)
      for _, n in ipairs { 4, 0, 300 } do
        local case = random_matrix(T, n, 5, 4)
        add { starts = case.starts, weights = case.weights, n = n, tiny = n == 4 }
      end
    end,
    exact = true,
    reference = function(args)
      return tensor.new(
        { args.n },
        args.weights.dtype,
        function(row)
          return math.max(0, table.unpack(args.weights, args.starts[row] + 1, args.starts[row + 1]))
        end
      )
    end,
  },

  sparse_components = {
    cases = function(add, T)
      local tiny = chain(T, { 3, 1, 4, 2 })
      tiny.tiny = true
      add(tiny)
      for _, size in ipairs { { 0, 1 }, { 1, 2 }, { 300, 2 }, { 700, 5 } } do
        add(random_matrix(T, size[1], size[1], size[2]))
      end
      local rising, shuffled = {}, {}
      for i = 1, 4500 do
        rising[i] = i
        table.insert(shuffled, math.random(i), i)
      end
      add(chain(T, rising))
      add(chain(T, shuffled))
    end,
    reference = function(args)
      local linked, roots = {}, {}
      for row = 1, args.n do
        linked[row] = {}
      end
      for row = 1, args.n do
        for at = args.starts[row] + 1, args.starts[row + 1] do
          local other = args.weights[at] > 0 and args.columns[at] or row
          linked[row][other], linked[other][row] = true, true
        end
      end
      for last = args.n, 1, -1 do
        local waiting = { last }
        while #waiting > 0 do
          local row = table.remove(waiting)
          for other in pairs(roots[row] and {} or linked[row]) do
            table.insert(waiting, other)
          end
          roots[row] = roots[row] or last
        end
      end
      return tensor.of("i32", roots)
    end,
  },
}
