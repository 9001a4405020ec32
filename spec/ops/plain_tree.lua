-- The arrays of a k-d tree, as native/math/tree.h lays them out, worked out plainly.
local tensor = require "spec.ops.tensor"

local LEAF, FAN = 32, 8

local plain_tree = {}

-- For each group in turn, the first slot under it and the slots under each of its nodes.
local function groups_of(n)
  local groups, span = {}, LEAF
  repeat
    for first = 1, n, span * FAN do
      groups[#groups + 1] = { first = first, span = span }
    end
    span = span * FAN
  until span >= n
  return groups
end

function plain_tree.sizes(n) return (n + LEAF - 1) // LEAF, #groups_of(n) end

-- The tree that has the rows of x in this order, with every box tight.
function plain_tree.of_order(x, rows)
  local n, d = table.unpack(x.shape)
  local leaves, groups = plain_tree.sizes(n), groups_of(n)
  local function value(slot, f) return x[(rows[math.min(slot, n)] - 1) * d + f] end
  local function extreme(pick, group, node, read)
    local first, found = groups[group + 1].first + node * groups[group + 1].span, nil
    for slot = first, math.min(first + groups[group + 1].span - 1, n) do
      found = pick(found or read(slot), read(slot))
    end
    return found or 0
  end
  return {
    order = tensor.new(
      { leaves, LEAF },
      "i64",
      function(slot) return slot <= n and rows[slot] or 0 end
    ),
    blocks = tensor.new({ leaves, d, LEAF }, x.dtype, function(i)
      local column = (i - 1) // LEAF
      return value(column // d * LEAF + (i - 1) % LEAF + 1, column % d + 1)
    end),
    boxes = tensor.new({ #groups, d, 2 * FAN }, x.dtype, function(i)
      local column, pick =
        (i - 1) // (2 * FAN), (i - 1) // FAN % 2 == 0 and math.min or math.max
      local function read(slot) return value(slot, column % d + 1) end
      return extreme(pick, column // d, (i - 1) % FAN, read)
    end),
    firsts = tensor.new({ #groups, FAN }, "i64", function(i)
      return extreme(
        math.min,
        (i - 1) // FAN,
        (i - 1) % FAN,
        function(slot) return rows[slot] end
      )
    end),
  }
end

-- Adds a tree of case.x to a case. Any order makes a valid tree; by the first column, it prunes.
function plain_tree.added(case)
  local rows, d = {}, case.x.shape[2]
  for row = 1, case.x.shape[1] do
    rows[row] = row
  end
  table.sort(rows, function(a, b)
    local left, right = case.x[(a - 1) * d + 1], case.x[(b - 1) * d + 1]
    return left < right or left == right and a > b
  end)
  for name, part in pairs(plain_tree.of_order(case.x, rows)) do
    case[name] = part
  end
  return case
end

return plain_tree
