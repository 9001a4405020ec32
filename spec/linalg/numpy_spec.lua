local accel = require "accel"
local machine = require "spec.helpers.machine"
local replay = require "spec.linalg.replay"

describe("accel.linalg", function()
  for _, device in ipairs(machine.devices) do
    local how = { device = device, signless = { qr = true, eigh = true, svd = true } }
    replay.all(it, accel.linalg, require "spec.fixtures.linalg", how)
  end
end)
