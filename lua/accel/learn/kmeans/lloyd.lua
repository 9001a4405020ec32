--- Lloyd's algorithm: assign each row to its nearest centre, move each centre to its rows' mean.
local array = require "accel.array"
local native = require "accel.native"
local progress = require "accel.progress"
local view = require "accel.array.view"

local ops = native.ops

local lloyd = {}

--- Up to `count` rows, farthest from their centres first. Rows that sit on a centre are not taken.
---@param X accel.Array
---@param weights accel.Array?
---@param centers accel.Array
---@param count integer
---@return { values: number[], weight: number, label: integer }[]
local function farthest_rows(X, weights, centers, count)
  local costs <close> = native.empty({ #X }, X.dtype, X.device)
  local labels <close> = ops.kmeans_assign(X, centers, costs)
  local rows = {}
  while #rows < count do
    local index = ops.largest_positive(costs, weights)
    if index == 0 then break end
    local cost <close> = view.slice(costs, { index, index })
    array.assign(cost, 0)
    rows[#rows + 1] = {
      values = array.totable(view.slice(X, index)),
      weight = weights and view.slice(weights, index) or 1,
      label = view.slice(labels, index),
    }
  end
  return rows
end

--- Hands each empty cluster one of the farthest rows, by correcting the totals on the host.
---@param X accel.Array
---@param weights accel.Array?
---@param centers accel.Array
---@param totals { offsets: accel.Array, masses: accel.Array }
---@param empty integer
---@return boolean moved_any
local function refill_empty(X, weights, centers, totals, empty)
  local rows = farthest_rows(X, weights, centers, empty)
  if #rows == 0 then return false end
  local positions = array.totable(centers)
  local offsets, masses = array.totable(totals.offsets), array.totable(totals.masses)
  local vacancies = {}
  for cluster, mass in ipairs(masses) do
    if mass <= 0 then vacancies[#vacancies + 1] = cluster end
  end
  for i, row in ipairs(rows) do
    local from, to = row.label, vacancies[i]
    for f, value in ipairs(row.values) do
      offsets[from][f] = offsets[from][f] - row.weight * (value - positions[from][f])
      offsets[to][f] = row.weight * (value - positions[to][f])
    end
    local left = masses[from] - row.weight
    masses[from], masses[to] = left > 1e-6 * masses[from] and left or 0, row.weight -- else rounding
  end
  array.assign(totals.offsets, offsets)
  array.assign(totals.masses, masses)
  return true
end

--- One round, which moves `centers` and updates `labels`.
---@param X accel.Array
---@param weights accel.Array?
---@param centers accel.Array
---@param labels accel.Array
---@return number shift how far the centres moved, squared
---@return boolean settled no row changed cluster
local function step(X, weights, centers, labels)
  local new_offsets, new_masses, new_changed = ops.kmeans_accumulate(X, centers, weights, labels)
  local offsets <close> = new_offsets
  local masses <close> = new_masses
  local changed <close> = new_changed
  local shift, empty, relabelled = ops.kmeans_update(centers, offsets, masses, changed, false)
  if empty == 0 then return shift, relabelled == 0 end
  local refilled = refill_empty(X, weights, centers, { offsets = offsets, masses = masses }, empty)
  return ops.kmeans_update(centers, offsets, masses, changed, true),
    relabelled == 0 and not refilled
end

---@class accel.Clustering
---@field centers accel.Array
---@field labels accel.Array
---@field inertia number
---@field rounds integer
---@field occupied integer how many clusters have rows

--- Runs from `centers`, which it takes over, until no label changes or the shift is small.
---@param X accel.Array
---@param weights accel.Array?
---@param centers accel.Array
---@param max_rounds integer
---@param least_shift number
---@return accel.Clustering
function lloyd.run(X, weights, centers, max_rounds, least_shift)
  local labels = array.full({ #X }, 0, "i64", X.device)
  local rounds = 0
  repeat
    local shift, settled = step(X, weights, centers, labels)
    rounds = rounds + 1
    progress.converging(shift, least_shift, rounds / max_rounds)
  until settled or shift <= least_shift or rounds == max_rounds

  -- The centres moved last, so the labels are brought up to date.
  local costs <close> = native.empty({ #X }, X.dtype, X.device)
  local _, masses = ops.kmeans_accumulate(X, centers, weights, labels, costs)
  local occupied = 0
  for _, mass in ipairs(array.totable(masses)) do
    occupied = occupied + (mass > 0 and 1 or 0)
  end
  local inertia = ops.weighted_sum(costs, weights)
  return {
    centers = centers,
    labels = labels,
    inertia = inertia,
    rounds = rounds,
    occupied = occupied,
  }
end

--- The mean of the columns' variances, which is the inertia of one cluster, per element.
---@param X accel.Array
---@return number
function lloyd.mean_variance(X)
  local first_row <close> = view.slice(X, { 1, 1 })
  local clustering = lloyd.run(X, nil, array.copy(first_row), 1, 0)
  native.release(clustering.labels)
  return clustering.inertia / X.size
end

return lloyd
