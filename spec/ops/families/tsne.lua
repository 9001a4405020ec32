local assert = require "luassert"
local tensor = require "spec.ops.tensor"

local function similarity(a, b)
  local freedom = #a - 1
  return (1 + tensor.squared_distance(a, b) / freedom) ^ (-(freedom + 1) / 2)
end

local function rows_of(y)
  local rows = {}
  for i = 1, y.shape[1] do
    rows[i] = tensor.row(y, i)
  end
  return rows
end

local function repel(args)
  local y, rows = args.y, rows_of(args.y)
  local pushes, crowding = tensor.new(y.shape, y.dtype), tensor.new({ #rows }, y.dtype)
  for i, own in ipairs(rows) do
    for j, other in ipairs(rows) do
      local alike = i == j and 0 or similarity(own, other)
      crowding[i] = crowding[i] + alike
      for axis = 1, #own do
        local at = (i - 1) * #own + axis
        pushes[at] = pushes[at] + alike ^ 2 * (own[axis] - other[axis])
      end
    end
  end
  return pushes, crowding
end

-- A map with its box.
local function boxed(y)
  local c = y.shape[2]
  local lowest, highest =
    tensor.new({ c }, y.dtype, math.huge), tensor.new({ c }, y.dtype, -math.huge)
  for i, value in ipairs(y) do
    local axis = (i - 1) % c + 1
    lowest[axis], highest[axis] = math.min(lowest[axis], value), math.max(highest[axis], value)
  end
  return { y = y, lowest = lowest, highest = highest }
end

local function shuffled(n)
  local order = tensor.new({ n }, "i64", function(i) return i end)
  for i = n, 2, -1 do
    local j = math.random(i)
    order[i], order[j] = order[j], order[i]
  end
  return order
end

local function spacing_of(args, side)
  local span = math.max(args.highest[1] - args.lowest[1], args.highest[2] - args.lowest[2])
  return span / (side - 4)
end

-- The centred cubic B-spline and its slope.
local function spline(x)
  local far, near = math.max(2 - math.abs(x), 0), math.max(1 - math.abs(x), 0)
  return (far ^ 3 - 4 * near ^ 3) / 6, (far ^ 2 - 4 * near ^ 2) / (x < 0 and 2 or -2)
end

-- Calls visit(point, row, column, weight, slope down, slope across) for the nodes near each point.
local function each_share(args, side, visit)
  local spacing = spacing_of(args, side)
  for i, point in ipairs(rows_of(args.y)) do
    local down, across =
      (point[1] - args.lowest[1]) / spacing, (point[2] - args.lowest[2]) / spacing
    for row = math.floor(down), math.min(math.floor(down) + 3, side - 1) do
      for column = math.floor(across), math.min(math.floor(across) + 3, side - 1) do
        local a, a_slope = spline(down + 1 - row)
        local b, b_slope = spline(across + 1 - column)
        visit(i, row, column, a * b, a_slope * b / spacing, a * b_slope / spacing)
      end
    end
  end
end

local GRIDS = { { 40, 5 }, { 2, 9 }, { 301, 33 } }

return {
  tsne_calibrate = {
    cases = function(add, T)
      for i, size in ipairs {
        { 3, 7, 2.5 },
        { 0, 4, 2 },
        { 259, 16, 5 },
        { 9, 91, 30 },
        { 4, 9, 8.9 },
      } do
        local scale = ({ 1, 1, 1e-12, 1e14, 1 })[i]
        local distances = tensor.new(
          { size[1], size[2] },
          T,
          function(at) return i == 3 and at % 17 == 0 and math.huge or (1 + math.random()) * scale end
        )
        add { distances = distances, perplexity = size[3], tiny = i == 1 }
      end
      local function row(values)
        return tensor.new({ 1, #values }, T, function(i) return values[i] end)
      end
      add { distances = row { 1, 2, 3, 1e14 }, perplexity = 2 }
      add { distances = row { 0, 0, 0 }, perplexity = 2, reached = 3 }
      add { distances = row { 5, 5, 5, 6 }, perplexity = 2, reached = 3 }
      add { distances = row { 1, 2, 3 }, perplexity = 0.5, reached = 1 }
      add { distances = row { 1, 2, 3 }, perplexity = 3.5, reached = 3 }
    end,
    verify = function(args, bells)
      local nearest, farthest, steepness, total = table.unpack(bells:totable())
      local tolerance = args.distances.dtype == "f32" and 1e-5 or 1e-12
      for i, row in ipairs(rows_of(args.distances)) do
        local sum, entropy = 0, 0
        for _, distance in ipairs(row) do
          local scale = steepness[i] / farthest[i]
          local depth = distance == nearest[i] and 0 or (distance ^ 2 - nearest[i] ^ 2) * scale ^ 2
          local chance = math.exp(-depth) / total[i]
          sum, entropy = sum + chance, entropy - (chance > 0 and chance * math.log(chance) or 0)
        end
        assert.close({ 1, args.reached or args.perplexity }, { sum, math.exp(entropy) }, tolerance)
      end
    end,
  },

  tsne_attract = {
    cases = function(add, T)
      -- Points, axes, rows, the first of them, and the most links that one has.
      for i, size in ipairs {
        { 5, 3, 4, 2, 20 },
        { 3, 2, 3, 1, 2 },
        { 1, 2, 0, 1, 0 },
        { 700, 2, 700, 1, 120 },
        { 50, 3, 17, 9, 40 },
        { 9, 2, 9, 1, 33 },
      } do
        local n, c, rows, first, most = table.unpack(size)
        local starts = tensor.new({ rows + 1 }, "i64")
        for row = 1, rows do
          starts[row + 1] = starts[row] + math.random(0, most)
        end
        local links = starts[rows + 1]
        add {
          y = tensor.smooth({ n, c }, T),
          first = first,
          starts = starts,
          columns = tensor.new({ links }, "i32", function() return math.random(n) end),
          p = tensor.weights(links, T),
          pulls = tensor.new({ rows, c }, T, 9),
          costs = i ~= 4 and i ~= 5 and tensor.new({ rows }, T, 9) or nil,
          tiny = i == 1,
        }
      end
    end,
    reference = function(args)
      local points, c = rows_of(args.y), args.y.shape[2]
      for row = 1, args.pulls.shape[1] do
        local own, pull, cost = points[args.first + row - 1], { 0, 0, 0 }, 0
        for link = args.starts[row] + 1, args.starts[row + 1] do
          local other, p = points[args.columns[link]], args.p[link]
          local alike = similarity(own, other)
          cost = cost + (p > 0 and p * math.log(p / alike) or 0)
          for axis = 1, c do
            pull[axis] = pull[axis] + p * alike * (own[axis] - other[axis])
          end
        end
        table.move(pull, 1, c, (row - 1) * c + 1, args.pulls)
        if args.costs then args.costs[row] = cost end
      end
    end,
  },

  tsne_repel = {
    cases = function(add, T)
      for i, shape in ipairs { { 19, 3 }, { 1, 2 }, { 2, 3 }, { 16, 2 }, { 259, 2 } } do
        add { y = tensor.smooth(shape, T), tiny = i == 1 }
      end
    end,
    reference = repel,
  },

  tsne_curve_places = {
    cases = function(add, T)
      for i, size in ipairs { { 4, 2 }, { 64, 2 }, { 8, 3 } } do
        local side, c = table.unpack(size)
        local case = boxed(
          tensor.new(
            { math.tointeger(side ^ c), c },
            T,
            function(at) return (at - 1) // c // side ^ ((at - 1) % c) % side + 0.5 end
          )
        )
        case.lowest, case.highest = tensor.new({ c }, T, 0), tensor.new({ c }, T, side)
        case.tiny = i == 1
        add(case)
      end
    end,
    -- A Hilbert curve goes through a lattice by single steps.
    verify = function(args, found)
      local places, points = found:totable(), rows_of(args.y)
      for i, point in ipairs(points) do
        point.place = places[i]
      end
      table.sort(points, function(a, b) return a.place < b.place end)
      for i = 2, #points do
        assert.equal(1, tensor.squared_distance(points[i - 1], points[i]))
      end
    end,
  },

  -- With no angle every point is met once, in any order. spec/learn/tsne_spec.lua tries angles.
  tsne_repel_by_tree = {
    cases = function(add, T)
      for i, shape in ipairs {
        { 19, 3 },
        { 1, 2 },
        { 8, 2 },
        { 9, 2 },
        { 64, 3 },
        { 65, 2 },
        { 523, 2 },
      } do
        add { y = tensor.smooth(shape, T), order = shuffled(shape[1]), angle = 0, tiny = i == 1 }
      end
      add { y = tensor.new({ 100, 2 }, T, 7), order = shuffled(100), angle = 0.5 }
    end,
    reference = repel,
  },

  tsne_grid_spread = {
    cases = function(add, T)
      for i, size in ipairs(GRIDS) do
        local case = boxed(tensor.smooth({ size[1], 2 }, T))
        case.side, case.period, case.tiny = size[2], 2 * size[2] - 2, i == 1
        add(case)
      end
    end,
    verify = function(args, masses, kernel)
      local side, period, spacing = args.side, args.period, spacing_of(args, args.side)
      local expected = tensor.new({ side, side }, "f64")
      each_share(
        args,
        side,
        function(_, row, column, weight)
          expected[row * side + column + 1] = expected[row * side + column + 1] + weight
        end
      )
      local is_narrow = args.y.dtype == "f32"
      assert.close(expected, masses:to("cpu"):reshape(-1), is_narrow and 2e-5 or 1e-7)
      local offsets = tensor.new({ side, period }, "f64", function(at)
        local row, column = (at - 1) // period, (at - 1) % period
        local offset = { row * spacing, math.min(column, period - column) * spacing }
        return similarity(offset, { 0, 0 }) - similarity({ (side - 1) * spacing, 0 }, { 0, 0 })
      end)
      assert.close(offsets, kernel:to("cpu"):reshape(-1), is_narrow and 2e-6 or 1e-13)
    end,
  },

  tsne_grid_filter = {
    cases = function(add, T)
      for i, size in ipairs(GRIDS) do
        local side, period = size[2], 2 * size[2] - 2
        add {
          spectrum = tensor.smooth({ period, side, 2 }, T),
          response = tensor.smooth({ period, side }, T),
          sharpening = tensor.smooth({ period }, T),
          tiny = i == 1,
        }
      end
    end,
    reference = function(args)
      local side, sharpening = args.response.shape[2], args.sharpening
      for i, value in ipairs(args.spectrum) do
        local bin = (i - 1) // 2
        local factor = sharpening[bin // side + 1] * sharpening[bin % side + 1]
        args.spectrum[i] = value * args.response[bin + 1] * factor
      end
    end,
  },

  tsne_grid_gather = {
    tolerance = 10, -- a slope is a difference over the spacing
    cases = function(add, T)
      for i, size in ipairs(GRIDS) do
        local case = boxed(tensor.smooth({ size[1], 2 }, T))
        case.field, case.tiny = tensor.smooth({ size[2], 2 * size[2] - 2 }, T), i == 1
        add(case)
      end
    end,
    reference = function(args)
      local y, side, period = args.y, table.unpack(args.field.shape)
      local left_out = similarity({ (side - 1) * spacing_of(args, side), 0 }, { 0, 0 })
      local pushes = tensor.new(y.shape, y.dtype)
      local crowding = tensor.new({ y.shape[1] }, y.dtype, y.shape[1] * left_out - 1)
      each_share(args, side, function(i, row, column, weight, down, across)
        local value = args.field[row * period + column + 1]
        crowding[i] = crowding[i] + weight * value
        pushes[2 * i - 1] = pushes[2 * i - 1] - down * value / 2
        pushes[2 * i] = pushes[2 * i] - across * value / 2
      end)
      return pushes, crowding
    end,
  },

  tsne_move = {
    cases = function(add, T)
      for i, shape in ipairs { { 5, 2 }, { 1, 3 }, { 2801, 3 } } do
        add {
          y = tensor.smooth(shape, T),
          velocity = tensor.coarse(shape, T),
          gains = tensor.new(shape, T, function() return math.random(1, 100) / 100 end),
          pulls = tensor.coarse(shape, T),
          pushes = tensor.coarse(shape, T),
          total = tensor.of(T, { 4 }),
          exaggeration = 3,
          momentum = 0.8,
          rate = 0.25,
          tiny = i == 1,
        }
      end
    end,
    reference = function(args)
      local freedom = args.y.shape[2] - 1
      for i, gain in ipairs(args.gains) do
        local force = args.exaggeration * args.pulls[i] - args.pushes[i] / args.total[1]
        local slope = 2 * (freedom + 1) / freedom * force
        args.gains[i] = math.max(args.velocity[i] * slope < 0 and gain + 0.2 or gain * 0.8, 0.01)
        args.pulls[i] = slope * args.gains[i]
        args.velocity[i] = args.momentum * args.velocity[i] - args.rate * args.pulls[i]
        args.y[i] = args.y[i] + args.velocity[i]
      end
    end,
  },
}
