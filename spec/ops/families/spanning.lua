local plain_tree = require "spec.ops.plain_tree"
local tensor = require "spec.ops.tensor"

local function distance(metric, p, a, b)
  local total = 0
  for f = 1, #a do
    local size = math.abs(a[f] - b[f])
    total = metric == "chebyshev" and math.max(total, size) or total + size ^ p
  end
  if metric == "sqeuclidean" or metric == "chebyshev" then return total end
  return metric == "euclidean" and math.sqrt(total) or total ^ (1 / p)
end

local function reach(args, from, to, between)
  local T = args.cores.dtype
  local scaled = tensor.cast(tensor.cast(between, T) / (args.alpha or 1), T)
  return math.max(args.cores[from], args.cores[to], scaled)
end

-- Each of n rows in one of `count` components, for which their first rows stand.
local function components_of(n, count)
  return tensor.new(
    { n },
    "i64",
    function(row) return row <= count and row or math.random(count) end
  )
end

local function start(n, count, T)
  return {
    cores = tensor.new({ n }, T, function() return math.random(0, 4) / 4 end),
    components = components_of(n, count),
    links = tensor.new({ n }, "i64", 0),
    weights = tensor.new({ n }, T, math.huge),
    floors = tensor.new({ n }, T, 0),
  }
end

-- `every` apart, the rows that are open.
local function search_case(n, count, every, T)
  local case = start(n, count, T)
  case.open = tensor.new({ n // every }, "i64", function(i) return n + 1 - i * every end)
  return case
end

local function point_cases(add, T)
  local function problem(n, d, count, every, metric, p, alpha)
    local case = search_case(n, count, every, T)
    case.x = (metric == "minkowski" and tensor.smooth or tensor.coarse)({ n, d }, T)
    case.metric, case.p, case.alpha, case.lazy, case.tiny = metric, p, alpha, false, n == 5
    add(case)
  end
  problem(1, 1, 1, 1, "euclidean", 2, 1)
  problem(3, 2, 2, 4, "euclidean", 2, 1)
  problem(5, 2, 3, 1, "euclidean", 2, 1)
  problem(530, 2, 200, 41, "euclidean", 2, 1)
  problem(240, 3, 2, 1, "euclidean", 2, 2)
  problem(67, 17, 5, 1, "sqeuclidean", 2, 1)
  problem(67, 3, 67, 1, "manhattan", 1, 0.5)
  problem(67, 3, 9, 2, "chebyshev", 1, 1)
  problem(5, 2, 2, 1, "minkowski", 3, 1)
  problem(67, 4, 9, 2, "minkowski", 1.5, 1)
end

local function settle(args, between)
  for _, row in ipairs(args.open) do
    args.links[row], args.weights[row], args.floors[row] = 0, math.huge, math.huge
    for other, component in ipairs(args.components) do
      local weight = component ~= args.components[row]
        and reach(args, row, other, between(row, other))
      if weight and weight < args.weights[row] then
        args.links[row], args.weights[row] = other, weight
      end
    end
  end
end

local function settle_points(args)
  settle(
    args,
    function(row, other)
      return distance(args.metric, args.p, tensor.row(args.x, row), tensor.row(args.x, other))
    end
  )
end

-- Some rows linked, with weights that depend on the pair alone and often tie.
local function linked(n, count, T)
  local case = start(n, count, T)
  for row = 1, n do
    local to = math.random(0, n)
    case.links[row] = to
    case.weights[row] = to == 0 and math.huge or 1 + (row + to) % 3 / 4 + (row * to) % 2 * 2 ^ -20
  end
  return case
end

local function least_links(args)
  local least = {}
  for row, to in ipairs(args.links) do
    local edge = { args.weights[row], math.min(row, to), math.max(row, to) }
    local best, place = least[args.components[row]], 1
    while best and place < 3 and edge[place] == best[place] do
      place = place + 1
    end
    if to > 0 and (not best or edge[place] < best[place]) then
      least[args.components[row]] = edge
    end
  end
  return least
end

local function review_row(args, row)
  local function leaves(to) return to > 0 and args.components[to] ~= args.components[row] end
  local floor, k = args.floors[row], args.near_rows.shape[2]
  if leaves(args.links[row]) or args.links[row] == 0 and floor > 0 then return end
  local distances, link, least = tensor.row(args.near_distances, row), 0, math.huge
  for i, to in ipairs(tensor.row(args.near_rows, row)) do
    local weight = leaves(to) and reach(args, row, to, distances[i]) or math.huge
    if weight < least or weight == least and to < link then
      link, least = to, weight
    end
  end
  floor = floor == math.huge and args.weights[row] or floor
  args.floors[row] = math.max(floor, reach(args, row, row, distances[k]))
  args.links[row], args.weights[row] = link, least
end

return {
  spanning_sweep = { cases = point_cases, reference = settle_points },

  spanning_walk = {
    cases = function(add, T)
      point_cases(function(case)
        case.tiny = case.tiny and case.metric ~= "minkowski" -- spanning_sweep has that kernel's
        add(plain_tree.added(case))
      end, T)
    end,
    reference = settle_points,
  },

  spanning_scan = {
    cases = function(add, T)
      for _, size in ipairs { { 1, 1, 1 }, { 5, 3, 1 }, { 270, 7, 9 } } do
        local n = size[1]
        local case = search_case(n, size[2], size[3], T)
        case.distances = tensor.new({ n, n }, T, function(i)
          local row, column = (i - 1) // n, (i - 1) % n
          return (row * column + row + column) % 89 / 8
        end)
        case.tiny = n == 5
        add(case)
      end
    end,
    reference = function(args)
      settle(args, function(row, other) return args.distances[(row - 1) * #args.cores + other] end)
    end,
  },

  spanning_review = {
    cases = function(add, T)
      for _, size in ipairs { { 1, 1, 1 }, { 7, 3, 2 }, { 300, 2, 3 }, { 300, 90, 5 } } do
        local n, count, k = table.unpack(size)
        local case = linked(n, count, T)
        case.near_rows = tensor.new({ n, k }, "i64", function() return math.random(0, n) end)
        case.near_distances = tensor.new(
          { n, k },
          T,
          function(i) return (i - 1) % k + i % 3 / 4 end
        )
        for row, to in ipairs(case.links) do
          case.floors[row] = ({ 0, 0.5, to > 0 and math.huge or 2 })[math.random(3)]
        end
        case.alpha, case.tiny = k == 5 and 2 or 1, n == 7
        add(case)
      end
    end,
    reference = function(args)
      for row in ipairs(args.links) do
        review_row(args, row)
      end
      local least = least_links(args)
      return tensor.new({ #args.links }, "bool", function(row)
        local best, floor = least[args.components[row]], args.floors[row]
        return floor < math.huge and (not best or floor <= best[1]) and 1 or 0
      end)
    end,
  },

  spanning_merge = {
    cases = function(add, T)
      for _, size in ipairs { { 1, 1 }, { 7, 4 }, { 300, 40 }, { 300, 300 } } do
        local n, count = table.unpack(size)
        local case = start(n, count, T)
        -- Among rows on a line whose gaps grow, links make one long chain.
        local function weight(a, b)
          return n == count and math.abs(a * a - b * b) or 1 + (a + b) % 3 / 4
        end
        for row = 1, n do
          for other = 1, n do
            if
              case.components[other] ~= case.components[row]
              and weight(row, other) < case.weights[row]
            then
              case.links[row], case.weights[row] = other, weight(row, other)
            end
          end
        end
        case.ends, case.lengths = tensor.new({ n, 2 }, "i64", 0), tensor.new({ n }, T, 0)
        case.tiny = n == 7
        add(case)
      end
    end,
    reference = function(args)
      local least, parents, joined = least_links(args), {}, 0
      for root, edge in pairs(least) do
        local other = args.components[edge[2]] + args.components[edge[3]] - root
        if root > other or least[other][2] ~= edge[2] or least[other][3] ~= edge[3] then
          parents[root], joined = other, joined + 1
          args.lengths[root], args.ends[2 * root - 1], args.ends[2 * root] = table.unpack(edge)
        end
      end
      for row in ipairs(args.components) do
        while parents[args.components[row]] do
          args.components[row] = parents[args.components[row]]
        end
      end
      return joined
    end,
  },
}
