-- Times accel on one workload: ours.lua DEVICE WORKLOAD FOLDER REPEATS [resident].
-- Reads FOLDER/data.npz, saves the answer beside it, and prints the best time and the MiB
-- that the first run added to the peak.
local accel = require "accel"
local now = require("accel.native").now

local device, workload, folder, repeats, resident = ...

-- A function in an answer stands for a part that only checks the work, and is left off the clock.
local solvers = {}

function solvers.kmeans(X)
  local model = accel.learn.KMeans {
    n_clusters = 64,
    init = X:slice { 1, 64 },
    max_iter = 20,
    tol = 0,
    device = device,
  }
  return { centers = model:fit(X).cluster_centers_ }
end

function solvers.knn(X)
  local model = accel.learn.NearestNeighbors { n_neighbors = 10, device = device }:fit(X)
  local _, indices = model:kneighbors(X:slice { 1, #X // 10 })
  return { indices = indices }
end

function solvers.pca(X)
  return { scores = accel.learn.PCA({ n_components = 16, device = device }):fit_transform(X) }
end

local function linear(name, alpha)
  return function(X, y)
    local model = accel.learn[name]({ alpha = alpha, device = device }):fit(X, y)
    local intercept = model.intercept_
    return {
      coef = model.coef_,
      intercept = accel.is_array(intercept) and intercept or accel.array { intercept },
    }
  end
end

solvers.ridge, solvers.lasso = linear "Ridge", linear("Lasso", 0.01)
solvers.logistic = linear "LogisticRegression"

function solvers.svc(X, y)
  local model = accel.learn.SVC({ device = device }):fit(X, y)
  return { decisions = function() return model:decision_function(X:slice { 1, 2000 }) end }
end

local data, home = accel.read_npz(folder .. "/data.npz"), resident and device or "cpu"
local X, y, few = data.x:to(home), data.y:to(home), { 1, math.max(#data.x // 50, 1000) }
solvers[workload](X:slice(few), y:slice(few)) -- absorbs compilation

local function peak_mebibytes()
  local status <close> = assert(io.open "/proc/self/status")
  return status:read("a"):match "VmHWM:%s*(%d+)" / 1024
end

local function forget_peak()
  local control <close> = io.open("/proc/self/clear_refs", "w")
  if control then control:write "5" end
end

collectgarbage()
forget_peak()
local best, answer, before, added = math.huge, {}, peak_mebibytes(), nil
for _ = 1, tonumber(repeats) do
  collectgarbage()
  local start = now()
  answer = solvers[workload](X, y)
  best, added = math.min(best, now() - start), added or peak_mebibytes() - before
end

for name, part in pairs(answer) do
  answer[name] = type(part) == "function" and part() or part
end
accel.write_npz(folder .. "/accel.npz", answer)
print(best, added)
