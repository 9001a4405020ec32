local accel = require "accel"
local machine = require "spec.helpers.machine"
local replay = require "spec.linalg.replay"

describe("accel.fft", function()
  for _, device in ipairs(machine.devices) do
    replay.all(it, accel.fft, require "spec.fixtures.fft", { device = device })
  end
end)
