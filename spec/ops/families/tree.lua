local neighbors = require "spec.ops.families.neighbors"
local plain_tree = require "spec.ops.plain_tree"
local tensor = require "spec.ops.tensor"

local tests = {}

for _, name in ipairs { "nearest_neighbors", "radius_count", "radius_neighbors" } do
  tests["tree_" .. name] = {
    cases = function(add, T)
      neighbors[name].cases(function(case)
        case.tiny = case.tiny and case.metric ~= "minkowski" -- a card leaves that one to its sweep
        add(plain_tree.added(case))
      end, T)
    end,
    reference = neighbors[name].reference,
  }
end

tests.tree_build = {
  cases = function(add, T)
    for _, shape in ipairs { { 0, 2 }, { 1, 1 }, { 32, 3 }, { 33, 2 }, { 257, 9 }, { 2100, 1 } } do
      local leaves, groups = plain_tree.sizes(shape[1])
      add { x = tensor.coarse(shape, T), leaves = leaves, groups = groups, tiny = shape[1] == 33 }
    end
  end,
  verify = function(args, order, blocks, boxes, firsts)
    local assert = require "luassert"
    local n, d = table.unpack(args.x.shape)
    local rows, seen = order:reshape(-1):totable(), {}
    for slot = 1, n do
      assert.is_true(rows[slot] >= 1 and rows[slot] <= n and not seen[rows[slot]])
      seen[rows[slot]] = true
      -- With one column, cuts leave the leaves in order.
      if d == 1 and slot > 32 then assert.is_true(args.x[rows[slot]] >= args.x[rows[slot - 32]]) end
    end
    local expected = plain_tree.of_order(args.x, rows)
    for name, part in pairs { order = order, blocks = blocks, boxes = boxes, firsts = firsts } do
      assert.close(expected[name], part:to("cpu"):reshape(-1), 0, name)
    end
  end,
}

return tests
