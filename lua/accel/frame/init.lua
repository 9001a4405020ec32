--- Frames, with their methods attached.
local failure = require "accel.util.failure"
local frame = require "accel.frame.base"

local metatable = frame.metatable

failure.publish_methods("frame", require "accel.frame.columns", frame.methods, frame.is)
failure.publish_methods("frame", require "accel.frame.rows", frame.methods, frame.is)
metatable.__tostring = failure.public("frame", require "accel.frame.format")
metatable.__array = frame.join

return frame
