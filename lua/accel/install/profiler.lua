--- Counts calls, time and bytes moved, for each function on each device.
local declined = require "accel.install.declined"
local native = require "accel.native"
local placement = require "accel.install.placement"
local replacement = require "accel.install.replacement"
local text = require "accel.util.text"

local profiler = {}

---@class accel.ReportRow
---@field name string
---@field device string where it ran; "original" for a library's own code
---@field calls integer
---@field seconds number
---@field bytes integer moved to and from cards
---@field fallbacks table<string, integer> how many of the calls fell back, by reason

---@class accel.Report
---@field rows accel.ReportRow[] the longest first
---@field seconds number in all, accel's or not

local report_metatable = { __name = "accel.report" }

---@param report accel.Report
---@return string
function report_metatable.__tostring(report)
  local cells, notes, accelerated =
    { { "function", "device", "calls", "time", "per call", "moved" } }, {}, 0
  for _, row in ipairs(report.rows) do
    local times = row.device == "original" and { "", "" }
      or { text.duration(row.seconds), text.duration(row.seconds / row.calls) }
    cells[#cells + 1] =
      { row.name, row.device, tostring(row.calls), times[1], times[2], text.bytes(row.bytes) }
    for _, reason in ipairs(text.sorted_keys(row.fallbacks)) do
      notes[#notes + 1] = ("%s fell back %s: %s\n"):format(
        row.name,
        text.count(row.fallbacks[reason], "time"),
        reason
      )
    end
    accelerated = accelerated + row.seconds
  end
  return ("%s\n%s%s of %s was in accel"):format(
    text.columns(cells, "llrrrr"),
    table.concat(notes),
    text.duration(accelerated),
    text.duration(report.seconds)
  )
end

---@param name string
---@param reason string
local function announce_original(name, reason)
  placement.announce { name = name, device = "original", seconds = 0, bytes = 0, fallback = reason }
end

--- Listens until the function that it returns is called, which gives the report.
---@return fun(): accel.Report
function profiler.start()
  local rows, row_of, started = {}, {}, native.now()
  local function observe(outcome)
    local key = outcome.name .. " " .. outcome.device
    if not row_of[key] then
      row_of[key] = {
        name = outcome.name,
        device = outcome.device,
        calls = 0,
        seconds = 0,
        bytes = 0,
        fallbacks = {},
      }
      rows[#rows + 1] = row_of[key]
    end
    local row, reason = row_of[key], outcome.fallback
    row.calls, row.seconds, row.bytes =
      row.calls + 1, row.seconds + outcome.seconds, row.bytes + outcome.bytes
    if reason then row.fallbacks[reason] = (row.fallbacks[reason] or 0) + 1 end
  end
  placement.observers[observe], declined.observer = true, announce_original
  replacement.note_listeners()
  return function()
    placement.observers[observe] = nil
    if not next(placement.observers) then declined.observer = nil end
    replacement.note_listeners()
    local report = setmetatable({ rows = rows, seconds = native.now() - started }, report_metatable)
    table.sort(rows, function(a, b) return a.seconds > b.seconds end)
    return report
  end
end

---@param fn function
---@param ... any
---@return accel.Report report, any ...
function profiler.run(fn, ...)
  local finish = profiler.start()
  local _ <close> = setmetatable({}, { __close = finish }) -- also when `fn` raises
  local results = table.pack(fn(...))
  return finish(), table.unpack(results, 1, results.n)
end

return profiler
