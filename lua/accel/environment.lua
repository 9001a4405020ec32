--- The defaults that ACCEL_* variables set. A bad value is reported and passed over, so that a stray
--- variable cannot stop a host program.
local is = require "accel.util.constraints"
local log = require "accel.install.log"
local native = require "accel.native"
local text = require "accel.util.text"

local environment = {}

---@param name string
---@param constraint accel.Constraint
---@return any
local function read(name, constraint)
  local value = os.getenv(name)
  if not value or value == "" then return nil end
  local accepted = constraint.accept(value:match "^%d+$" and tonumber(value) or value)
  if accepted == nil then
    log.warn("ignoring %s: it must be %s, got %s", name, constraint.expected, text.show(value))
  end
  return accepted
end

environment.log_level = read("ACCEL_LOG_LEVEL", is.one_of(log.LEVELS)) or "warn"
log.configure(environment.log_level)

---@type string?
environment.device = read("ACCEL_DEVICE", is.device)

local threads = read("ACCEL_THREADS", is.integer(1, 1024))
if threads then native.set_threads(threads) end

local isa = read("ACCEL_ISA", is.one_of(native.cpu_settings().isas))
if isa then native.set_isa(isa) end

return environment
