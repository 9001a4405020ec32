--- Finds the MPI plug-in.
local failure = require "accel.util.failure"
local native = require "accel.native"

local plugin = {}

---@return accel.MpiTransport? transport, string? why_not
function plugin.find()
  -- UCX, which MPI may use, takes over the signal by which accel survives a mapped file cut short.
  local found, transport = pcall(native.keeping_bus_handler, require, "accel.mpi_transport")
  if found then return transport end
  local reason = tostring(transport)
  if not reason:find "accel%.mpi_transport" then error(transport, 0) end
  return nil,
    "accel was built without MPI: install libmpich-dev or libopenmpi-dev (Debian's names) and "
      .. "build accel again"
      .. (reason:find "^error loading" and " (" .. reason:match "[^\t]*$" .. ")" or "")
end

---@return accel.MpiTransport
function plugin.open()
  local transport, why_not = plugin.find()
  if not transport then failure.raise("%s", why_not) end
  return transport --[[@as accel.MpiTransport]]
end

return plugin
