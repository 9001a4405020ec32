-- One small tree, worked through by hand; spec/learn/hdbscan_spec.lua has the peers' on large ones.
-- Rows 1 to 4 and 5 to 6 part at 4, rows 1 to 2 and 3 to 4 at 1, and row 7 leaves them all at 8.
local tensor = require "spec.ops.tensor"

local function pairs_of(values)
  local made = tensor.of("i64", values)
  made.shape = { #values // 2, 2 }
  return made
end

local CHILDREN = { 3, 4, 1, 2, 9, 8, 5, 6, 10, 11, 12, 7 }
local HEIGHTS = { 0.25, 0.5, 1, 1, 4, 8 }

local function linkage(T, more)
  more.children, more.heights = pairs_of(CHILDREN), tensor.of(T, HEIGHTS)
  more.n, more.tiny = 7, true
  return more
end

local function condensed(T, more)
  more.homes = tensor.of("i64", { 4, 4, 5, 5, 3, 3, 1 })
  more.lambdas = tensor.of(T, { 2, 2, 4, 4, 1, 1, 0.125 })
  more.parents = tensor.of("i64", { 0, 1, 1, 2, 2 })
  more.births = tensor.of(T, { 0, 0.25, 0.25, 1, 1 })
  more.sizes, more.tiny = tensor.of("i64", { 7, 4, 2, 2, 2 }), true
  return more
end

-- Cluster 2 has a stability of 3, and its children 2 + 6. By epsilon: the labels of the rows and of
-- the clusters, the peaks, and the least lambda.
local SELECTIONS = {
  [0] = { { 2, 2, 3, 3, 1, 1, 0 }, { 0, 0, 1, 2, 3 }, { 0, 0, 1, 2, 4 }, 0.0 },
  [2] = { { 1, 1, 1, 1, 2, 2, 0 }, { 0, 1, 2, 1, 1 }, { 0, 1, 1, 1, 1 }, 0.0 },
  [5] = { { 1, 1, 1, 1, 1, 1, 0 }, { 1, 1, 1, 1, 1 }, { 0.25, 0.25, 0.25, 0.25, 0.25 }, 0.2 },
}

return {
  hierarchy_link = {
    cases = function(add, T)
      add {
        ends = pairs_of { 5, 6, 6, 7, 4, 5, 1, 2, 3, 4, 2, 3 },
        lengths = tensor.of(T, { 1, 8, 4, 0.5, 0.25, 1 }),
        tiny = true,
      }
    end,
    reference = function(args)
      local sizes = tensor.of("i64", { 2, 2, 4, 2, 6, 7 })
      return pairs_of(CHILDREN), tensor.of(args.lengths.dtype, HEIGHTS), sizes
    end,
  },

  hierarchy_cut = {
    cases = function(add, T)
      add(linkage(T, { cut = 1, least_size = 1 }))
      add(linkage(T, { cut = 2, least_size = 3 }))
    end,
    reference = function(args)
      return tensor.of("i64", args.cut == 1 and { 1, 1, 2, 2, 3, 4, 5 } or { 1, 1, 1, 1, 0, 0, 0 })
    end,
  },

  hierarchy_condense = {
    cases = function(add, T) add(linkage(T, { least_size = 2 })) end,
    reference = function(args)
      local tree = condensed(args.heights.dtype, {})
      local function padded(part)
        return tensor.new({ 7 }, part.dtype, function(i) return part[i] or 0 end)
      end
      return tree.homes,
        tree.lambdas,
        padded(tree.parents),
        padded(tree.births),
        padded(tree.sizes),
        5
    end,
  },

  hierarchy_select = {
    cases = function(add, T)
      for _, epsilon in ipairs { 0, 2, 5 } do
        add(
          condensed(
            T,
            { leaves = epsilon == 2, allow_root = true, epsilon = epsilon, most_size = 7 }
          )
        )
      end
    end,
    reference = function(args)
      local T = args.lambdas.dtype
      local labels, cluster_labels, peaks, least = table.unpack(SELECTIONS[args.epsilon])
      return tensor.of("i64", labels),
        tensor.of(T, { 1, 1, 1, 1, 1, 1, 0 }),
        tensor.of(T, { 0, 0, 0, 0, 0, 0, 1 - 0.125 / 4 }),
        tensor.of("i64", cluster_labels),
        tensor.of(T, peaks),
        least
    end,
  },

  -- New rows: in cluster 5; at its edge; above its birth; beside the noise; and with no neighbour.
  hierarchy_place = {
    cases = function(add, T)
      local case = condensed(T, { core_rank = 2, alpha = 1, least_lambda = 0 })
      case.near_distances = tensor.of(T, { 0, 0.25, 0.25, 0.5, 1, 2, 0, 1, 1, 1 })
      case.near_rows = pairs_of { 3, 4, 7, 4, 3, 1, 7, 7, 0, 8 }
      case.near_distances.shape = case.near_rows.shape
      case.cores = tensor.of(T, { 0.5, 0.5, 0.25, 0.25, 1, 1, 8 })
      case.cluster_labels = tensor.of("i64", SELECTIONS[0][2])
      case.peaks = tensor.of(T, SELECTIONS[0][3])
      add(case)
    end,
    reference = function(args)
      return tensor.of("i64", { 3, 3, 0, 0, 0 }), tensor.of(args.cores.dtype, { 1, 0.5, 0, 0, 0 })
    end,
  },

  medoid_costs = {
    cases = function(add, T)
      for _, size in ipairs { { 0, 2, 2 }, { 5, 2, 3 }, { 70, 9, 2 }, { 70, 3, 1 } } do
        local n, d, p = table.unpack(size)
        add {
          x = tensor.smooth({ n, d }, T),
          metric = ({ "manhattan", "euclidean", "minkowski" })[p],
          p = p,
          weights = tensor.weights(n, T),
          firsts = tensor.new({ n }, "i64", function(row) return row - (row - 1) % 30 end),
          ends = tensor.new({ n }, "i64", function(row) return row - (row - 1) % 30 + 30 end),
          tiny = n == 5,
        }
      end
    end,
    reference = function(args)
      return tensor.new({ #args.weights }, args.x.dtype, function(row)
        local own, cost = tensor.row(args.x, row), 0
        for other = args.firsts[row], math.min(args.ends[row] - 1, #args.weights) do
          local powers = 0
          for f, value in ipairs(tensor.row(args.x, other)) do
            powers = powers + math.abs(value - own[f]) ^ args.p
          end
          cost = cost + args.weights[other] * powers ^ (1 / args.p)
        end
        return cost
      end)
    end,
  },
}
