-- accel's turn in arrays.py: arrays.lua FOLDER REPEATS DEVICE COLUMNS EXPRESSION...
-- Prints each expression's best time, and saves a sample of its result.
local accel = require "accel"
local native = require "accel.native"

local folder, repeats, device, columns = ...

local function variables(dtype)
  local data = accel.read_npy(("%s/%s.npy"):format(folder, dtype)):to(device)
  local a = data[1]
  local m = a:reshape { -1, tonumber(columns) }
  return { a = a, b = data[2], p = data[3], m = m, mask = a:gt(0), out = a:copy() }
end

local times = {}
for _, dtype in ipairs { "f32", "f64" } do
  local names = variables(dtype)
  for number, expression in ipairs { select(5, ...) } do
    local evaluate, best = assert(load("return " .. expression, expression, "t", names)), math.huge
    for _ = 1, tonumber(repeats) do
      collectgarbage()
      local start = native.now()
      evaluate()
      native.synchronize(device)
      best = math.min(best, native.now() - start)
    end
    table.insert(times, best)
    local result = evaluate()
    local sample = accel.is_array(result) and result:ravel():slice { 1, -1, 997 } or { result }
    accel.write_npy(("%s/%s-%d.npy"):format(folder, dtype, number), sample)
  end
end
print(table.concat(times, " "))
