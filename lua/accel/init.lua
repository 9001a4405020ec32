--- accel: numerical computing for Lua 5.4, on the CPU and the GPU.
local catalog = require "accel.array.catalog"
local devices = require "accel.devices"
local failure = require "accel.util.failure"
local install = require "accel.install"
local native = require "accel.native"
require "accel.array.methods"

local public = failure.public

---@class accel
---@field learn accel.Learn
---@field random accel.Random
---@field [string] any the functions of array/catalog.lua
local accel = {
  version = native.version,
  none = require "accel.util.none",

  is_array = native.is_array,

  devices = public("accel.devices", devices.list),
  memory = public("accel.memory", devices.memory),
  set_memory_limit = public("accel.set_memory_limit", devices.set_memory_limit),
  get_threads = devices.get_threads,
  set_threads = public("accel.set_threads", devices.set_threads),

  enabled = install.enabled,
  uninstall = install.uninstall,
  register = public("accel.register", require("accel.install.patches").register),
}

for name, internal in pairs(catalog.functions) do
  accel[name] = public("accel." .. name, internal)
end

---@type fun(options: accel.InstallOptions?): accel
accel.install = public("accel.install", function(options)
  install.install(options)
  return accel
end)

--- A public function whose module loads at its first call, which keeps install() quick.
---@param name string
---@param module string
---@param field string
---@return function
local function deferred(name, module, field)
  return public("accel." .. name, function(...) return require(module)[field](...) end)
end

--- Not made public in the usual way, whose pcall would cut short the traceback of an error in `fn`.
---@param fn function
---@param ... any
---@return accel.Report report, any ...
function accel.profile(fn, ...)
  if type(fn) ~= "function" then
    error("accel.profile: fn must be a function, got " .. type(fn), 2)
  end
  return require("accel.install.profiler").run(fn, ...)
end

accel.frame = deferred("frame", "accel.frame", "new")
accel.read_csv = deferred("read_csv", "accel.io.csv", "read")
accel.write_csv = deferred("write_csv", "accel.io.csv", "write")
accel.read_npy = deferred("read_npy", "accel.io.npy", "read")
accel.write_npy = deferred("write_npy", "accel.io.npy", "write")
accel.read_npz = deferred("read_npz", "accel.io.npz", "read")
accel.write_npz = deferred("write_npz", "accel.io.npz", "write")
for _, name in ipairs { "save", "load", "dumps", "loads" } do
  accel[name] = deferred(name, "accel.io.saved", name)
end

local submodules = { fft = true, learn = true, linalg = true, random = true }

return setmetatable(accel, {
  __index = function(_, name)
    if not submodules[name] then return nil end
    accel[name] = require("accel." .. name)
    return accel[name]
  end,
})
