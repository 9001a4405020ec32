--- accel.random: seeded random numbers that are the same on every device.
local failure = require "accel.util.failure"
local generator = require "accel.random.generator"
local options = require "accel.util.options"
require "accel"

---@class accel.Random
local random = {}

--- Without a seed, the system supplies one. Another generator gives an independent one.
---@type fun(seed: (integer|accel.Generator)?): accel.Generator
random.new = failure.public("accel.random.new", function(seed)
  if seed ~= nil then seed = options.check("seed", generator.random_state, seed) end
  return generator.new(generator.seed_of(seed))
end)

return random
