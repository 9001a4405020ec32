-- CSV files that last for one call.
local accel = require "accel"
local machine = require "spec.helpers.machine"
local process = require "spec.helpers.process"

local csv = {}

-- Gives the frame, and the warnings.
function csv.read(contents, options)
  local folder <close> = process.folder()
  local log <close> = machine.logged { log_level = "warn" }
  return accel.read_csv(folder:write("data.csv", contents), options), { table.unpack(log) }
end

-- Gives the bytes written.
function csv.write(data, options, name)
  local folder <close> = process.folder()
  local path = folder.path .. "/" .. (name or "data.csv")
  accel.write_csv(path, data, options)
  return process.read(path)
end

-- Calls `run` under each instruction set, since each has its own parser.
function csv.on_each_isa(run)
  local _ <close> = machine.settings()
  for _, isa in ipairs(machine.isas) do
    require("accel.native").set_isa(isa)
    run()
  end
end

function csv.pick(list) return list[math.random(#list)] end

return csv
