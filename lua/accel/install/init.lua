--- install() and uninstall().
local environment = require "accel.environment"
local log = require "accel.install.log"
local native = require "accel.native"
local none = require "accel.util.none"
local patches = require "accel.install.patches"
local placement = require "accel.install.placement"
local replacement = require "accel.install.replacement"

local install = {}

---@class accel.InstallOptions
---@field log_level accel.LogLevel?
---@field log accel.LogSink?
---@field device string? preferred at any size, still with fallback
---@field strict boolean? a fallback raises instead
---@field disable_uvm boolean? never use CUDA's managed memory

--- The checks load only if there is something to check, which keeps a bare install() quick.
---@param given any
---@return table<string, any>
local function read_options(given)
  if given == nil then return {} end
  local is = require "accel.util.constraints"
  return require("accel.util.options").given({
    log_level = { is.one_of(log.LEVELS) },
    log = { is.any_of(is.callable, is.none) },
    device = { is.any_of(is.device, is.none) },
    strict = { is.boolean },
    disable_uvm = { is.boolean },
  }, given)
end

--- A second call changes only the options that it names; accel.none unsets one.
---@param given accel.InstallOptions?
function install.install(given)
  local changes = read_options(given)
  local first = not placement.policy
  ---@type table<string, any>
  local policy = placement.policy
    or { log_level = environment.log_level, device = environment.device }
  for name, value in pairs(changes) do
    if value == none then
      policy[name] = nil
    else
      policy[name] = value
    end
  end
  placement.policy = policy
  log.configure(policy.log_level, policy.log)
  replacement.note_listeners()
  native.allow_managed(not policy.disable_uvm)
  if not first then return end
  patches.apply()
  local advice = native.cpu_settings().blas_advice
  if advice then log.warn("%s", advice) end
end

function install.uninstall()
  patches.remove()
  placement.policy = nil
  native.allow_managed(false)
  placement.forget()
  log.configure(environment.log_level)
end

---@return boolean
function install.enabled() return placement.policy ~= nil end

return install
