--- The k-d trees of fitted models. One is built when enough queries have come to repay it, and lasts
--- until its rows go or are written to. None is saved, so no file can hold a damaged one.
local native = require "accel.native"
local tree = require "accel.learn.tree"

local trees = {}

--- Brute force reads every row in each call, however few its queries.
local CALLS_TO_REPAY <const> = 20

---@type table<accel.Array, { version: integer, calls: integer, built: accel.Tree? }>
local kept = setmetatable({}, { __mode = "k" })

--- The tree to search with, or nil for brute force.
---@param rows accel.Array
---@param queries integer how many
---@param metric string as the operations name it
---@param algorithm string
---@return accel.Tree?
function trees.choose(rows, queries, metric, algorithm)
  if algorithm == "brute" then return nil end
  local _, version = native.storage(rows)
  if not kept[rows] or kept[rows].version ~= version then
    kept[rows] = { version = version, calls = 0 }
  end
  local own = kept[rows]
  own.calls = own.calls + 1
  local is_used = algorithm == "kd_tree"
    or tree.pays {
      rows = #rows,
      columns = rows.shape[2],
      queries = queries,
      metric = metric,
      device = rows.device,
      is_built = own.built ~= nil or own.calls >= CALLS_TO_REPAY,
    }
  if not is_used then return nil end
  own.built = own.built or tree.build(rows)
  return own.built
end

--- About how many rows a query is compared with on the CPU.
---@param rows accel.Array
---@param algorithm string
---@return number
function trees.compared(rows, algorithm)
  if algorithm == "brute" then return #rows end
  return math.min(#rows, 1000 * 1.6 ^ rows.shape[2])
end

return trees
