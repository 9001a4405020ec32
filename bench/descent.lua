-- Prints the time and recall of NN-descent, on ten clouds of 50 columns that are round or flat.
local accel = require "accel"
local descent = require "accel.learn.graph.descent"
local native = require "accel.native"

local COLUMNS, NEIGHBORS, CHECKED = 50, 14, 1000

local function clouds(rows, dimensions)
  local rng, f32 = accel.random.new(0), { dtype = "f32" }
  local centers = rng:normal({ 10, COLUMNS }, f32) * 3
  local noise = rng:normal({ rows, COLUMNS }, f32)
  if dimensions < COLUMNS then
    noise = noise * 0.3
      + rng:normal({ rows, dimensions }, f32):matmul(rng:normal({ dimensions, COLUMNS }, f32))
  end
  return centers:take(rng:integers({ rows }, { low = 1, high = 10 })) + noise
end

for _, rows in ipairs { 50000, 200000 } do
  for _, dimensions in ipairs { 8, COLUMNS } do
    local X, start = clouds(rows, dimensions), native.now()
    local found = descent.nearest(X, "euclidean", NEIGHBORS, accel.random.new(1))
    local seconds, first = native.now() - start, { 1, CHECKED }
    local exact = native.ops.nearest_neighbors(X, X:slice(first), "euclidean", 2, true, NEIGHBORS)
    local recall = found:slice(first):le(exact:slice({}, { -1, -1 })):mean()
    print(("| %d | %d | %.2f | %.3f |"):format(rows, dimensions, seconds, recall))
  end
end
