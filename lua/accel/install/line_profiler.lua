--- Times each line of a chunk, and how much of that time accel worked for it.
local native = require "accel.native"
local placement = require "accel.install.placement"
local text = require "accel.util.text"

local line_profiler = {}

---@param part number?
---@param whole number
---@return string
local function share(part, whole)
  return part and ("%.0f%%"):format(math.min(100 * part / whole, 100)) or ""
end

--- Lua takes each of \n, \r, \r\n and \n\r for one line end.
---@param code string
---@return string[]
local function lines_of(code)
  local lines, at = {}, 1
  while at <= #code do
    local line, ending = code:match("^([^\r\n]*)([\r\n]?[\r\n]?)", at)
    lines[#lines + 1] = line
    at = at + #line + ((ending == "\r\n" or ending == "\n\r") and 2 or 1)
  end
  return lines
end

--- Listens until the function that it returns is called, which gives the table.
---@param chunk function
---@param code string its text
---@return fun(): string
function line_profiler.start(chunk, code)
  local info, lines, in_accel, on_card = debug.getinfo(chunk, "S"), lines_of(code), {}, {}
  local function observe(outcome)
    local line = native.watched_line()
    if outcome.device == "original" then return end
    in_accel[line] = (in_accel[line] or 0) + outcome.seconds
    if outcome.device ~= "cpu" then on_card[line] = (on_card[line] or 0) + outcome.seconds end
  end
  placement.observers[observe] = true
  native.watch_lines(info.source, #lines)
  return function()
    local seconds, visits = native.stop_watching()
    placement.observers[observe] = nil
    local cells = { { "line", "runs", "time", "accel", "GPU", info.short_src } }
    for i, line in ipairs(lines) do
      local ran = visits[i] > 0
      cells[i + 1] = {
        tostring(i),
        ran and tostring(visits[i]) or "",
        ran and text.duration(seconds[i]) or "",
        share(in_accel[i], seconds[i]),
        share(on_card[i], seconds[i]),
        (line:gsub("\t", "  "):gsub("%c", "?")),
      }
    end
    return text.columns(cells, "rrrrrl")
  end
end

return line_profiler
