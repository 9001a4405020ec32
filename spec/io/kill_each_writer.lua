-- lua5.4 kill_each_writer.lua FOLDER. Kills each writer after each of its system calls, which are
-- all that can change a file, and prints what the kills left in turn, without repeats.
local accel = require "accel"
local kill_at = require "spec_killer"
local lfs = require "lfs"
local process = require "spec.helpers.process"

local folder = ...
local X = accel.random.new(1):normal { 400, 3 }
local model = accel.learn.KMeans({ n_clusters = 40, random_state = 1 }):fit(X)
local figure = accel.plot.line(X:slice({ 1, 20 }, 1))
local image = accel.raster.shade(accel.raster.Canvas { plot_width = 60, plot_height = 60 }
  :points({ x = X:slice({}, 1), y = X:slice({}, 2) }, "x", "y"))

local function predict_to(path) model:predict(accel.stream(X, { rows = 150 }), { output = path }) end

local writers = {
  { "model.safetensors", function(path) accel.save(path, { model, X }) end },
  { "array.npy", function(path) accel.write_npy(path, X) end },
  { "stored.npz", function(path) accel.write_npz(path, { X, X }) end },
  { "deflated.npz", function(path) accel.write_npz(path, { X }, { compress = true }) end },
  { "table.csv", function(path) accel.write_csv(path, X) end },
  { "table.csv.gz", function(path) accel.write_csv(path, X) end },
  { "streamed.npy", predict_to },
  { "streamed.csv", predict_to },
  { "model.lua", function(path) accel.export_lua(path, model) end },
  { "image.png", function(path) image:save(path) end },
  { "figure.svg", function(path) figure:save(path) end },
  { "in_place.txt", function(path) assert(io.open(path, "w")):write("new"):close() end },
}
if package.searchpath("accel.cairo", package.cpath) then
  table.insert(writers, { "figure.png", function(path) figure:save(path) end })
end

-- Each once, in the order first met: the count of system calls can vary, so a later kill may land earlier.
local function outcomes(path, write, old, new)
  local seen, calls = {}, -1
  repeat
    os.remove(path)
    if old then assert(io.open(path, "w")):write(old):close() end
    calls = calls + 1
    local was_killed = kill_at(calls, function() write(path) end)
    local left = lfs.attributes(path) and process.read(path)
    local outcome = left == new and "new" or left == old and (old or "none") or "broken"
    assert(was_killed or outcome == "new", path)
    if not seen[outcome] then
      seen[outcome], seen[#seen + 1] = true, outcome
    end
  until not was_killed
  return table.concat(seen, " ")
end

for _, writer in ipairs(writers) do
  local path, write = folder .. "/" .. writer[1], writer[2]
  write(path)
  local new = process.read(path)
  print(("%s: %s; %s"):format(writer[1], outcomes(path, write, "old", new), outcomes(path, write, nil, new)))
end
