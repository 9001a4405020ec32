--- One of LuaSF's lists, read once however many statistics are taken from it.
local failure = require "accel.util.failure"
local native = require "accel.native"
local numbers = require "accel.adapters.numbers"

local samples = {}

---@class accel.Sample
---@field list number[]
---@field count integer
---@field held accel.Numbers
---@field values accel.Array
---@field package known_mean number?
---@field package in_order accel.Numbers?
local Sample = {}

local metatable = { __index = Sample }

---@param sample accel.Sample
function metatable.__close(sample)
  local _ <close> = sample.held
  local _ <close> = sample.in_order
end

---@param list any
---@return accel.Sample
function samples.read(list)
  local held = numbers.read_list(list)
  local count = #held.values
  -- The library walks some lists with ipairs, which would go on.
  if list[count + 1] ~= nil then failure.raise "a list's __index supplies more elements" end
  return setmetatable({ list = list, count = count, held = held, values = held.values }, metatable)
end

---@param least integer
function Sample:require_count(least)
  if self.count < least then failure.raise "there are too few values" end
end

---@return number
function Sample:sum() return native.sum_in_order(self.values, self.held.mask) end

---@return number
function Sample:mean()
  self.known_mean = self.known_mean or self:sum() / self.count
  return self.known_mean
end

--- The sum of the products of two samples' deviations from their means.
---@param other accel.Sample
---@return number
function Sample:comoment(other)
  return native.sum_products(self.values, self:mean(), other.values, other:mean())
end

---@return number lowest, number highest
function Sample:extremes()
  local lowest, highest = native.find_extremes(self.values)
  return self.list[lowest], self.list[highest]
end

--- The sample owns the result.
---@return accel.Numbers
function Sample:sorted()
  self.in_order = self.in_order or numbers.sorted(self.held)
  return self.in_order
end

return samples
