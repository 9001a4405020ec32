--- The searches that HDBSCAN makes among its rows, in a k-d tree, by brute force or in given distances.
local array = require "accel.array"
local failure = require "accel.util.failure"
local native = require "accel.native"
local order = require "accel.array.order"
local precomputed = require "accel.learn.neighbors.precomputed"
local reduce = require "accel.array.reduce"
local text = require "accel.util.text"
local tree = require "accel.learn.tree"
local view = require "accel.array.view"

local ops = native.ops

local space = {}

--- Clustered rows can suit a tree at many more columns than its rule allows. So from TRIAL_ROWS on,
--- and up to TRIAL_COLUMNS, the CPU times both searches on TRIAL_QUERIES. Their answers are the same.
local TRIAL_ROWS <const>, TRIAL_COLUMNS <const>, TRIAL_QUERIES <const> = 10000, 128, 256

--- The most distances to compare with their mirror images at once.
local BAND_SIZE <const> = 1 << 20

--- How much those may differ, as a share of the larger.
local ASYMMETRY = { f32 = 1e-4, f64 = 1e-7 }

---@class accel.Space
---@field rows accel.Array points, or with "precomputed" their distances
---@field metric string as the operations name it, or "precomputed"
---@field p number
---@field tree accel.Tree?
---@field on_trial boolean? the tree may be slower than brute force

---@param distances accel.Array
---@param columns integer
function space.check_distances(distances, columns)
  if distances.shape[2] ~= columns then
    local shape = text.shape(distances.shape)
    failure.raise('with metric "precomputed", X must be square, got shape %s', shape)
  end
  precomputed.check(distances, "brute")
end

--- Boruvka's rounds need exact symmetry, so a matrix that has it only to rounding is copied.
---@param on accel.Workspace
---@param distances accel.Array
---@return accel.Array
function space.symmetric(on, distances)
  local n, exact = #distances, true
  space.check_distances(distances, n)
  local band, slack = math.max(BAND_SIZE // n, 1), ASYMMETRY[distances.dtype]
  local floor = slack * slack * reduce.whole("max", distances)
  for first = 1, n, band do
    local inner <close> = on:nested()
    local span = { first, math.min(first + band - 1, n) }
    local across, down = inner:slice(distances, span), inner:t(inner:slice(distances, {}, span))
    local gaps = inner:abs(inner:subtract(across, down))
    if reduce.whole("max", gaps) > 0 then
      exact = false
      local excess = inner:subtract(gaps, inner:multiply(inner:maximum(across, down), slack))
      if reduce.whole("max", excess) > floor then
        local at = reduce.whole("argmax", excess) - 1
        local row, column = first + at // n, at % n + 1
        local problem =
          'with metric "precomputed", X must be symmetric, but X[%d][%d] is not X[%d][%d]'
        failure.raise(problem, row, column, column, row)
      end
    end
  end
  return exact and distances or on:ready(on:maximum(distances, on:t(distances)))
end

local metatable = {
  __close = function(among) local _ <close> = among.tree end,
}

--- A space for so many queries, with a tree if one is asked for or may pay. The caller closes it.
---@param among accel.Space with no tree
---@param algorithm string
---@param queries number
---@return accel.Space
function space.prepare(among, algorithm, queries)
  local rows = among.rows
  if among.metric == "precomputed" or algorithm == "brute" then
    return setmetatable(among, metatable)
  end
  local columns = rows.shape[2]
  local search = {
    rows = #rows,
    columns = columns,
    queries = queries,
    metric = among.metric,
    device = rows.device,
  }
  local is_sure = algorithm == "kd_tree" or tree.pays(search)
  among.on_trial = not is_sure
    and rows.device == "cpu"
    and math.min(#rows, queries) >= TRIAL_ROWS
    and columns <= TRIAL_COLUMNS
  among.tree = (is_sure or among.on_trial) and tree.build(rows) or nil
  return setmetatable(among, metatable)
end

--- The space with its tree or without, whichever is faster at `search` on a sample of the queries.
---@param among accel.Space
---@param queries accel.Array with one query, or its index, in each row
---@param search fun(among: accel.Space, sample: accel.Array)
---@return accel.Space
function space.faster(among, queries, search)
  if not among.on_trial then return among end
  local plain, step =
    { rows = among.rows, metric = among.metric, p = among.p }, #queries // TRIAL_QUERIES
  if step < 8 then return plain end
  local spaced <close> = view.slice(queries, { 1, step * TRIAL_QUERIES, step })
  local sample <close> = array.copy(spaced)
  local started = native.now()
  search(among, sample)
  local between = native.now()
  search(plain, sample)
  return between - started < native.now() - between and among or plain
end

--- The k nearest rows to each query, which with "precomputed" is its distances from them all.
---@param among accel.Space
---@param queries accel.Array
---@param k integer
---@return accel.Array distances, accel.Array indices
function space.nearest(among, queries, k)
  if among.metric == "precomputed" then
    return order.rank(queries, 2, { values = true, indices = true, k = k })
  elseif among.tree then
    return among.tree:search("nearest_neighbors", queries, among.metric, among.p, false, k)
  end
  return ops.nearest_neighbors(among.rows, queries, among.metric, among.p, false, k)
end

--- The faster space for the k nearest rows to all these queries.
---@param among accel.Space
---@param queries accel.Array
---@param k integer
---@return accel.Space
function space.for_nearest(among, queries, k)
  return space.faster(among, queries, function(tried, sample)
    local distances, indices = space.nearest(tried, sample, k)
    native.release(distances)
    native.release(indices)
  end)
end

--- One of the searches in native/ops/spanning.def.
---@param among accel.Space
---@param alpha number
---@param ... accel.Array the open rows, and the arrays that follow them there
function space.find_links(among, alpha, ...)
  local built = among.tree
  if among.metric == "precomputed" then
    ops.spanning_scan(among.rows, ...)
  elseif built then
    local slots, blocks, boxes, firsts, rows = built:parts()
    ops.spanning_walk(slots, blocks, boxes, firsts, rows, among.metric, among.p, alpha, true, ...)
  else
    ops.spanning_sweep(among.rows, among.metric, among.p, alpha, ...)
  end
end

return space
