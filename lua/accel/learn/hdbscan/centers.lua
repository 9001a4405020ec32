--- Each cluster's centroid and medoid, with its rows weighted by their probabilities.
local array = require "accel.array"
local ops = require("accel.native").ops
local reduce = require "accel.array.reduce"
local selection = require "accel.array.select"

local centers = {}

--- The rows that are not noise, in order of label.
---@class accel.Members
---@field rows accel.Array
---@field labels accel.Array
---@field weights accel.Array
---@field firsts accel.Array where each cluster's begin
---@field ends accel.Array where the next cluster's do

---@param on accel.Workspace
---@param labels accel.Array
---@param probabilities accel.Array
---@param count integer of clusters, at least 1
---@return accel.Members
function centers.members(on, labels, probabilities, count)
  local sorted, rows = on:sort(labels)
  local clustered, names = on:gt(sorted, 0), on:count_up(count)
  sorted, rows = on:take(sorted, clustered), on:take(rows, clustered)
  return {
    rows = rows,
    labels = sorted,
    weights = on:take(probabilities, rows),
    firsts = on:keep(ops.search_sorted(sorted, names, false)),
    ends = on:keep(ops.search_sorted(sorted, names, true)),
  }
end

--- Sums each cluster's rows in pairs, which is parallel, accurate and the same in every run.
---@param on accel.Workspace
---@param members accel.Members
---@param values accel.Array a row for each member; overwritten
---@return accel.Array
local function cluster_sums(on, members, values)
  local places = on:subtract(on:count_up(#values), on:take(members.firsts, members.labels))
  local sizes = on:subtract(members.ends, members.firsts)
  local room = on:subtract(on:take(sizes, members.labels), places)
  local step, largest = 1, reduce.whole("max", sizes)
  while step < largest do
    local inner <close> = on:nested()
    local takes =
      inner:bitwise_and(inner:eq(inner:remainder(places, 2 * step), 0), inner:gt(room, step))
    local rows <close> = selection.true_positions(takes)
    local sums = inner:add(inner:take(values, rows), inner:take(values, inner:add(rows, step)))
    selection.put(values, rows, sums, 1)
    step = 2 * step
  end
  return on:take(values, members.firsts)
end

--- Offsets from one member keep their precision far from the origin.
---@param on accel.Workspace
---@param members accel.Members
---@param X accel.Array
---@return accel.Array
function centers.centroids(on, members, X)
  local origins = on:take(X, on:take(members.rows, members.firsts))
  local offsets = on:subtract(on:take(X, members.rows), on:take(origins, members.labels))
  local weights = on:column(members.weights)
  local sums = cluster_sums(on, members, on:join({ on:multiply(offsets, weights), weights }, 2))
  local masses = on:divisors(on:slice(sums, {}, { -1, -1 }))
  return array.copy(on:add(origins, on:divide(on:slice(sums, {}, { 1, -2 }), masses)))
end

--- Of rows that are equally central, the first.
---@param on accel.Workspace
---@param members accel.Members
---@param X accel.Array
---@param among accel.Space
---@return accel.Array
function centers.medoids(on, members, X, among)
  local costs <close> = ops.medoid_costs(
    on:take(among.rows, members.rows),
    among.metric,
    among.p,
    members.weights,
    on:take(members.firsts, members.labels),
    on:take(members.ends, members.labels)
  )
  local _, by_cost = on:sort(costs)
  local _, by_label = on:sort(on:take(members.labels, by_cost))
  return array.take(X, on:take(members.rows, on:take(by_cost, on:take(by_label, members.firsts))))
end

return centers
