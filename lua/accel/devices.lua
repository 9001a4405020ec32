--- The devices of this machine, and the settings of the CPU.
local failure = require "accel.util.failure"
local is = require "accel.util.constraints"
local native = require "accel.native"
local options = require "accel.util.options"

local devices = {}

---@class accel.Device
---@field name string
---@field kind string
---@field description string
---@field memory integer bytes

devices.GPU_KINDS = { "cuda", "opencl" }

--- Starts that kind's driver.
---@param kind string
---@return accel.DeviceDetails[] found
---@return string reason why there are no more
function devices.of_kind(kind)
  local found = {}
  while true do
    local ok, device = pcall(native.device, kind .. ":" .. #found)
    if not ok then
      if not failure.is(device) then error(device, 0) end
      return found, tostring(device)
    end
    found[#found + 1] = device
  end
end

--- The first real card that can work in `dtype`. OpenCL is not started if CUDA has one.
---@param dtype accel.Dtype
---@return string?
function devices.first_accelerator(dtype)
  for _, kind in ipairs(devices.GPU_KINDS) do
    for _, device in ipairs((devices.of_kind(kind))) do
      if device.is_accelerator and (device.has_f64 or dtype ~= "f64") then return device.name end
    end
  end
end

---@return accel.Device[]
function devices.list()
  local list = {}
  for _, kind in ipairs { "cpu", table.unpack(devices.GPU_KINDS) } do
    for _, found in ipairs((devices.of_kind(kind))) do
      list[#list + 1] =
        { name = found.name, kind = kind, description = found.description, memory = found.memory }
    end
  end
  return list
end

---@param threads integer
function devices.set_threads(threads)
  native.set_threads(options.check("the thread count", is.integer(1, 1024), threads))
end

---@return integer
function devices.get_threads() return native.cpu_settings().threads end

return devices
