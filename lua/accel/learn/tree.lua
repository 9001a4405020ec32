--- A k-d tree, whose searches answer exactly as brute force does, and the rule for when it is faster.
local native = require "accel.native"
local scope = require "accel.array.scope"
local view = require "accel.array.view"

local ops = native.ops

local tree = {}

--- As in native/math/tree.h.
local LEAF_ROWS <const>, FAN <const> = 32, 8

--- It lives on the device of its rows and may be closed. It is quick to build, and never saved.
---@class accel.Tree
---@field order accel.Array
---@field blocks accel.Array
---@field boxes accel.Array
---@field firsts accel.Array
---@field rows accel.Array
local Tree = {}

local metatable = { __index = Tree }

---@param built accel.Tree
function metatable.__close(built)
  local held <close> = scope.new()
  for _, part in ipairs { built:parts() } do
    held:keep(part)
  end
end

--- What an operation on a tree takes first.
---@return accel.Array, accel.Array, accel.Array, accel.Array, accel.Array
function Tree:parts() return self.order, self.blocks, self.boxes, self.firsts, self.rows end

--- Calls a search of neighbors.def by its name, with the arguments that follow x there.
---@param name "nearest_neighbors"|"radius_count"|"radius_neighbors"
---@param ... any
---@return accel.Array ...
function Tree:search(name, ...)
  return ops["tree_" .. name](self.order, self.blocks, self.boxes, self.firsts, self.rows, ...)
end

--- The tree shares `rows`, which must not change while it is used.
---@param rows accel.Array a contiguous matrix of f32 or f64
---@return accel.Tree
function tree.build(rows)
  local leaves, groups = (#rows + LEAF_ROWS - 1) // LEAF_ROWS, 0
  local nodes = leaves
  repeat
    nodes = (nodes + FAN - 1) // FAN
    groups = groups + nodes
  until nodes <= 1
  local order, blocks, boxes, firsts = ops.tree_build(rows, leaves, groups)
  local built =
    { order = order, blocks = blocks, boxes = boxes, firsts = firsts, rows = view.alias(rows) }
  return setmetatable(built, metatable)
end

---@class accel.TreeSearch
---@field rows number
---@field columns integer
---@field queries number
---@field metric string as the operations name it
---@field device string
---@field is_built boolean? the tree is there already, or will serve many calls

--- How many more columns than under the Euclidean metric a tree can take.
local EXTRA_COLUMNS = { manhattan = -0.5, chebyshev = 4, minkowski = -0.5 }

--- Building takes as long as this many brute-force queries.
local QUERIES_PER_BUILD <const> = 600

--- Whether a tree is faster than brute force. The CPU's rule is where their times for 10 neighbours
--- crossed on Gaussian rows, which prune worst. A card's is only an estimate, and errs towards its
--- sweep, since walks diverge and the build is a few hundred launches.
---@param search accel.TreeSearch
---@return boolean
function tree.pays(search)
  local rows, columns, queries = search.rows + 0.0, search.columns, search.queries
  local kind = native.device(search.device).kind
  if kind == "cuda" or kind == "opencl" then
    return columns <= 3 and search.metric ~= "minkowski" and math.min(rows, queries) >= 1e5
  end
  local most_columns = 0.65 * math.log(rows, 2) + 0.5 + (EXTRA_COLUMNS[search.metric] or 0)
  return rows >= 256
    and columns <= most_columns
    and (search.is_built or queries >= QUERIES_PER_BUILD)
end

return tree
