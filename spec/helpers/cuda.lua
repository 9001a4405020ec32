-- Runs code against the real CUDA plug-in and the real NVRTC, with doubles for the driver and cuBLAS.
local machine = require "spec.helpers.machine"
local process = require "spec.helpers.process"

local cuda = {}

cuda.available = machine.exists(machine.modules .. "/doubles/libcuda.so.1")

function cuda.variables(variables)
  local all =
    { LD_LIBRARY_PATH = machine.modules .. "/doubles:" .. (os.getenv "LD_LIBRARY_PATH" or "") }
  for name, value in pairs(variables or {}) do
    all[name] = value
  end
  return all
end

function cuda.run(code, variables) return process.succeed(code, cuda.variables(variables)) end

return cuda
