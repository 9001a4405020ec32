-- Runs code against the real CUDA plug-in and the real NVRTC, with doubles for the driver and the
-- other libraries.
local machine = require "spec.helpers.machine"
local process = require "spec.helpers.process"

local cuda = {}

cuda.available = machine.exists(machine.modules .. "/doubles/libcuda.so.1")

-- Whether there is a double of a library whose headers a toolkit may lack.
function cuda.has(library)
  return machine.exists(("%s/doubles/lib%s.so"):format(machine.modules, library))
end

function cuda.variables(variables)
  local all =
    { LD_LIBRARY_PATH = machine.modules .. "/doubles:" .. (os.getenv "LD_LIBRARY_PATH" or "") }
  for name, value in pairs(variables or {}) do
    all[name] = value
  end
  return all
end

function cuda.run(code, variables) return process.succeed(code, cuda.variables(variables)) end

-- Runs the specs of a file that match any of the patterns, with the doubles as the only device and
-- running kernels, and gives how many passed. It raises if any did not.
function cuda.pass(file, patterns)
  local words = { "spec/run.lua", file }
  for pattern in patterns:gmatch "%S+" do
    table.insert(words, "--filter=" .. pattern)
  end
  local variables = cuda.variables { DOUBLE_RUNS_KERNELS = 1, ACCEL_TEST_DEVICES = "cuda" }
  local result = process.lua(words, variables)
  if result.status ~= 0 then error(result.out .. result.err, 2) end
  return tonumber(result.out:match "(%d+) success")
end

return cuda
