local accel = require "accel"
local assert = require "luassert"
local ops = require("accel.native").ops
local tensor = require "spec.ops.tensor"

local MISSING = 0x7fffffff
local COLUMN, MISSING_LEFT, BEGIN, MIDDLE, END, BELOW, ABOVE = 1, 2, 3, 4, 5, 6, 7

local function keys_for(trees)
  return tensor.new({ trees }, "i64", function() return math.random(0) end)
end

-- Columns of `levels` values, of which the second has gaps and the third is constant.
local function samples(n, d, levels, T)
  return tensor.new({ n, d }, T, function(i)
    local column = (i - 1) % d + 1
    if column == 2 and math.random() < 0.2 then return 0 / 0 end
    return column == 3 and 1 or math.random(levels) / 4
  end)
end

local function ranks_of(x)
  return tensor.new(x.shape, "i32", function(i) return x[i] ~= x[i] and MISSING or x[i] * 4 - 1 end)
end

local function targets_for(n, targets, classes, T)
  return tensor.new(
    { n, targets },
    T,
    function() return classes > 0 and math.random(classes) or math.random(0, 9) / 2 end
  )
end

local function masses_for(trees, n, T)
  return tensor.new(
    { trees, n },
    T,
    function(i) return math.random(i % n == 1 % n and 1 or 0, 3) / 2 end
  )
end

local function drawn_rows(masses, tree)
  local rows = {}
  for row, mass in ipairs(tensor.row(masses, tree)) do
    rows[#rows + 1] = mass > 0 and row or nil
  end
  return rows
end

-- The mass of some rows, and the mean of each channel.
local function means_of(args, tree, rows)
  local n, targets, each = args.y.shape[1], args.y.shape[2], math.max(args.classes, 1)
  local mass, means = 0, tensor.new({ targets * each }, "f64")
  for _, row in ipairs(rows) do
    local own = args.masses[(tree - 1) * n + row]
    mass = mass + own
    for t, value in ipairs(tensor.row(args.y, row)) do
      local channel = args.classes > 0 and (t - 1) * each + value // 1 or t
      means[channel] = means[channel] + own * (args.classes > 0 and 1 or value)
    end
  end
  for channel = 1, #means do
    means[channel] = means[channel] / mass
  end
  return mass, means
end

-- Mass times impurity, but for a term that no split changes. Nil if the rows may not be a leaf.
local function cost_of(args, tree, rows, tree_mass)
  local mass, means = means_of(args, tree, rows)
  if #rows < args.min_leaf or mass < args.min_weight * tree_mass then return nil end
  local cost = 0
  for _, mean in ipairs(means) do
    if args.criterion == "poisson" and mean == 0 then return nil end
    local base = args.criterion == "entropy" and 2 or nil
    cost = cost
      - mean * (args.criterion == "squares" and mean or mean > 0 and math.log(mean, base) or 0)
  end
  return cost * mass / tree_mass / args.y.shape[2]
end

local function parted(ranks, rows, column, cut, missing_left)
  local left, right = {}, {}
  for _, row in ipairs(rows) do
    local rank = ranks[(row - 1) * ranks.shape[2] + column]
    table.insert((rank <= cut or rank == MISSING and missing_left) and left or right, row)
  end
  return left, right
end

-- The best gain of any cut, by trying each.
local function best_gain(args, tree, rows, tree_mass)
  local whole, best = cost_of(args, tree, rows, tree_mass), nil
  for column = 1, whole and args.ranks.shape[2] or 0 do
    local tried = { [MISSING] = true }
    for _, row in ipairs(rows) do
      local cut = args.ranks[(row - 1) * args.ranks.shape[2] + column]
      for side = 1, tried[cut] and 0 or column == 2 and 2 or 1 do
        local left, right = parted(args.ranks, rows, column, cut, side == 2)
        local a, b = cost_of(args, tree, left, tree_mass), cost_of(args, tree, right, tree_mass)
        if a and b then best = math.max(best or 0, whole - a - b) end
      end
      tried[cut] = true
    end
  end
  return best
end

local function is_pure(y, rows)
  for _, row in ipairs(rows) do
    if tensor.squared_distance(tensor.row(y, row), tensor.row(y, rows[1])) > 0 then return false end
  end
  return true
end

-- Every node must be split as well as it can be, or have a reason to be a leaf.
local function verify_tree(args, tree, order, slots, gains)
  local all = drawn_rows(args.masses, tree)
  local tree_mass, used = means_of(args, tree, all), 0
  local function visit(rows, at, begin, depth)
    local slot = #rows > 1 and slots[at] or { 0 }
    local may_split = depth < args.max_depth
      and #rows >= args.min_split
      and not is_pure(args.y, rows)
    local best = may_split and best_gain(args, tree, rows, tree_mass)
    if slot[COLUMN] == 0 then
      assert(not best or best < args.min_gain, "a node was left whole")
      for i, row in ipairs(rows) do
        assert(order[begin + i] == row - 1, "a leaf has other rows")
      end
      return
    end
    local cut = args.ranks[slot[BELOW] * args.ranks.shape[2] + slot[COLUMN]]
    local left, right = parted(args.ranks, rows, slot[COLUMN], cut, slot[MISSING_LEFT] == 1)
    local gain = cost_of(args, tree, rows, tree_mass)
      - cost_of(args, tree, left, tree_mass)
      - cost_of(args, tree, right, tree_mass)
    assert(best and best >= args.min_gain, "a leaf was split")
    assert(math.abs(gain - best) + math.abs(gain - gains[at]) < 1e-6, "a split is not the best")
    assert(slot[BEGIN] == begin and slot[MIDDLE] == begin + #left and slot[END] == begin + #rows)
    used = used + 1
    visit(left, at + 1, begin, depth + 1)
    visit(right, at + #left, begin + #left, depth + 1)
  end
  visit(all, 1, 0, 0)
  for _, slot in ipairs(slots) do
    used = used - (slot[COLUMN] > 0 and 1 or 0)
  end
  assert.same({ 0, #all }, { used, slots[1][END] })
end

-- Trees of random shapes, as forest_grow would leave them, and as nested nodes in `roots`.
local function grown(trees, n, d, T)
  local made = { masses = masses_for(trees, n, T), roots = {} }
  made.order, made.slots = tensor.new({ trees, n }, "i32"), tensor.new({ trees, n, 7 }, "i32")
  made.gains = tensor.new({ trees, n }, T)
  for tree = 1, trees do
    local rows, first = drawn_rows(made.masses, tree), (tree - 1) * n
    local function grow(at, begin, count, depth)
      if count < 2 or tree == 2 or math.random() < depth / 12 then
        return { rows = table.move(rows, begin + 1, begin + count, 1, {}) }
      end
      local left, above = math.random(count - 1), math.random(-1, math.min(n - 1, 5))
      local slot = { math.random(d), math.random(0, 1), begin, begin + left, begin + count }
      slot[BELOW], slot[ABOVE] = math.random(n) - 1, above
      table.move(slot, 1, 7, (first + at) * 7 + 1, made.slots)
      made.gains[first + at + 1] = math.random(0, 6) / 4
      local node = { slot = slot, at = first + at + 1, grow(at + 1, begin, left, depth + 1) }
      node[2] = grow(at + left, begin + left, count - left, depth + 1)
      return node
    end
    for i, row in ipairs(rows) do
      made.order[first + i] = row - 1
    end
    made.slots[first * 7 + END], made.roots[tree] = #rows, grow(0, 0, #rows, 0)
  end
  return made
end

local function each_grown(T, visit)
  for i, size in ipairs { { 3, 9, 2 }, { 1, 1, 1 }, { 5, 700, 4 }, { 1, 30, 300 } } do
    local made = grown(size[1], size[2], size[3], T)
    made.d, made.tiny = size[3], i == 1
    visit(made, size[2])
  end
end

local function pack(args)
  local T, d = args.x.dtype, args.x.shape[2]
  local splits, thresholds =
    tensor.new({ args.split_count, 4 }, "i32"), tensor.new({ args.split_count }, T)
  local leaves, split_count, filled = tensor.new({ args.leaf_count, args.width }, T), 0, 0
  for tree, root in ipairs(args.roots) do
    local before, leaf_count = split_count, 0
    local function number(node)
      if node.rows then
        local _, means = means_of(args, tree, node.rows)
        table.move(tensor.of(T, means), 1, args.width, filled + 1, leaves)
        leaf_count, filled = leaf_count + 1, filled + args.width
        return -leaf_count
      end
      split_count = split_count + 1
      local own, slot = split_count, node.slot
      local below, above =
        args.x[slot[BELOW] * d + slot[COLUMN]], args.x[slot[ABOVE] * d + slot[COLUMN]]
      thresholds[own] = above and math.max((below + above) / 2, below)
        or 2.0 ^ (T == "f32" and 126 or 1022)
      local left = number(node[1])
      local right = number(node[2])
      local split = { slot[COLUMN], left, right, slot[MISSING_LEFT] == 1 and left or right }
      table.move(split, 1, 4, 4 * own - 3, splits)
      return own - before
    end
    number(root)
  end
  return splits, thresholds, leaves
end

local function packing(made, n, targets, classes, T)
  local count, ends = 0, tensor.new({ #made.roots }, "i64")
  made.x, made.y = tensor.coarse({ n, made.d }, T), targets_for(n, targets, classes, T)
  made.places = tensor.new(made.order.shape, "i64", function(i)
    count = count + (made.slots[7 * i - 6] > 0 and 1 or 0)
    ends[(i - 1) // n + 1] = count
    return count
  end)
  made.classes, made.width, made.ends = classes, targets * math.max(classes, 1), ends
  made.split_count, made.leaf_count = count, count + #made.roots
  return made
end

local function each_forest(T, visit)
  each_grown(T, function(made, n)
    local splits, thresholds, leaves = pack(packing(made, n, 3, 0, T))
    for _, rows in ipairs(made.tiny and { 5, 0 } or { n + 2 }) do
      local x = tensor.coarse({ rows, made.d }, T)
      for i = 1, made.d < 300 and #x or 0, 7 do
        x[i] = 0 / 0
      end
      visit {
        x = x,
        ends = made.ends,
        splits = splits,
        thresholds = thresholds,
        leaves = leaves,
        tiny = made.tiny and rows > 0,
      }
    end
  end)
end

local function leaf_reached(args, row, tree)
  local before = args.ends[tree - 1] or 0
  local at = args.ends[tree] > before and 1 or -1
  while at > 0 do
    local column, left, right, missing = table.unpack(tensor.row(args.splits, before + at))
    local value = tensor.row(args.x, row)[column]
    at = value ~= value and missing or value <= args.thresholds[before + at] and left or right
  end
  return -at, before + tree - 1 - at
end

return {
  forest_rank = {
    cases = function(add, T)
      for i, n in ipairs { 6, 1, 300 } do
        local sorted, sources = tensor.new({ 2, n }, T), tensor.new({ 2, n }, "i64")
        local rises = tensor.new({ 2, n - 1 }, "i64")
        for at = 1, 2 * n do
          local place, column = (at - 1) % n, (at - 1) // n
          sorted[at] = column == 1 and place >= n - 2 and 0 / 0 or place // 2 + 0.0
          sources[at] = (7 * place + column) % n + 1
          if place > 0 then rises[at - column - 1] = place // 2 end
        end
        local ranks = tensor.new({ n, 4 }, "i32", 9)
        add {
          ranks = ranks,
          sorted = sorted,
          sources = sources,
          rises = rises,
          first = i,
          tiny = i == 1,
        }
      end
    end,
    reference = function(args)
      for at, value in ipairs(args.sorted) do
        local column = args.first + (at - 1) // args.sorted.shape[2]
        args.ranks[(args.sources[at] - 1) * 4 + column] = math.tointeger(value) or MISSING
      end
    end,
  },

  forest_draw = {
    cases = function(add)
      for i, size in ipairs { { 2, 5, 9 }, { 1, 1, 1 }, { 3, 257, 600 }, { 3, 256, 100 } } do
        local trees, n, draws = table.unpack(size)
        local total = 0
        local ends = tensor.new({ n }, "i64", function(row)
          total = total + (row % 3 << 40)
          return total
        end)
        local counts = tensor.new({ trees, n }, "i32", 7)
        add {
          counts = counts,
          keys = keys_for(trees),
          ends = i < 4 and ends or nil,
          draws = draws,
          tiny = i == 1,
        }
      end
    end,
    reference = function(args)
      local n, drawn = args.counts.shape[2], accel.zeros({ args.draws }, { dtype = "i64" })
      table.move(tensor.new(args.counts.shape, "i32"), 1, #args.counts, 1, args.counts)
      for tree, key in ipairs(args.keys) do
        ops.random_integers(drawn, key, 0, 0, (args.ends and args.ends[n] or n) - 1)
        for _, target in ipairs(drawn) do
          local row = 1
          while (args.ends and args.ends[row] or row) <= target do
            row = row + 1
          end
          args.counts[(tree - 1) * n + row] = args.counts[(tree - 1) * n + row] + 1
        end
      end
    end,
  },

  forest_grow = {
    cases = function(add, T)
      for _, case in ipairs {
        { n = 100, d = 2, levels = 5, classes = 2, max_depth = 2, trees = 1, tiny = true },
        { n = 1, d = 1, levels = 2, classes = 1 },
        { n = 40, d = 3, levels = 30, classes = 3, trees = 3 },
        { n = 130, d = 4, levels = 4, classes = 17, criterion = "entropy", max_depth = 3 },
        { n = 130, d = 2, levels = 4, classes = 9, targets = 2, max_depth = 3 },
        { n = 120, d = 7, levels = 3, min_leaf = 4, min_split = 11, min_gain = 0.0037 },
        { n = 100, d = 2, levels = 4, targets = 15, min_weight = 0.06 },
        { n = 120, d = 2, levels = 6, criterion = "poisson" },
      } do
        case.trees, case.classes = case.trees or 1, case.classes or 0
        case.ranks = ranks_of(samples(case.n, case.d, case.levels, T))
        case.y = targets_for(case.n, case.targets or 1, case.classes, T)
        case.masses, case.keys = masses_for(case.trees, case.n, T), keys_for(case.trees)
        case.criterion, case.max_features = case.criterion or "squares", case.d
        case.max_depth, case.min_split = case.max_depth or 99, case.min_split or 2
        case.min_leaf, case.min_weight = case.min_leaf or 1, case.min_weight or 0
        case.min_gain = case.min_gain or 0
        add(case)
      end
    end,
    verify = function(args, order, slots, gains)
      order, slots, gains = order:totable(), slots:totable(), gains:totable()
      for tree = 1, args.trees do
        verify_tree(args, tree, order[tree], slots[tree], gains[tree])
      end
    end,
  },

  forest_prune = {
    cases = function(add, T)
      for _, max_leaves in ipairs { 3, 11, 1000 } do
        each_grown(T, function(made)
          made.max_leaves, made.tiny = max_leaves, made.tiny and max_leaves == 3
          add(made)
        end)
      end
    end,
    reference = function(args)
      for _, root in ipairs(args.roots) do
        local open, leaves = { root }, 1
        while #open > 0 do
          table.sort(open, function(a, b)
            local gain, other = args.gains[a.at] or -1, args.gains[b.at] or -1
            return gain < other or gain == other and (a.at or 0) > (b.at or 0)
          end)
          local node = table.remove(open)
          if node.at then
            leaves, open[#open + 1], open[#open + 2] = leaves + 1, node[1], node[2]
            if leaves > args.max_leaves then args.slots[7 * node.at - 6] = 0 end
          end
        end
      end
    end,
  },

  forest_credit = {
    cases = function(add, T)
      each_grown(T, function(made)
        made.whole = 2.0 ^ 42
        add(made)
      end)
    end,
    reference = function(args)
      local shares, n = tensor.new({ #args.roots, args.d }, "i64"), args.gains.shape[2]
      for tree = 1, #args.roots do
        local gains, total = tensor.row(args.gains, tree), 0
        for _, gain in ipairs(gains) do
          total = total + gain
        end
        for at, gain in ipairs(gains) do
          local to = (tree - 1) * args.d + args.slots[7 * ((tree - 1) * n + at) - 6]
          if gain > 0 then shares[to] = shares[to] + math.floor(gain / total * args.whole) end
        end
      end
      return shares
    end,
  },

  forest_pack = {
    cases = function(add, T)
      for _, classes in ipairs { 0, 3 } do
        each_grown(T, function(made, n) add(packing(made, n, 2, classes, T)) end)
      end
    end,
    reference = pack,
  },

  forest_apply = {
    cases = function(add, T) each_forest(T, add) end,
    reference = function(args)
      local trees = #args.ends
      return tensor.new(
        { args.x.shape[1], trees },
        "i64",
        function(i) return (leaf_reached(args, (i - 1) // trees + 1, (i - 1) % trees + 1)) end
      )
    end,
  },

  forest_average = {
    cases = function(add, T)
      each_forest(T, add)
      each_forest(T, function(case)
        local shape = { #case.ends, case.x.shape[1] }
        case.seen = tensor.new(shape, "bool", function() return math.random() < 0.6 end)
        add(case)
      end)
    end,
    reference = function(args)
      local n, width = args.x.shape[1], args.leaves.shape[2]
      return tensor.new({ n, width }, args.x.dtype, function(i)
        local row, sum, votes = (i - 1) // width + 1, 0, 0
        for tree = 1, #args.ends do
          if not (args.seen and args.seen[(tree - 1) * n + row]) then
            local leaf = select(2, leaf_reached(args, row, tree))
            sum, votes = sum + tensor.row(args.leaves, leaf)[(i - 1) % width + 1], votes + 1
          end
        end
        return sum / math.max(votes, 1)
      end)
    end,
  },
}
