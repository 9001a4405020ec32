--- Which device would finish a call on host data first. Estimates begin from each device's rates,
--- and are corrected by how long each function has really taken there.
local devices = require "accel.devices"
local dtypes = require "accel.array.dtypes"
local failure = require "accel.util.failure"
local log = require "accel.install.log"
local native = require "accel.native"
local text = require "accel.util.text"

local costs = {}

--- No card starts sooner than the first, or wins a call shorter than the second.
local LEAST_STARTUP <const> = 0.2
local LEAST_SECONDS <const> = 0.001

--- Stands for the CPU's rate until a script has enough work to be worth measuring it.
local GUESSED_FLOPS_PER_THREAD <const> = 25e9

--- A cost that is paid once is also paid for a run of smaller calls, when they could have saved it
--- this many times over. So a script that then ends has lost at most that part of its time.
local PATIENCE <const> = 4

--- A card must look this much faster, since estimates are rough.
local MARGIN <const> = 1.25
local ROUND_TRIPS <const> = 8
local PACE_REACH <const> = 4

--- Stands for the cards of a machine that has never been looked at.
local UNSEEN_CARD =
  { device = "a card", flops = 1e13, bus = 1e10, latency = 2e-5, startup = 1.5, compile = 0.5 }

--- What is known of one function in one precision on one device.
---@class accel.Record
---@field pace number? seconds for each operation, transfers aside
---@field work number? of the call that set the pace
---@field warm boolean? its kernels are built
---@field forgone number what it could have saved there so far
---@field failed_at number the fewest bytes with which it has failed there

local records, cards, started, cpu_seconds_so_far, threads

function costs.forget()
  records, cards, started, cpu_seconds_so_far, threads = {}, {}, {}, 0, nil
end
costs.forget()

---@param call accel.Call
---@return "f32"|"f64"
local function precision_of(call)
  return (dtypes.part[call.dtype] or call.dtype) == "f32" and "f32" or "f64"
end

---@param call accel.Call
---@param device string
---@return accel.Record
local function record_of(call, device)
  local key = call.name .. " " .. precision_of(call) .. " " .. device
  records[key] = records[key] or { forgone = 0, failed_at = math.huge }
  return records[key]
end

---@param call accel.Call
---@return number
local function bytes_of(call)
  local bytes = 2.0 * dtypes.size[call.dtype]
  for _, length in ipairs(call.shape) do
    bytes = bytes * length
  end
  return call.bytes or bytes
end

---@param call accel.Call
---@param card accel.Rates
---@return number
local function transfer_seconds(call, card)
  return bytes_of(call) / card.bus + ROUND_TRIPS * card.latency
end

--- A pace holds only near the size that it was measured at, since a small call is mostly overhead.
---@param record accel.Record
---@param call accel.Call
---@return number?
local function pace_for(record, call)
  return record.work and call.work <= PACE_REACH * record.work and record.pace or nil
end

--- Starts the drivers, and measures the cards that have not been.
---@param precision "f32"|"f64"
---@return accel.Rates[]
local function survey(precision)
  local start = native.now()
  local found, usable = devices.accelerators(), {}
  local discovery = native.now() - start
  for _, device in ipairs(found) do
    if precision == "f32" or device.has_f64 then
      local ok, card = pcall(require("accel.install.rates").of, device.name, precision, discovery)
      if not ok and not failure.is_device_trouble(card) then error(card, 0) end
      if not ok then log.warn("%s is passed over: %s", device.name, tostring(card)) end
      usable[#usable + 1], started[device.name], started.any = ok and card or nil, true, true
    end
  end
  return usable
end

---@param call accel.Call
---@param card accel.Rates
---@return boolean
local function can_take(call, card)
  local bytes, kind = bytes_of(call), card.device:match "^(%l+):"
  if
    bytes >= record_of(call, card.device).failed_at
    or (call.only_on or kind) ~= (kind or call.only_on)
  then
    return false
  end
  local device = started[card.device] and native.device(card.device)
  return not device or (not device.loss and bytes <= device.limit)
end

--- The card that is worth going to, if any. Each of the others is credited with what it would save.
---@param call accel.Call
---@param candidates accel.Rates[]
---@param cpu_seconds number
---@param slowness number how far short of its rate the CPU falls on this function; a card will too
---@return accel.Rates?
local function best_card(call, candidates, cpu_seconds, slowness)
  local best, most = nil, -math.huge
  for _, card in ipairs(candidates) do
    local record = record_of(call, card.device)
    local seconds = transfer_seconds(call, card)
      + call.work * (pace_for(record, call) or slowness / card.flops)
    local saving = can_take(call, card) and cpu_seconds - MARGIN * seconds or 0
    local once = (started[card.device] and 0 or math.max(card.startup, LEAST_STARTUP))
      + (record.warm and 0 or card.compile)
      + (call.unsent and call.unsent(card.device) / card.bus or 0)
    if saving > 0 and saving + record.forgone / PATIENCE >= once and saving - once > most then
      best, most = card, saving - once
    end
    record.forgone = record.forgone + math.max(saving, 0)
    if log.enabled.debug then
      local words =
        { text.duration(cpu_seconds), text.duration(seconds), card.device, text.duration(once) }
      log.debug(
        "%s should take %s on cpu, and %s on %s after %s to get ready",
        call.name,
        table.unpack(words)
      )
    end
  end
  return best
end

---@param call accel.Call
---@return string
function costs.choose(call)
  if call.work <= 0 then return "cpu" end
  local precision, pace = precision_of(call), pace_for(record_of(call, "cpu"), call)
  threads = threads or native.cpu_settings().threads
  local guess = call.work * (pace or (1 / (threads * GUESSED_FLOPS_PER_THREAD)))
  local too_soon = not started.any and guess + cpu_seconds_so_far / PATIENCE < LEAST_STARTUP
  if guess < LEAST_SECONDS or too_soon or (cards[precision] and #cards[precision] == 0) then
    return "cpu"
  end
  local rates = require "accel.install.rates"
  local ok, cpu = pcall(rates.of, "cpu", precision)
  if not ok and not failure.is_device_trouble(cpu) then error(cpu, 0) end
  if not ok then return "cpu" end -- too short of memory to measure, which the call will say itself
  local seconds, slowness =
    call.work * (pace or (1 / cpu.flops)), math.max((pace or 0) * cpu.flops, 1)
  if not cards[precision] then
    local remembered = rates.remembered(precision)
    local hoped =
      best_card(call, #remembered > 0 and remembered or { UNSEEN_CARD }, seconds, slowness)
    if not hoped then return "cpu" end
    cards[precision] = survey(precision)
    for _, card in ipairs(cards[precision]) do
      record_of(call, card.device).forgone = record_of(call, hoped.device).forgone
    end
  end
  local card = best_card(call, cards[precision], seconds, slowness)
  return card and card.device or "cpu"
end

--- Learns from a call that has run. A first run on a card also compiles, and so says nothing.
---@param call accel.Call
---@param device string
---@param seconds number
function costs.observe(call, device, seconds)
  if device ~= "cpu" then
    started[device], started.any = true, true
  end
  if call.work <= 0 or (device == "cpu" and seconds < LEAST_SECONDS) then return end
  local record = record_of(call, device)
  if device == "cpu" then
    record.pace, record.work = seconds / call.work, call.work
    cpu_seconds_so_far = cpu_seconds_so_far + seconds
  end
  for _, card in ipairs(record.warm and call.home == "cpu" and cards[precision_of(call)] or {}) do
    if card.device == device then
      record.pace, record.work =
        math.max(seconds - transfer_seconds(call, card), 0) / call.work, call.work
    end
  end
  record.warm, record.forgone = true, 0
end

--- Keeps calls as large as this one off a device where it has failed.
---@param call accel.Call
---@param device string
function costs.note_failure(call, device)
  local record = record_of(call, device)
  record.failed_at = math.min(record.failed_at, bytes_of(call))
end

return costs
