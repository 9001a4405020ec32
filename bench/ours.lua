-- Times accel on one workload: ours.lua DEVICE WORKLOAD FOLDER REPEATS [resident].
-- Reads FOLDER/data.npz, saves the answer beside it, and prints the best time and the MiB
-- that the first run added to the peak.
local accel = require "accel"
local now = require("accel.native").now

local device, workload, folder, repeats, resident = ...

-- A function in an answer stands for a part that only checks the work, and is left off the clock. A
-- solver that returns a function has only prepared, and that function is timed instead.
local solvers = {}
for _, module in ipairs { "learn", "series", "shapelets", "catch22", "raster", "dist", "transit" } do
  assert(loadfile(("%ssolvers/%s.lua"):format(arg[0]:match "^.*/" or "", module)))(solvers, device)
end

local data, home = accel.read_npz(folder .. "/data.npz"), resident and device or "cpu"
local function placed(part) return part and part:to(home) end
local X, y, third = placed(data.x), placed(data.y), placed(data.queries or data.z)
local function few(part)
  if workload == "trimesh" then return part end -- whose triangles name any vertex
  return part and part:slice { 1, math.min(math.max(#X // 50, 1000), #part) }
end
local solve = solvers[workload]
local trial = solve(few(X), few(y), few(third)) -- absorbs compilation
if type(trial) == "function" then solve = solve(X, y, third) end

local function peak_mebibytes()
  local status <close> = assert(io.open "/proc/self/status")
  return status:read("a"):match "VmHWM:%s*(%d+)" / 1024
end

local function forget_peak()
  local control <close> = io.open("/proc/self/clear_refs", "w")
  if control then control:write "5" end
end

-- A call shorter than a tenth of this is repeated to fill it, as in peers.py.
local BATCH_SECONDS <const> = 0.01

collectgarbage()
forget_peak()
local best, answer, before, added, calls = math.huge, {}, peak_mebibytes(), nil, 1
for _ = 1, tonumber(repeats) do
  for name in pairs(answer) do
    answer[name] = nil
  end
  collectgarbage()
  local start = now()
  for _ = 1, calls do
    answer = solve(X, y, third)
  end
  best, added = math.min(best, (now() - start) / calls), added or peak_mebibytes() - before
  calls = best < BATCH_SECONDS / 10 and BATCH_SECONDS // best or 1
end

for name, part in pairs(answer) do
  answer[name] = type(part) == "function" and part() or part
end
accel.write_npz(folder .. "/accel.npz", answer)
print(best, added)
