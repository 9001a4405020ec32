--- Decides where a call runs, runs it there, falls back if it may, and logs the outcome.
local devices = require "accel.devices"
local failure = require "accel.util.failure"
local log = require "accel.install.log"
local native = require "accel.native"
local text = require "accel.util.text"

local placement = {}

--- About half a second on a few cores, which pays for starting a driver.
local GPU_WORTHY_WORK <const> = 5e10

--- Set while install() is in force.
---@type { device: string?, strict: boolean? }?
placement.policy = nil

---@class accel.Call
---@field name string
---@field shape integer[] of the main input
---@field dtype accel.Dtype
---@field work number floating-point operations, roughly
---@field device string? the caller's `device` option
---@field home string the device that holds the input
---@field started number? if the call began before `run`

---@param call accel.Call
---@return string device
---@return boolean may_fall_back
local function choose(call)
  local policy = placement.policy
  if call.device then return call.device, false end
  if not policy then return call.home, false end
  local device = call.home ~= "cpu" and call.home
    or policy.device
    or call.work >= GPU_WORTHY_WORK and devices.first_accelerator(call.dtype)
    or "cpu"
  return device, device ~= "cpu" and not policy.strict
end

---@param call accel.Call
---@param device string
local function log_run(call, device)
  local milliseconds = (native.now() - call.started) * 1000
  local time = text.float(milliseconds < 1 and "%.2f" or "%.0f", milliseconds)
  log.info(
    "%s ran on %s (%s %s, %s ms)",
    call.name,
    device,
    text.shape(call.shape),
    call.dtype,
    time
  )
end

--- Waits for the device, so that a late failure surfaces while fallback can still act.
---@param device string
---@param work fun(device: string): ...
---@return table results
---@return string name
local function attempt(device, work)
  if device == "cpu" then return table.pack(work(device)), device end
  local name = native.device(device).name
  local results = table.pack(work(name))
  native.synchronize(name)
  return results, name
end

--- `work` may run twice, so it must change nothing that outlives it.
---@param call accel.Call
---@param work fun(device: string): ...
---@return any ...
function placement.run(call, work)
  call.started = call.started or native.now()
  local device, may_fall_back = choose(call)
  local ok, results, name = pcall(attempt, device, work)
  if ok then
    if log.enabled.info then log_run(call, name) end
    return table.unpack(results, 1, results.n)
  end
  local problem = results
  if not failure.is_device_trouble(problem) then error(problem, 0) end
  -- Frees what the attempt left on the device. Other failures, as of a missing card, leave nothing.
  if problem.kind ~= "unsupported" then collectgarbage() end
  if not may_fall_back then error(problem) end
  log.warn("%s fell back to cpu: %s", call.name, problem.message)
  return work "cpu"
end

return placement
