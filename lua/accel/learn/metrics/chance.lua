--- The mutual information that two clusterings have by chance, given the sizes of their clusters.
local array = require "accel.array"
local labels = require "accel.learn.labels"
local reduce = require "accel.array.reduce"

local chance = {}

--- The different sizes, rising, and how many clusters have each. There are at most sqrt(2n).
---@param on accel.Workspace
---@param sizes accel.Array
---@return accel.Array sizes, accel.Array repeats
local function group_sizes(on, sizes)
  local as_labels <close> = labels.read(sizes, "sizes")
  local different, codes = on:encode({ as_labels }, false)
  return on:ready(different), on:ready(on:totals(codes, #different))
end

--- The overlaps that a cluster of size `a` could have with one of each size in `b`, a row for each,
--- and their hypergeometric probabilities. Those come from the ratios of neighbours, which keep the
--- digits that log factorials would cancel. By Bernstein's inequality, the tails that are left out
--- are below e^-40.
---@param on accel.Workspace
---@param a number
---@param b accel.Array a column of rising sizes
---@param n integer
---@return accel.Array overlaps, accel.Array probabilities
local function overlaps_of(on, a, b, n)
  local reach = math.ceil(9 * math.sqrt(a * on:slice(b, -1, 1) / n) + 30)
  local least = on:maximum(on:add(b, a - n), 0)
  local first = on:maximum(on:subtract(on:floor_divide(on:multiply(b, a), n), reach), least)
  local offsets = on:ready(on:count_up(math.floor(math.min(a, 2 * reach + 1)) + 1, 0))
  local x = on:add(first, offsets)
  local gained =
    on:multiply(on:maximum(on:subtract(a + 1, x), 0), on:maximum(on:subtract(on:add(b, 1), x), 0))
  local lost = on:multiply(x, on:add(on:subtract(n - a, b), x))
  local ratios = on:where(offsets, on:maximum(on:divide(gained, lost), 1e-30), 1)
  local logs = on:cumsum(on:log(ratios))
  local odds = on:exp(on:subtract(logs, on:column(on:along("max", logs, 2))))
  return x, on:divide(odds, on:column(on:along("sum", odds, 2)))
end

---@param on accel.Workspace
---@param row_sizes accel.Array
---@param column_sizes accel.Array
---@param n integer
---@return number
function chance.mutual_information(on, row_sizes, column_sizes, n)
  local sizes, repeats = group_sizes(on, row_sizes)
  local other_sizes, other_repeats = group_sizes(on, column_sizes)
  local b, counts, total = on:column(other_sizes), array.totable(repeats), 0.0
  for i, a in ipairs(array.totable(sizes)) do
    local one <close> = on:nested()
    local x, probabilities = overlaps_of(one, a, b, n)
    local logs = one:log(one:divide(one:multiply(one:maximum(x, 1), n), one:multiply(b, a)))
    local by_size = one:along("sum", one:multiply(one:multiply(x, logs), probabilities), 2)
    total = total + counts[i] * reduce.whole("sum", one:multiply(by_size, other_repeats))
  end
  return total / n
end

return chance
