-- Clusters the rows of a CSV file.
--   scripts/run examples/cluster_csv.lua FILE [CLUSTERS [COLUMN ...]]
-- Without column names it uses every column of numbers. Rows with a missing value are left out.
local accel = require "accel"

local function quit(message)
  io.stderr:write(message, "\n")
  os.exit(1)
end

local path, clusters = arg[1], math.tointeger(tonumber(arg[2] or 8))
if not path or not clusters then quit "usage: cluster_csv.lua FILE [CLUSTERS [COLUMN ...]]" end

local readable, frame = pcall(accel.read_csv, path)
if not readable then quit(frame) end

local names = { table.unpack(arg, 3) }
if #names == 0 then
  for _, name in ipairs(frame.names) do
    if frame.types[name] ~= "text" then names[#names + 1] = name end
  end
end
if #names == 0 then quit(path .. " has no column of numbers") end

local rows = frame:dropna(names):matrix(names)
local model = accel.learn.KMeans { n_clusters = clusters, n_init = 4, random_state = 0 }:fit(rows)

local sizes = accel.zeros(clusters, { dtype = "i64" })
for _, label in ipairs(model.labels_:totable()) do
  sizes[label] = sizes[label] + 1
end
local summary = { ["(rows)"] = sizes }
for i, name in ipairs(names) do
  summary[name] = model.cluster_centers_:slice({}, i)
end

print(
  ("%d of %d rows in %d clusters, inertia %.10g"):format(#rows, #frame, clusters, model.inertia_)
)
print(accel.frame(summary, { names = { "(rows)", table.unpack(names) } }))
