--- Calls into a user's own code. It gets data where the user's input lived, in handles that it may
--- keep, and its errors become accel's own, so that they can name the step.
local failure = require "accel.util.failure"
local frame = require "accel.frame"
local labels = require "accel.learn.labels"
local native = require "accel.native"
local tabular = require "accel.learn.tabular"
local text = require "accel.util.text"

local foreign = {}

--- Reached by a tail call. An interrupt, and an error that is an object, pass as they are.
---@param ok boolean
---@param ... any
---@return any ...
local function finish(ok, ...)
  if ok then return ... end
  local problem = ...
  if type(problem) ~= "string" or problem:find "interrupted!$" then error(problem, 0) end
  local behind = failure.behind(problem)
  if failure.is_device_trouble(behind) then error(behind, 0) end
  failure.raise("%s", problem)
end

---@param own function
---@param ... any
---@return any ...
function foreign.run(own, ...) return finish(pcall(own, ...)) end

---@param model table
---@param name string
---@param ... any
---@return any ...
function foreign.call(model, name, ...)
  local method = model[name]
  if type(method) ~= "function" then
    failure.raise("the estimator has no method %s", text.show(name))
  end
  return foreign.run(method, model, ...)
end

---@param X accel.Table
---@param site accel.Site
---@return any
function foreign.samples(X, site)
  local at_home <close> = X:map(site.send_home)
  return at_home:public()
end

--- An array, or a list for text and booleans.
---@param y accel.Target?
---@param site accel.Site
---@return any
function foreign.target(y, site)
  if not y then return nil end
  local is_listed = frame.is(y) or y.dtype == "bool" and y.ndim == 1
  return is_listed and labels.list(y) or tabular.send(y, site.send_home)
end

--- Nil if there are none.
---@param given table?
---@param site accel.Site
---@return table?
function foreign.options(given, site)
  local options = {}
  for name, value in pairs(given or {}) do
    local is_away = native.is_array(value) and value.device == site.device
    options[name] = is_away and site.send_home(value) or value
  end
  return next(options) and options or nil
end

return foreign
