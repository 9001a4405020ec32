--- What the REPL and the Jupyter kernel share: running entries one after another, with their locals,
--- the commands ?name, %time and %profile, completion and inspection.
local interrupts = require "accel.shell.evaluator.interrupts"
local native = require "accel.native"
local protect = require "accel.shell.evaluator.protect"
local scope = require "accel.shell.evaluator.scope"
local statements = require "accel.shell.evaluator.statements"
local text = require "accel.util.text"

local evaluator = { protect = protect, take_over_interrupts = interrupts.take_over }

--- Completion and inspection need the reference, which a session may never ask for.
---@param module "completion"|"inspection"
---@param name string
---@return function
local function deferred(module, name)
  return function(...) return require("accel.shell.evaluator." .. module)[name](...) end
end

local answer, inspect = deferred("inspection", "answer"), deferred("inspection", "at")
local complete = deferred("completion", "of")

---@class accel.Session
---@field package scope accel.Scope
---@field package show fun(note: string|accel.Report)
---@field package last_result any
local Session = {}
local metatable = { __index = Session }

--- Each starts to watch, and gives the function that ends it and says what it saw.
---@type table<string, fun(): fun(): any>
local commands = {}

function commands.time()
  local started, cpu_started = native.now(), os.clock()
  return function()
    local elapsed, cpu = native.now() - started, os.clock() - cpu_started
    return ("%s elapsed, %s of CPU time"):format(text.duration(elapsed), text.duration(cpu))
  end
end

function commands.profile() return require("accel.install.profiler").start() end

--- `show` gets what the commands have to say, and by default prints it.
---@param given { globals: table?, show: fun(note: string|accel.Report)? }?
---@return accel.Session
function evaluator.new(given)
  local globals = given and given.globals or _G
  if rawget(globals, "accel") == nil then rawset(globals, "accel", (require "accel")) end
  return setmetatable({ scope = scope.new(globals), show = given and given.show or print }, metatable)
end

--- Cuts an entry at its commands. Each part is padded to stay on its own lines.
---@param code string
---@return { code: string, command: string? }[]
local function parts_of(code)
  local parts, from = { {} }, 1
  local function close_part(last)
    parts[#parts].code = code:sub(1, from - 1):gsub("[^\n]+", "") .. code:sub(from, last)
  end
  for _, statement in ipairs(statements.of(code)) do
    if statement.command then
      close_part(statement[1].first - 1)
      parts[#parts + 1], from = { command = statement.command }, statement[#statement].last + 1
    end
  end
  close_part(#code)
  return parts
end

--- What is asked about by ?name or name?, if the entry is that.
---@param code string
---@return string?
local function topic_of(code)
  local asked = code:match "^%s*%?+%s*(.*)"
  return asked and (asked:match "^.*%S" or "") or code:match "^%s*([%w_.:]+)%?+%s*$"
end

---@param code string
---@param chunk_name string
---@return string?
local function problem_of(code, chunk_name)
  for _, part in ipairs(parts_of(code)) do
    if part.command and not commands[part.command] then
      local hint = text.suggestion(part.command, text.sorted_keys(commands))
      return ("unknown command %%%s%s"):format(part.command, hint)
    end
    local problem = scope.check(part.code, chunk_name)
    if problem then return problem end
    if part.command and not part.code:find "%S" then
      return ("%%%s needs code to run, near <eof>"):format(part.command)
    end
  end
end

---@param code string
---@return "complete"|"incomplete"|"invalid"
function Session.status(_, code)
  -- With the line break, a quoted string that is left open is an error and no reason to wait.
  local problem = not topic_of(code) and problem_of(code .. "\n", "=entry")
  if not problem then return "complete" end
  return problem:find "<eof>$" and "incomplete" or "invalid"
end

--- A command covers the rest of the entry.
---@param self accel.Session
---@param parts { code: string, command: string? }[]
---@param index integer
---@param chunk_name string
---@return table results
local function run_from(self, parts, index, chunk_name)
  local entry, problem = self.scope:compile(parts[index].code, chunk_name)
  if not entry then error(problem, 0) end
  local finish = parts[index].command and commands[parts[index].command]()
  local _ <close> = finish and setmetatable({}, { __close = function() self.show(finish()) end })
  local results = table.pack(entry())
  return parts[index + 1] and run_from(self, parts, index + 1, chunk_name) or results
end

--- Puts a result in the global `_`, unless that has been given a value of its own.
---@param self accel.Session
---@param result any
local function remember(self, result)
  local present = rawget(self.scope.globals, "_")
  if result == nil or not (present == nil or present ~= present or rawequal(present, self.last_result)) then
    return
  end
  rawset(self.scope.globals, "_", result)
  self.last_result = result
end

--- Gives true and the packed values of the entry's last expression, or false and an accel.EntryError.
--- SIGINT stops it, and afterwards has the handler that it had before.
---@param code string
---@param chunk_name string? as for load
---@return boolean, table
function Session:run(code, chunk_name)
  local name, topic = chunk_name or "=stdin", topic_of(code)
  if topic then return protect(function() self.show(answer(self.scope, topic)) end) end
  local problem = problem_of(code, name)
  if problem then return false, { message = problem, traceback = "", interrupted = false } end
  local ok, outcome = protect(run_from, self, parts_of(code), 1, name)
  if not ok then return false, outcome end
  remember(self, outcome[1][1])
  return true, outcome[1]
end

--- The sorted words that could replace the code from byte `start` up to the cursor.
---@param code string
---@param cursor integer? how many bytes are before it; all by default
---@return string[] matches, integer start
function Session:complete(code, cursor)
  local before = code:sub(1, cursor)
  local ok, outcome = protect(complete, self.scope, before)
  if ok then return outcome[1], outcome[2] end
  return {}, #before + 1
end

--- Help on the name at the cursor, or else on the function whose arguments it is among.
---@param code string
---@param cursor integer? how many bytes are before it; all by default
---@return string?
function Session:inspect(code, cursor)
  local ok, outcome = protect(inspect, self.scope, code, cursor or #code)
  return ok and outcome[1] or nil
end

return evaluator
