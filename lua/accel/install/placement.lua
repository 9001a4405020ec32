--- Decides where a call runs, runs it there, falls back if it may, and logs the outcome.
local array = require "accel.array"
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
---@return string
local function choose(call)
  local policy = placement.policy
  if call.device or call.home ~= "cpu" or not policy then return call.device or call.home end
  return policy.device
    or call.work >= GPU_WORTHY_WORK and devices.first_accelerator(call.dtype)
    or "cpu"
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
---@param work function
---@param send_home accel.SendHome
---@return table results
---@return string name
local function attempt(device, work, send_home)
  if device == "cpu" then return table.pack(work(device, send_home)), device end
  local name = native.device(device).name
  local results = table.pack(work(name, send_home))
  native.synchronize(name)
  return results, name
end

--- Whether a call with this `device` option may move to the CPU after this error.
---@param problem any
---@param device_option string?
---@return boolean
function placement.may_fall_back(problem, device_option)
  local policy = placement.policy
  return failure.is_device_trouble(problem)
    and policy ~= nil
    and not policy.strict
    and not device_option
end

---@param name string
---@param problem accel.Failure
function placement.log_fallback(name, problem)
  log.warn("%s fell back to cpu: %s", name, problem.message)
end

---@alias accel.SendHome fun(result: accel.Array): accel.Array

--- After a fallback the input's device may still be full, and the finished work must not be lost.
---@param call accel.Call
---@return accel.SendHome
local function send_home_if_possible(call)
  local home = call.home
  return function(result)
    local ok, sent = pcall(array.to, result, home)
    if ok then return sent end
    if not failure.is_device_trouble(sent) then error(sent, 0) end
    log.warn("%s leaves its result on cpu: %s", call.name, tostring(sent))
    home = "cpu"
    return array.to(result, home)
  end
end

--- `work` may run twice, so it must change nothing that outlives it. It passes each array that it
--- returns through `send_home`.
---@param call accel.Call
---@param work fun(device: string, send_home: accel.SendHome): ...
---@return any ...
function placement.run(call, work)
  call.started = call.started or native.now()
  local device = choose(call)
  local ok, results, name = pcall(
    attempt,
    device,
    work,
    function(result) return array.to(result, call.home) end
  )
  if ok then
    if log.enabled.info then log_run(call, name) end
    return table.unpack(results, 1, results.n)
  end
  local problem = results
  if not failure.is_device_trouble(problem) then error(problem, 0) end
  -- Frees what the attempt left on the device. Other failures, as of a missing card, leave nothing.
  if problem.kind ~= "unsupported" then collectgarbage() end
  if device == "cpu" or not placement.may_fall_back(problem, call.device) then error(problem) end
  placement.log_fallback(call.name, problem)
  return work("cpu", send_home_if_possible(call))
end

return placement
