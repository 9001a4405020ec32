local sparse = require "spec.ops.sparse"
local tensor = require "spec.ops.tensor"

local UNIT = 1 << 16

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

local function epoch_case(T, c, n, m, draws, pushes)
  local case = sparse.pattern(n, m or n, 9)
  case.points, case.mutual = tensor.smooth({ c, n }, T), not m
  case.others = m and tensor.smooth({ c, m }, T) or case.points
  case.reaches = tensor.new(case.columns.shape, "i32")
  for row = 1, n do
    local reach = 0
    for at = case.starts[row] + 1, case.starts[row + 1] do
      reach = reach + ({ 0, UNIT, math.random(UNIT), math.random(UNIT) })[math.random(4)]
      case.reaches[at] = reach
    end
  end
  case.shifts = tensor.new({ draws, pushes }, "i64", function() return math.random(m or n) - 1 end)
  case.phase, case.a, case.b = math.random(UNIT) - 1, 1.5, 0.875
  case.repulsion, case.step = 0.5, 1 / 512 -- a long step would magnify rounding
  return case
end

local function apply_force(args, own, other, pulls)
  local gaps, square, m = {}, 0, args.others.shape[2]
  for f = 1, #own do
    gaps[f] = own[f] - args.others[(f - 1) * m + other]
    square = square + gaps[f] ^ 2
  end
  local a, b = args.a, args.b
  local slope = pulls and -2 * a * b * square ^ (b - 1) or 2 * args.repulsion * b / (0.001 + square)
  for f = 1, square > 0 and #own or 0 do
    local force = slope / (1 + a * square ^ b) * gaps[f]
    own[f] = own[f] + args.step * math.max(-4, math.min(4, force))
  end
end

local function move(args, row, own)
  local m, draw, draws, pushes = args.others.shape[2], 0, table.unpack(args.shifts.shape)
  for at = args.starts[row] + 1, args.starts[row + 1] do
    if draw < draws and args.reaches[at] + args.phase >= (draw + 1) * UNIT then
      apply_force(args, own, args.columns[at], true)
      for push = 1, pushes do
        local shift = args.shifts[draw * pushes + push]
        apply_force(args, own, ((args.mutual and row - 1 or 0) + shift) % m + 1, false)
      end
      if args.mutual then apply_force(args, own, args.columns[at], true) end
      draw = draw + 1
    end
  end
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

  umap_epoch = {
    cases = function(add, T)
      local tiny = epoch_case(T, 5, 4, nil, 3, 2)
      tiny.tiny = true
      add(tiny)
      add(epoch_case(T, 2, 0, 3, 2, 1))
      add(epoch_case(T, 1, 7, nil, 9, 0))
      add(epoch_case(T, 2, 301, nil, 9, 3))
      add(epoch_case(T, 7, 80, nil, 2, 2))
      local with_gaps = epoch_case(T, 2, 80, 11, 9, 3)
      with_gaps.others[3] = 0 / 0
      add(with_gaps)
    end,
    reference = function(args)
      local c, n = table.unpack(args.points.shape)
      local moved = tensor.new({ c, n }, args.points.dtype)
      for row = 1, n do
        local own = {}
        for f = 1, c do
          own[f] = args.points[(f - 1) * n + row]
        end
        move(args, row, own)
        for f = 1, c do
          moved[(f - 1) * n + row] = own[f]
        end
      end
      return moved
    end,
  },
}
