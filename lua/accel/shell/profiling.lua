--- The command's --profile and --line-profile. Reports go to standard error however the code ends.
local profiling = {}

---@class accel.Reports
---@field by_line boolean?
---@field finish_lines (fun(): string)?
---@field finish_calls (fun(): accel.Report)?
local Reports = {}

---@param field "finish_lines"|"finish_calls"
function Reports:print(field)
  local finish = self[field]
  self[field] = nil
  if not finish then return end
  local report = tostring(finish())
  io.stdout:flush()
  io.stderr:write("\n", report, "\n")
end

--- Times the lines of a chunk that is about to run, in the place of the one before it.
---@param chunk function?
---@param code string
function Reports:watch(chunk, code)
  self:print "finish_lines"
  if not (chunk and self.by_line) then return end
  self.finish_lines = require("accel.install.line_profiler").start(chunk, code)
end

--- As loadfile, and watches the result. The text is read only once, since it may come from a pipe.
---@param path string? standard input if nil
---@return function? chunk, string? problem
function Reports:load(path)
  local file <close> = self.by_line and path and io.open(path, "rb")
  local code = file and file:read "a" or self.by_line and not path and io.stdin:read "a"
  if not code then return loadfile(path) end
  local body = code:gsub("^\xEF\xBB\xBF", ""):gsub("^#[^\n]*", "")
  local chunk, problem = load(body, path and "@" .. path or "=stdin")
  self:watch(chunk, body:byte() == 27 and "" or code)
  return chunk, problem
end

local metatable = { __index = Reports }

---@param reports accel.Reports
function metatable.__gc(reports)
  reports:print "finish_lines"
  reports:print "finish_calls"
end

--- The reports are printed as Lua closes, or else by os.exit.
---@param line accel.CommandLine
---@return accel.Reports
function profiling.start(line)
  local reports = setmetatable({ by_line = line.line_profile }, metatable)
  if line.profile then reports.finish_calls = require("accel.install.profiler").start() end
  if line.profile or line.line_profile then
    local exit = os.exit -- its stand-in also keeps the reports alive until the end
    rawset(os, "exit", function(...)
      metatable.__gc(reports)
      exit(...)
    end)
  end
  return reports
end

return profiling
