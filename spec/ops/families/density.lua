local tensor = require "spec.ops.tensor"

local FAN = 16

local function is_within(args, a, b)
  if args.layout == "matrix" then return args.data[(a - 1) * #args.labels + b] <= args.eps end
  local total, x = 0, args.points()
  for f = 1, args.d do
    local size = math.abs(x[(a - 1) * args.d + f] - x[(b - 1) * args.d + f])
    local power = args.metric == "minkowski" and args.p or args.metric:find "euclidean" and 2 or 1
    total = args.metric == "chebyshev" and math.max(total, size) or total + size ^ power
  end
  local limits =
    { euclidean = args.eps ^ 2, half_sqeuclidean = 2 * args.eps, minkowski = args.eps ^ args.p }
  return total <= (limits[args.metric] or args.eps)
end

local function boxes_of(x, order)
  local n, d = table.unpack(x.shape)
  local values, span = {}, 1
  repeat
    local items = (n + span - 1) // span
    for first = 0, items - 1, FAN do
      for _, extreme in ipairs { math.min, span > 1 and math.max or nil } do
        for f = 1, d do
          for item = first, first + FAN - 1 do
            local start, value = math.min(item, items - 1) * span, nil
            for place = start + 1, math.min(start + span, n) do
              local own = x[((order and order[place] or place) - 1) * d + f]
              value = extreme(value or own, own)
            end
            values[#values + 1] = value
          end
        end
      end
    end
    span = span * FAN
  until span > FAN and items <= FAN
  return tensor.of(x.dtype, values)
end

local goals = {}

function goals.cores(args, row)
  local weight = 0
  for other = 1, #args.labels do
    if is_within(args, row, other) then
      weight = weight + (args.weights and args.weights[other] or 1)
    end
  end
  args.labels[row] = weight >= args.least and row or 0
end

function goals.joins(args, row)
  local labels = args.labels
  for other = 1, labels[row] > 0 and row - 1 or 0 do
    local low, high = math.min(labels[row], labels[other]), math.max(labels[row], labels[other])
    if low > 0 and low < high and is_within(args, row, other) then
      for i = 1, row do
        if labels[i] == high then labels[i] = low end
      end
    end
  end
end

function goals.borders(args, row)
  local best = math.huge
  for other, label in ipairs(args.labels[row] == 0 and args.labels or {}) do
    if label > 0 and label < best and is_within(args, row, other) then best = label end
  end
  if best < math.huge then args.labels[row] = -best end
end

-- Rows that drift along the first column, so that boxes and tiles do rule some out.
local function drifting(n, d, T)
  return tensor.new({ n, d }, T, function(i)
    local drift = (i - 1) % d == 0 and (i - 1) // d // 20 or 0
    return math.random(-4, 4) / 4 + drift
  end)
end

local function matrix_of(x)
  local n = x.shape[1]
  return tensor.new(
    { n * n },
    x.dtype,
    function(i) return math.abs(x[(i - 1) // n + 1] - x[(i - 1) % n + 1]) end
  )
end

local function add_sweeps(add, T, layout, n, d, metric, eps, extra)
  local x = drifting(n, d, T)
  local data = layout == "boxes" and boxes_of(x)
    or layout == "matrix" and matrix_of(x)
    or tensor.of(T, x)
  local skipped = extra.skipped or 0
  for _, goal in ipairs { "cores", "joins", "borders" } do
    add {
      labels = tensor.new({ n }, "i32", function(row)
        if math.random(4) == 1 then return goal == "borders" and row <= skipped and -1 or 0 end
        return goal == "borders" and row // 40 % 3 + math.random(9) // 9 + 1 or row
      end),
      goal = goal,
      skipped = skipped,
      count = extra.count or n - skipped,
      data = data,
      layout = layout,
      d = d,
      metric = metric,
      p = extra.p or 2,
      eps = eps,
      weights = extra.weighted and tensor.weights(n, T) or nil,
      least = 3,
      enough = 3,
      points = function() return x end,
      tiny = (extra.tiny or ""):find(goal) ~= nil,
    }
  end
end

return {
  density_cells = {
    cases = function(add, T)
      for _, size in ipairs { { 0, 1, 4 }, { 9, 2, 3 }, { 300, 3, 16 }, { 70, 15, 4 } } do
        local n, axes, bits = table.unpack(size)
        local knots, unit = { -1.5, -1, -1, 0, 2 }, (1 << bits) / 8
        add {
          x = tensor.coarse({ n, axes + 1 }, T),
          columns = tensor.new({ axes }, "i64", function(i) return axes + 2 - i end),
          knots = tensor.new({ axes, 5 }, T, function(i) return knots[(i - 1) % 5 + 1] end),
          places = tensor.new({ axes, 5 }, T, function(i) return (i - 1) % 5 * 2 * unit end),
          bits = bits,
          tiny = n == 9,
        }
      end
    end,
    reference = function(args)
      local knots, places, axes = args.knots, args.places, #args.columns
      return tensor.new({ args.x.shape[1] }, "i64", function(row)
        local cell = 0
        for axis, column in ipairs(args.columns) do
          local value, place = tensor.row(args.x, row)[column], 0
          for i = 1, 4 do
            if value >= knots[i] then
              local share = math.min((value - knots[i]) / (knots[i + 1] - knots[i]), 1)
              place = places[i] + share * (places[i + 1] - places[i])
            end
          end
          local along = math.min(math.floor(place), (1 << args.bits) - 1)
          for bit = 0, args.bits - 1 do
            cell = cell | (along >> bit & 1) << bit * axes + axis - 1
          end
        end
        return cell
      end)
    end,
  },

  density_boxes = {
    exact = true,
    cases = function(add, T)
      for _, shape in ipairs { { 1, 1 }, { 16, 3 }, { 19, 2 }, { 257, 3 }, { 4100, 1 } } do
        local n, x = shape[1], tensor.smooth(shape, T)
        local order = tensor.new({ n }, "i64", function(i) return i * 7 % n + 1 end)
        add { x = x, order = order, size = #boxes_of(x), tiny = n == 19 }
      end
    end,
    reference = function(args) return boxes_of(args.x, args.order) end,
  },

  density_sweep = {
    cases = function(add, T)
      for _, layout in ipairs { "boxes", "rows" } do
        add_sweeps(add, T, layout, 1, 1, "euclidean", 1, {})
        local tiny = layout == "boxes" and "cores joins borders" or T == "f32" and "joins" or "cores"
        local few = { tiny = tiny, weighted = true, skipped = 58 }
        add_sweeps(add, T, layout, 67, 2, "euclidean", 0.5, few)
        add_sweeps(add, T, layout, 420, 3, "euclidean", 0.5, { skipped = 250, count = 150 })
        add_sweeps(add, T, layout, 70, 19, "sqeuclidean", 10, { weighted = true })
        add_sweeps(add, T, layout, 50, 4, "half_sqeuclidean", 0.5, { skipped = 7 })
        add_sweeps(add, T, layout, 50, 3, "manhattan", 1, {})
        add_sweeps(add, T, layout, 50, 5, "chebyshev", 0.75, {})
        for _, p in ipairs { 0.6, 1.5, 3, 9 } do
          add_sweeps(add, T, layout, 40, 3, "minkowski", p < 1 and 1.5 or 0.75, { p = p })
        end
      end
      add_sweeps(add, T, "matrix", 9, 1, "chebyshev", 0.25, { tiny = T == "f32" and "borders" })
      add_sweeps(add, T, "matrix", 131, 1, "chebyshev", 0.25, { skipped = 30, weighted = true })
    end,
    reference = function(args)
      for row = args.skipped + 1, args.skipped + args.count do
        goals[args.goal](args, row)
      end
    end,
  },
}
