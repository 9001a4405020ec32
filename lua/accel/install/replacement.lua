--- The function that takes an original's place: it tries the adapter's way, or passes the call on.
local declined = require "accel.install.declined"
local failure = require "accel.util.failure"
local log = require "accel.install.log"
local native = require "accel.native"
local placement = require "accel.install.placement"

local debug = package.loaded.debug -- a host may leave it out, and scripts use the name for a flag

local replacement = {}

--- Tests set this to send the smallest calls through the adapters too.
replacement.ignore_sizes = false

--- The patch behind each replacement.
---@type table<function, accel.Patch>
replacement.patch_of = setmetatable({}, { __mode = "k" })

--- An upvalue, since every small call reads it.
local small_calls_heard = false

--- Call this when the log's level or `declined.observer` has changed.
function replacement.note_listeners()
  small_calls_heard = log.enabled.info or declined.observer ~= nil
end

---@class accel.Patch
---@field name string as in the log
---@field adapter accel.RegisteredAdapter
---@field adapted accel.AdaptedFunction
---@field library table
---@field original function
---@field is_past boolean? of an earlier install(), so a later one takes it for what was there
---@field in_force boolean once it is not, a copy that someone kept only passes calls on

---@param reason any
local function decline(reason) failure.raise("%s", tostring(reason)) end

---@param patch accel.Patch
---@param size number
---@param ... any
---@return table results
local function run(patch, size, ...)
  local adapted, arguments = patch.adapted, table.pack(...)
  local cost = adapted.describe
      and require("accel.install.adapter_checks").cost(patch.name, adapted.describe(...))
    or {}
  return placement.run({
    name = patch.name,
    shape = cost.shape or { math.tointeger(size // 1) or 0 },
    dtype = cost.dtype or "f64",
    work = cost.work or size,
    bytes = cost.bytes or 0,
    device = not cost.work and "cpu" or nil,
    home = "cpu",
  }, function(device)
    local call =
      { library = patch.library, original = patch.original, device = device, decline = decline }
    -- A host's adapter calls public functions, whose failures come out as strings.
    local results = table.pack(pcall(adapted.run, call, table.unpack(arguments, 1, arguments.n)))
    if not results[1] then error(failure.behind(results[2]) or results[2], 0) end
    return table.pack(table.unpack(results, 2, results.n))
  end)
end

--- Gives the packed results, or nil if the original must do the work. Only accel's own failures
--- are reasons for that: any other error, an interrupt included, goes on its way.
---@param patch accel.Patch
---@param least number
---@param size number
---@param ... any
---@return table?
local function attempt(patch, least, size, ...)
  local adapted = patch.adapted
  if not patch.in_force or (adapted.applies and not adapted.applies(...)) then return nil end
  if size < least then
    if not adapted.quiet then declined.report(patch.name, declined.TOO_SMALL) end
    return nil
  end
  local ok, outcome = pcall(run, patch, size, ...)
  if ok then return outcome end
  if not failure.is(outcome) then error(outcome, 0) end
  local policy = placement.policy
  if policy and policy.strict then error(patch.name .. ": " .. outcome.message, 3) end
  declined.report(patch.name, outcome.message)
end

--- Whether it is a Lua function that cannot tell three arguments from more, or from fewer and nils.
---@param original function
---@return boolean
local function takes_three(original)
  local details = debug and debug.getinfo(original, "u")
  return details and not details.isvararg and details.nparams <= 3
end

--- The original is reached by a tail call, so that it finds its caller where it expects to.
---@param patch accel.Patch
---@return function
function replacement.new(patch)
  local adapted, original = patch.adapted, patch.original
  local size_of = adapted.size or native.count_rows
  local least = replacement.ignore_sizes and 0 or adapted.least or 0
  local gate = native.gate(
    original,
    function(...) return attempt(patch, least, size_of(...) or 0, ...) end,
    adapted.quiet and not adapted.size and least or 0
  )
  if gate then return gate end
  if takes_three(original) then -- passing `...` along would double the cost to a small call
    return function(a, b, c)
      local size = size_of(a, b, c) or 0
      if size >= least or small_calls_heard then
        local results = attempt(patch, least, size, a, b, c)
        if results then return table.unpack(results, 1, results.n) end
      end
      return original(a, b, c)
    end
  end
  return function(...)
    local size = size_of(...) or 0
    if size >= least or small_calls_heard then
      local results = attempt(patch, least, size, ...)
      if results then return table.unpack(results, 1, results.n) end
    end
    return original(...)
  end
end

return replacement
