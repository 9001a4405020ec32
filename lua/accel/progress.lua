--- How far long work has got: a bar on a terminal, or calls to the host's own function. Work within
--- other work, as a fit within a search, keeps the outer one's display alive.
local is = require "accel.util.constraints"
local native = require "accel.native"
local options = require "accel.util.options"

local progress = {}

local PATIENCE <const>, INTERVAL <const>, BAR_WIDTH <const> = 2, 0.1, 30

---@alias accel.ProgressSink fun(name: string, fraction: number, seconds: number)

---@class accel.Task
---@field name string
---@field started number
---@field fraction number
---@field outer accel.Task?
---@field shown number? when it was last shown
---@field drawn boolean? a bar is on the screen
---@field first_error number?

---@type accel.ProgressSink|boolean
local sink = true

--- The innermost task of each coroutine.
---@type table<thread, accel.Task>
local current = setmetatable({}, { __mode = "k" })

local sinks = is.any_of(is.callable, is.boolean)

--- A function replaces the bar, false turns it off, and true brings it back.
---@param choice accel.ProgressSink|boolean
function progress.set(choice) sink = options.check("the argument", sinks, choice) end

---@param task accel.Task
---@param seconds number
local function draw(task, seconds)
  local filled = math.floor(task.fraction * BAR_WIDTH)
  local bar = ("#"):rep(filled) .. ("."):rep(BAR_WIDTH - filled)
  local percent = math.floor(task.fraction * 100)
  io.stderr:write(("\r%s [%s] %d%% %d s\27[K"):format(task.name, bar, percent, seconds // 1))
  task.drawn = true
end

---@param task accel.Task
local function show(task)
  while task.outer do
    task = task.outer
  end
  local now = native.now()
  if not sink or task.shown and now - task.shown < INTERVAL then return end
  task.shown = now
  if sink ~= true then
    sink(task.name, task.fraction, now - task.started)
  elseif now - task.started > PATIENCE and native.is_terminal() then
    draw(task, now - task.started)
  end
end

local metatable = {
  __close = function(task, problem)
    current[coroutine.running()] = task.outer
    if task.drawn then io.stderr:write "\r\27[K" end
    if task.shown and problem == nil and type(sink) == "function" then
      sink(task.name, 1, native.now() - task.started)
    end
  end,
}

--- The result is to be closed when the work ends.
---@param name string
---@return accel.Task
function progress.begin(name)
  local thread = coroutine.running()
  local task = { name = name, started = native.now(), fraction = 0, outer = current[thread] }
  current[thread] = setmetatable(task, metatable)
  return task
end

--- The share that is done of the innermost task. What is shown never falls.
---@param fraction number
function progress.report(fraction)
  local task = current[coroutine.running()]
  if not task then return end
  if fraction > task.fraction then task.fraction = math.min(fraction, 0.99) end
  show(task)
end

--- For an iteration that ends when its error, which falls about geometrically, reaches `goal`.
---@param error number
---@param goal number
---@param of_limit number the share of the allowed rounds that is used
function progress.converging(error, goal, of_limit)
  local task = current[coroutine.running()]
  if not task then return end
  task.first_error = task.first_error or error
  local fraction = math.log(task.first_error / error) / math.log(task.first_error / goal)
  progress.report(fraction > of_limit and fraction or of_limit)
end

return progress
