--- The code of the steps of forests. Trees are flat lists, so their depth meets no limit on nesting.
local trees = {}

trees.forest = [[
-- The mean of the leaves that x reaches. A split is four numbers: its column, and where to go with a
-- value up to its threshold, one above it, and a missing one. That is a later split of the same tree,
-- or minus one of its leaves. A tree has one more leaf than splits, whose running count is in `ends`.
function apply.forest(x, step)
  local splits, thresholds, leaves, width = step.splits, step.thresholds, step.leaves, step.outputs
  local sums, before = {}, 0
  for i = 1, width do
    sums[i] = 0.0
  end
  for tree, last in ipairs(step.ends) do
    local at = last > before and 1 or -1
    while at > 0 do
      at = before + at
      local value = x[splits[4 * at - 3] ]
      at = splits[4 * at - (value <= thresholds[at] and 2 or value == value and 1 or 0)]
    end
    local offset = (before + tree - at - 2) * width
    for i = 1, width do
      sums[i] = sums[i] + leaves[offset + i]
    end
    before = last
  end
  for i = 1, width do
    sums[i] = sums[i] / #step.ends
  end
  return sums
end]]

trees.by_target = [[
-- A list for each target.
function apply.by_target(x, step)
  local lists = {}
  for i, value in ipairs(x) do
    if (i - 1) % step.length == 0 then lists[#lists + 1] = {} end
    table.insert(lists[#lists], value)
  end
  return lists
end]]

trees.label_each = [[
-- The likeliest class of each target. Of equal ones, the first wins.
function apply.label_each(lists, step)
  local labels = {}
  for target, x in ipairs(lists) do
    local best = 1
    for i = 2, #x do
      if x[i] > x[best] then best = i end
    end
    labels[target] = step.classes[best]
  end
  return labels
end]]

return trees
