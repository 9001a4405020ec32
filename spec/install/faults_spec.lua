-- Functions other than estimators, whose own suite is spec/contract, with each allocation and launch
-- of a device failing in turn, and with the device lost at each launch.
local accel = require "accel"
local machine = require "spec.helpers.machine"
local native = require "accel.native"

local M = accel.random.new(0):normal { 70, 70 }
local v = M[1]

local calls = {
  ["array:add"] = function() return M + v end,
  ["array:multiply"] = function()
    local a = M:copy()
    return a:multiply(a, { out = a })
  end,
  ["array:where"] = function() return v:where(M, 0) end,
  ["array:std"] = function() return M:std { axis = 1 } end,
  ["array:cumsum"] = function() return M:cumsum() end,
  ["array:unique"] = function() return v:unique { return_inverse = true, return_counts = true } end,
  ["array:median"] = function() return M:median() end,
  ["array:histogram"] = function() return M:histogram { density = true } end,
  ["array:take"] = function() return M:take { 3, 1 } end,
  ["array:concatenate"] = function() return accel.concatenate { v, v } end,
  ["array:matmul"] = function() return M:matmul(v) end,
  ["linalg.solve"] = function() return accel.linalg.solve(M, v) end,
  ["linalg.norm"] = function() return accel.linalg.norm(M) end,
  ["fft.rfft"] = function() return accel.fft.rfft(M:slice({}, { 1, 64 })) end,
  ["fft.convolve"] = function() return accel.fft.convolve(v, v) end,
}

for _, device in ipairs(machine.others) do
  describe("under install() on " .. device .. " #library", function()
    for name, call in pairs(calls) do
      it(name .. " is right and logged whatever fails", function()
        local expected, before = { call() }, machine.live_buffers(device)
        local log <close> = machine.logged { device = device, log_level = "warn" }
        local failures = 0
        for kind, counter in pairs {
          allocation = "allocations",
          launch = "launches",
          loss = "launches",
        } do
          call() -- so that a plan is cached in every run or none
          native.set_fault(device, "allocation")
          native.set_fault(device, "launch")
          call()
          for first = 1, native.device(device)[counter] do
            local lines = #log
            native.set_fault(device, kind, first, math.maxinteger)
            assert.close(expected, { call() }, 1e-11)
            assert.matches(name .. " fell back to cpu: ", log[lines + 1], nil, true)
            failures = failures + 1
          end
          native.set_fault(device, kind)
        end
        assert.is_true(failures > 0)
        assert.equal(before, machine.live_buffers(device))
      end)
    end
  end)
end
