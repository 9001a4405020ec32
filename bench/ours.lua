-- Times accel on one workload: ours.lua DEVICE WORKLOAD FOLDER REPEATS [resident].
-- Reads FOLDER/x.npy, saves the answer beside it as text, and prints the best time.
local accel = require "accel"
local now = require("accel.native").now

local device, workload, folder, repeats, resident = ...

local solvers = {}

function solvers.kmeans(X)
  local model = accel.learn.KMeans {
    n_clusters = 64,
    init = X:slice { 1, 64 },
    max_iter = 20,
    tol = 0,
    device = device,
  }
  return model:fit(X).cluster_centers_
end

function solvers.knn(X)
  local model = accel.learn.NearestNeighbors { n_neighbors = 10, device = device }:fit(X)
  local _, indices = model:kneighbors(X:slice { 1, #X // 10 })
  return indices
end

local X = accel.read_npy(folder .. "/x.npy"):to(resident and device or "cpu")
solvers[workload](X:slice { 1, math.max(#X // 50, 1000) }) -- absorbs compilation

local best, answer = math.huge, nil
for _ = 1, tonumber(repeats) do
  collectgarbage()
  local start = now()
  answer = solvers[workload](X)
  best = math.min(best, now() - start)
end

local file <close> = assert(io.open(folder .. "/accel.txt", "w"))
for _, row in ipairs(answer:totable()) do
  file:write(table.concat(row, " "), "\n")
end
print(best)
