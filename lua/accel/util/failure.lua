--- Inside accel an error is a table with a kind, so that fallback can tell a device's trouble from
--- the user's mistake. A public function turns it into a string at its caller's line. So internal
--- code calls internal functions, never public ones.
local native = require "accel.native"

local failure = {}

---@class accel.Failure
---@field kind "invalid"|"out_of_memory"|"unsupported"|"device_failed"
---@field message string

local metatable = native.failure_metatable

--- Raises the user's mistake.
---@param format string
---@param ... any
function failure.raise(format, ...)
  error(setmetatable({ kind = "invalid", message = format:format(...) }, metatable))
end

--- Whether another device might succeed. Interrupts and foreign errors are never that.
---@param problem any
---@return boolean
function failure.is_device_trouble(problem)
  return getmetatable(problem) == metatable and problem.kind ~= "invalid"
end

---@param problem any
---@return boolean
function failure.is(problem) return getmetatable(problem) == metatable end

--- Reached by a tail call, so level 2 is the public function's caller.
---@param name string
---@param ok boolean
---@param ... any
---@return any ...
local function finish(name, ok, ...)
  if ok then return ... end
  local problem = ...
  if failure.is(problem) then error(name .. ": " .. problem.message, 2) end
  error(problem, 0)
end

--- Makes an internal function public under `name`.
---@generic F: function
---@param name string
---@param internal F
---@return F
function failure.public(name, internal)
  return function(...) return finish(name, pcall(internal, ...)) end
end

--- Puts the public form of each of `methods` in `into`, named as in "array:slice".
---@param owner string
---@param methods table
---@param into table
---@param is_instance fun(value: any): any
function failure.publish_methods(owner, methods, into, is_instance)
  for name, method in pairs(methods) do
    into[name] = failure.public(owner .. ":" .. name, function(self, ...)
      if not is_instance(self) then failure.raise("call it with a colon, as in x:%s(...)", name) end
      return method(self, ...)
    end)
  end
end

return failure
