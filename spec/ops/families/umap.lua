local sparse = require "spec.ops.sparse"
local tensor = require "spec.ops.tensor"

local function rising_distances(T, n, k, scale)
  local distance
  return tensor.new({ n, k }, T, function(i)
    local row, column = (i - 1) // k + 1, (i - 1) % k + 1
    distance = column == 1 and 0 or distance
    if row % 5 == 0 and column <= row % 7 then return 0 end
    if row % 4 == 0 and column > row % 11 then return math.huge end
    distance = distance + (0.1 + math.random()) * scale
    return distance
  end)
end

-- The bandwidth is found by bisection, as in the paper.
local function memberships(distances, connectivity, from_outside)
  local finite, positive, sum = 0, { [0] = 0 }, 0
  for _, distance in ipairs(distances) do
    if distance < math.huge then
      finite, sum = finite + 1, sum + distance
      if distance > 0 then table.insert(positive, distance) end
    end
  end
  local whole, own = math.floor(connectivity), from_outside and 0 or 1
  local radius = whole >= #positive and positive[#positive]
    or positive[whole] + (connectivity - whole) * (positive[whole + 1] - positive[whole])
  local function weight(j, bandwidth)
    if j > finite then return 0 end
    return distances[j] <= radius and 1 or math.exp((radius - distances[j]) / bandwidth)
  end
  local low, high = sum / math.max(finite + own, 1) / 1000, sum * 1e20
  for _ = 1, 200 do
    local middle, total = (low + high) / 2, 0
    for j = 2 - own, finite do
      total = total + weight(j, middle)
    end
    if total > math.log(#distances + own, 2) then
      high = middle
    else
      low = middle
    end
  end
  local weights = {}
  for j = 1, #distances do
    weights[j] = weight(j, high)
  end
  return weights
end

local function step_case(T, c, n, m, pushes)
  local points, count = tensor.smooth({ c, n }, T), m or n
  return {
    points = points,
    others = m and tensor.smooth({ c, m }, T) or points,
    mutual = not m,
    neighbors = tensor.new(
      { n },
      "i32",
      function(i) return i % 7 == 3 and 0 or math.random(count) end
    ),
    shifts = tensor.new({ pushes }, "i64", function() return math.random(count) - 1 end),
    a = 1.5,
    b = 0.875,
    repulsion = 3,
    step = 0.75,
  }
end

-- One coordinate of the gradient of log(similarity), or of log(1 - similarity), clipped.
local function force(args, row, other, f, pulls)
  local c, n, m, a, b =
    args.points.shape[1], args.points.shape[2], args.others.shape[2], args.a, args.b
  local function gap(axis)
    return args.points[(axis - 1) * n + row] - args.others[(axis - 1) * m + other]
  end
  local square = 0
  for axis = 1, c do
    square = square + gap(axis) ^ 2
  end
  if square == 0 or square ~= square then return 0 end
  local slope = pulls and -2 * a * b * square ^ (b - 1) or 2 * args.repulsion * b / (0.001 + square)
  return math.max(-4, math.min(4, math.max(slope / (1 + a * square ^ b), -1 / args.step) * gap(f)))
end

return {
  umap_memberships = {
    cases = function(add, T)
      for _, case in ipairs {
        { 5, 4, 1, 1 },
        { 0, 3, 1, 1 },
        { 9, 1, 1, 1 },
        { 70, 14, 1, 1e-12 },
        { 70, 14, 1.5, 1e12 },
        { 40, 15, 0, 1, true },
        { 40, 15, 0.25, 1, true },
        { 20, 5, 9, 1 },
      } do
        local n, k, connectivity, scale, from_outside = table.unpack(case)
        add {
          distances = rising_distances(T, n, k, scale),
          connectivity = connectivity,
          from_outside = from_outside,
          tiny = n == 5,
        }
      end
    end,
    reference = function(args)
      local k, row = args.distances.shape[2], nil
      return tensor.new(args.distances.shape, args.distances.dtype, function(i)
        if (i - 1) % k == 0 then
          local distances = tensor.row(args.distances, (i - 1) // k + 1)
          row = memberships(distances, args.connectivity, args.from_outside)
        end
        return row[(i - 1) % k + 1]
      end)
    end,
  },

  umap_draws = {
    cases = function(add, T)
      for _, size in ipairs { { 4, 2 }, { 0, 1 }, { 300, 1 }, { 70, 64 } } do
        local case = sparse.pattern(size[1], 50, 9)
        case.weights = tensor.new(case.columns.shape, T, function() return math.random(8) / 8 end)
        case.n, case.count, case.phase, case.tiny = size[1], size[2], 0.25, size[1] == 4
        add(case)
      end
    end,
    reference = function(args)
      return tensor.new({ args.count, args.n }, "i32", function(cell)
        local draw, row = (cell - 1) // args.n, (cell - 1) % args.n + 1
        local first, last, total = args.starts[row] + 1, args.starts[row + 1], 0
        for at = first, last do
          total = total + args.weights[at]
        end
        local left = total * (draw + args.phase) / args.count
        for at = first, last do
          left = left - args.weights[at]
          if left < 0 then return args.columns[at] end
        end
        return 0
      end)
    end,
  },

  umap_step = {
    cases = function(add, T)
      local tiny = step_case(T, 5, 4, nil, 2)
      tiny.tiny = true
      add(tiny)
      add(step_case(T, 2, 0, 3, 1))
      add(step_case(T, 1, 7, nil, 0))
      add(step_case(T, 2, 1601, nil, 3))
      add(step_case(T, 7, 100, nil, 2))
      local with_gaps = step_case(T, 2, 100, 5, 9)
      with_gaps.others[3] = 0 / 0
      add(with_gaps)
    end,
    reference = function(args)
      local n, m = args.points.shape[2], args.others.shape[2]
      return tensor.new(args.points.shape, args.points.dtype, function(cell)
        local f, row = (cell - 1) // n + 1, (cell - 1) % n + 1
        if args.neighbors[row] == 0 then return args.points[cell] end
        local sum = force(args, row, args.neighbors[row], f, true)
        for _, shift in ipairs(args.shifts) do
          sum = sum + force(args, row, ((args.mutual and row - 1 or 0) + shift) % m + 1, f, false)
        end
        return args.points[cell] + args.step * sum
      end)
    end,
  },
}
