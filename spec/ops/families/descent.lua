local tensor = require "spec.ops.tensor"

local EMPTY = math.maxinteger

local function total_of(metric, a, b)
  local total = 0.0
  for f = 1, #a do
    local size = math.abs(a[f] - b[f])
    total = metric == "chebyshev" and math.max(total, size)
      or total + (metric == "manhattan" and size or size * size)
  end
  return total
end

local function fresh_key(total, row, dtype)
  local rank = dtype == "f32" and string.unpack("<I4", string.pack("<f", total))
    or string.unpack("<I4", string.pack("<d", total), 5)
  return rank << 32 | (row - 1) << 1 | 1
end

local function row_in(key) return ((key & 0xffffffff) >> 1) + 1 end

-- Keeps the least keys of different rows; of two for one row, the old.
local function offer(lists, owner, key)
  local k, list = lists.shape[2], tensor.row(lists, owner)
  for _, held in ipairs(list) do
    if held >> 1 == key >> 1 then return end
  end
  table.insert(list, key)
  table.sort(list)
  table.move(list, 1, k, (owner - 1) * k + 1, lists)
end

-- Some true links, of which half are old.
local function random_lists(x, k, metric, links)
  local n = x.shape[1]
  local lists = tensor.new({ n, k }, "i64", EMPTY)
  for _ = 1, links do
    local a, b = math.random(n), math.random() < 0.2 and 1 or math.random(n) -- row 1 is a hub
    local key = fresh_key(total_of(metric, tensor.row(x, a), tensor.row(x, b)), b, x.dtype)
    if a ~= b then offer(lists, a, key - math.random(0, 1)) end
  end
  return lists
end

local function ticket_of(row, owner, seed)
  local salt = (owner - 1 + seed * 0x9E3779B1) * 0x85EBCA6B & 0xffffffff
  local mixed = (row - 1 + (salt ~ salt >> 15)) * 0x9E3779B1 & 0xffffffff
  return (mixed ~ mixed >> 16) * 0x9E3779B1 & 0xffffffff
end

-- Of the rows with each remainder of their ticket by 8, the four with the least tickets.
local function winners(entered, owner, seed)
  local drawn, chosen, taken = {}, {}, {}
  for row in pairs(entered) do
    local ticket = ticket_of(row, owner, seed)
    table.insert(
      drawn,
      { row = row, order = ticket % 8 << 32 | ticket, bucket = ticket % 8 }
    )
  end
  table.sort(drawn, function(a, b) return a.order < b.order end)
  for _, entry in ipairs(drawn) do
    taken[entry.bucket] = (taken[entry.bucket] or 0) + 1
    if taken[entry.bucket] <= 4 then table.insert(chosen, entry.row) end
  end
  return chosen
end

return {
  descent_join = {
    cases = function(add, T)
      for _, case in ipairs {
        { 9, 3, 2, 1, "euclidean" },
        { 70, 67, 5, 3, "sqeuclidean" },
        { 90, 5, 40, 4, "manhattan" },
        { 40, 1, 1, 2, "chebyshev" },
        { 5, 2, 3, 0, "euclidean" },
      } do
        local n, d, k, count, metric = table.unpack(case)
        local x = tensor.coarse({ n, d }, T, 1000)
        add {
          x = x,
          metric = metric,
          groups = tensor.new(
            { count, 64 },
            "i32",
            function() return math.random(-n // 4, n + 2) end
          ),
          lists = random_lists(x, k, metric, n),
          tiny = n == 9,
        }
      end
    end,
    reference = function(args)
      local x = args.x
      local function is_row(row) return row >= 1 and row <= x.shape[1] end
      for group = 1, args.groups.shape[1] do
        local members = tensor.row(args.groups, group)
        for i = 1, 32 do
          for j = i + 1, 64 do
            local a, b = members[i], members[j]
            if is_row(a) and is_row(b) and a ~= b then
              local total = total_of(args.metric, tensor.row(x, a), tensor.row(x, b))
              offer(args.lists, a, fresh_key(total, b, x.dtype))
              offer(args.lists, b, fresh_key(total, a, x.dtype))
            end
          end
        end
      end
    end,
  },

  descent_sample = {
    types = { "i64" },
    cases = function(add)
      for seed, size in ipairs { { 6, 2 }, { 1, 3 }, { 150, 8 }, { 90, 70 } } do
        local n, k = table.unpack(size)
        add {
          lists = random_lists(tensor.coarse({ n, 2 }, "f32"), k, "euclidean", n * k),
          seed = seed * 1000003,
          groups = tensor.new({ n, 64 }, "i32", 5),
          tiny = n == 6,
        }
      end
    end,
    reference = function(args)
      local lists, n, k = args.lists, table.unpack(args.lists.shape)
      local entered = {}
      for owner = 1, n do
        entered[owner] = { [0] = {}, [1] = {} }
      end
      for i, key in ipairs(lists) do
        local owner, row = (i - 1) // k + 1, row_in(key)
        if key ~= EMPTY then
          entered[owner][key & 1][row], entered[row][key & 1][owner] = true, true
        end
      end
      for owner = 1, n do
        local fresh, won = winners(entered[owner][1], owner, args.seed), {}
        local old = winners(entered[owner][0], owner, args.seed)
        for i = 1, 32 do
          args.groups[owner * 64 - 64 + i] = fresh[i] or 0
          args.groups[owner * 64 - 32 + i] = old[i] or 0
          won[fresh[i] or 0] = true
        end
        for i = (owner - 1) * k + 1, owner * k do
          if won[row_in(lists[i])] then lists[i] = lists[i] - lists[i] % 2 end
        end
      end
    end,
  },

  measure_neighbors = {
    cases = function(add, T)
      for _, case in ipairs {
        { 5, 2, 2, "euclidean" },
        { 2, 1, 1, "chebyshev" },
        { 300, 19, 7, "manhattan" },
        { 12, 3, 11, "sqeuclidean" },
      } do
        local n, d, k, metric = table.unpack(case)
        add {
          x = tensor.coarse({ n, d }, T),
          metric = metric,
          candidates = tensor.new({ n, k }, "i64", function(i) return (i * 5) % (n + 4) - 1 end),
          tiny = n == 5,
        }
      end
    end,
    reference = function(args)
      local x, n, k = args.x, table.unpack(args.candidates.shape)
      local distances, indices = tensor.new({ n, k }, x.dtype), tensor.new({ n, k }, "i64")
      for owner = 1, n do
        local found, has, wanted = {}, { [owner] = true }, tensor.row(args.candidates, owner)
        for step = 1, n do
          table.insert(wanted, (owner - 1 + step) % n + 1)
        end
        for _, row in ipairs(wanted) do
          if #found < k and row >= 1 and row <= n and not has[row] then
            has[row] = true
            table.insert(
              found,
              { total_of(args.metric, tensor.row(x, owner), tensor.row(x, row)), row }
            )
          end
        end
        table.sort(found, function(a, b) return a[1] < b[1] or a[1] == b[1] and a[2] < b[2] end)
        for i, pair in ipairs(found) do
          distances[(owner - 1) * k + i] = args.metric == "euclidean" and math.sqrt(pair[1])
            or pair[1]
          indices[(owner - 1) * k + i] = pair[2]
        end
      end
      return distances, indices
    end,
  },
}
