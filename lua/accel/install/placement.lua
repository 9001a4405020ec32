--- Decides where a call runs, runs it there, falls back if it may, and logs the outcome.
local failure = require "accel.util.failure"
local log = require "accel.install.log"
local native = require "accel.native"

local placement = {}

--- Loaded at the first call, since install() must be quick.
local array, costs, text

local warned = {}

--- Forgets what has been learnt of the devices.
function placement.forget()
  warned = {}
  if costs then costs.forget() end
end

--- Set while install() is in force.
---@type { device: string?, strict: boolean? }?
placement.policy = nil

--- What a profiler is told of each call that ends.
---@class accel.Outcome
---@field name string
---@field device string
---@field seconds number
---@field bytes integer moved to and from cards
---@field fallback string? why it did not run where it was meant to

--- The profilers that are listening.
---@type table<fun(outcome: accel.Outcome), true>
placement.observers = {}

---@class accel.Call
---@field name string
---@field shape integer[] of the main input
---@field dtype accel.Dtype
---@field work number floating-point operations, roughly
---@field bytes number? that would cross to a card and back; by default twice the main input
---@field unsent (fun(device: string): number)? bytes that would cross only once, as a model's state
---@field only_on string? the one kind of card that can do the work
---@field ran_on string? set by work that hands itself to another device
---@field device string? the caller's `device` option
---@field home string the device that holds the input
---@field started number? if the call began before `run`

---@param call accel.Call
---@return string
local function choose(call)
  local policy = placement.policy
  if call.device or call.home ~= "cpu" or not policy then return call.device or call.home end
  return policy.device or costs.choose(call)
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

--- Whether anyone wants to know of calls. If not, one that stays where its data is needs no placing.
---@return boolean
function placement.is_watched()
  return placement.policy ~= nil or log.enabled.info or next(placement.observers) ~= nil
end

---@param outcome accel.Outcome
function placement.announce(outcome)
  for observer in pairs(placement.observers) do
    observer(outcome)
  end
end

--- Waits for the device, so that a late failure surfaces while fallback can still act.
---@param call accel.Call
---@param device string
---@param work function
---@return table results
---@return string name
local function attempt(call, device, work)
  local before = device ~= "cpu" and native.device(device)
  local name, start = before and before.name or device, native.now()
  local results = table.pack(work(name, function(result) return array.to(result, call.home) end))
  if before then native.synchronize(name) end
  if placement.policy then costs.observe(call, name, native.now() - start) end
  if
    before
    and before.can_manage
    and native.device(name).managed_allocations > before.managed_allocations
  then
    log.warn("%s used managed memory, since %s is full", call.name, name)
  end
  return results, call.ran_on or name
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

--- A device that is missing or lost fails every call alike, which is a warning only the first time.
---@param name string
---@param problem accel.Failure
---@param is_lasting boolean?
function placement.log_fallback(name, problem, is_lasting)
  local write = is_lasting and warned[problem.message] and log.info or log.warn
  warned[problem.message] = true
  write("%s fell back to cpu: %s", name, problem.message)
end

---@param device string
---@return boolean
local function is_unusable(device)
  local found, details = pcall(native.device, device)
  if not found and not failure.is(details) then error(details, 0) end
  return not found or details.loss ~= nil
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

--- Profiled calls under way. One made by another, as an adapter's may be, counts as part of it.
local open_calls = setmetatable(
  { count = 0 },
  { __close = function(calls) calls.count = calls.count - 1 end }
)

--- Has the profilers hear of a function that needs no placing, such as one that reads a file.
---@param name string
---@param work function
---@return function
function placement.timed(name, work)
  return function(...)
    if open_calls.count > 0 or not next(placement.observers) then return work(...) end
    local _ <close>, start, moved_before = open_calls, native.now(), native.bytes_moved()
    open_calls.count = 1
    local results = table.pack(work(...))
    local seconds, bytes = native.now() - start, native.bytes_moved() - moved_before
    placement.announce { name = name, device = "cpu", seconds = seconds, bytes = bytes }
    return table.unpack(results, 1, results.n)
  end
end

--- `work` may run twice, so it must change nothing that outlives it. It passes each array that it
--- returns through `send_home`.
---@param call accel.Call
---@param work fun(device: string, send_home: accel.SendHome): ...
---@return any ...
function placement.run(call, work)
  call.started = call.started or native.now()
  if not costs then
    array, text = require "accel.array", require "accel.util.text"
    costs = require "accel.install.costs"
  end
  local device, reason = choose(call), nil
  local profiled <close> = next(placement.observers) and open_calls
  if profiled then open_calls.count = open_calls.count + 1 end
  local moved_before = profiled and open_calls.count == 1 and native.bytes_moved()
  local was_unusable = device ~= "cpu" and is_unusable(device)
  local ok, results, name = pcall(attempt, call, device, work)
  if not ok then
    local problem = results
    if not failure.is_device_trouble(problem) then error(problem, 0) end
    if problem.kind == "out_of_memory" then collectgarbage() end -- frees what the attempt left
    if device == "cpu" or not placement.may_fall_back(problem, call.device) then error(problem) end
    costs.note_failure(call, device)
    placement.log_fallback(call.name, problem, was_unusable)
    results, name, reason =
      table.pack(work("cpu", send_home_if_possible(call))), "cpu", problem.message
  elseif log.enabled.info then
    log_run(call, name)
  end
  if moved_before then
    local seconds, bytes = native.now() - call.started, native.bytes_moved() - moved_before
    placement.announce {
      name = call.name,
      device = name,
      seconds = seconds,
      bytes = bytes,
      fallback = reason,
    }
  end
  return table.unpack(results, 1, results.n)
end

return placement
