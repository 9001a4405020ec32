--- A run of bytes of known length, read once from its start.
local failure = require "accel.util.failure"
local native = require "accel.native"

local stream = {}

--- The bytes moved at a time: few enough to stay in the cache from one step to the next.
stream.PIECE = 1 << 20

--- Takes the next piece of an output, which it must not keep.
---@alias accel.Sink fun(bytes: accel.Bytes)

---@class accel.Stream
---@field name string for messages
---@field left integer
---@field crc integer? if set, it is kept up to date with what is read
---@field package pull fun(count: integer): string
---@field package pull_into (fun(a: accel.Array): boolean)?
local Stream = {}
Stream.__index = Stream

---@param name string
---@param length integer
---@param pull fun(count: integer): string gives fewer bytes only at the end
---@param pull_into (fun(a: accel.Array): boolean)? the same without a string between
---@return accel.Stream
function stream.new(name, length, pull, pull_into)
  return setmetatable({ name = name, left = length, pull = pull, pull_into = pull_into }, Stream)
end

---@param name string
---@param format string
---@param ... any
function stream.raise_damaged(name, format, ...)
  failure.raise("%s is damaged: %s", name, format:format(...))
end

--- Calls `work`, and puts `context` before the message of any mistake that it raises.
---@param context string
---@param work function
---@param ... any
---@return any
function stream.within(context, work, ...)
  local ok, result = pcall(work, ...)
  if ok then return result end
  if failure.is(result) and result.kind == "invalid" then
    failure.raise("%s: %s", context, result.message)
  end
  error(result, 0)
end

--- Refuses a claim of more than is left. Call it before allocating.
---@param count number
function Stream:expect(count)
  if count > self.left then
    failure.raise("%s is cut short: it has %d of its %.0f bytes", self.name, self.left, count)
  end
end

---@param count integer
---@return string
function Stream:read(count)
  self:expect(count)
  local bytes = count > 0 and self.pull(count) or ""
  if #bytes < count then failure.raise("%s is cut short", self.name) end
  self.left, self.crc = self.left - count, self.crc and native.crc32(self.crc, bytes)
  return bytes
end

---@param a accel.Array contiguous, on the CPU
---@param count integer its size in bytes
function Stream:fill(a, count)
  if not self.pull_into then
    native.write_bytes(a, 0, self:read(count))
    return
  end
  self:expect(count)
  if not self.pull_into(a) then failure.raise("%s is cut short", self.name) end
  self.left, self.crc = self.left - count, self.crc and native.crc32(self.crc, a)
end

return stream
