-- Times accel on one CSV file: csv_files.lua read|write FILE REPEATS. Prints the best time.
-- Reading leaves each column beside the file, as raw doubles or lines; writing leaves FILE.accel.
local accel = require "accel"
local native = require "accel.native"

local action, path, repeats = ...
local frame = accel.read_csv(path)

local best = math.huge
for _ = 1, tonumber(repeats) do
  collectgarbage()
  local start = native.now()
  if action == "read" then
    frame = accel.read_csv(path)
  else
    accel.write_csv(path .. ".accel", frame)
  end
  best = math.min(best, native.now() - start)
end

for _, name in ipairs(action == "read" and frame.names or {}) do
  local column = frame:col(name)
  local file <close> = assert(io.open(path .. "." .. name, "wb"))
  local is_text = not accel.is_array(column)
  local bytes = is_text and table.concat(column, "\n") or native.read_bytes(column:astype "f64")
  assert(file:write(bytes))
end
print(best)
