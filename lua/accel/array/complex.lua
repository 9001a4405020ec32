--- A complex scalar is the list {re, im}. Its metatable tells it from a vector of two, and lets the
--- parts be read by name.
local failure = require "accel.util.failure"
local native = require "accel.native"
local text = require "accel.util.text"

local complex = {}

---@class accel.Complex
---@field [1] number
---@field [2] number
---@field re number
---@field im number

local metatable = native.complex_metatable
local position_of = { re = 1, im = 2 }

---@param re number
---@param im number
---@return accel.Complex
function complex.new(re, im) return setmetatable({ re + 0.0, im + 0.0 }, metatable) end

--- `value` as a complex scalar, or nil if it is none.
---@param value any
---@param plain_pairs boolean? whether any list of two numbers counts
---@return accel.Complex?
function complex.from(value, plain_pairs)
  if type(value) ~= "table" then return nil end
  if getmetatable(value) == metatable then return value end
  local re, im = rawget(value, "re"), rawget(value, "im")
  if plain_pairs and rawlen(value) == 2 then
    re, im = rawget(value, 1), rawget(value, 2)
  end
  return math.type(re) and math.type(im) and complex.new(re, im) or nil
end

--- Refuses a plain {1, 2} that would fit a complex array both as a scalar and as a vector.
---@param value any
---@param shape integer[]
---@param name string
function complex.check_pair(value, shape, name)
  if shape[#shape] == 2 and complex.from(value, true) and not complex.from(value) then
    failure.raise(
      "%s could be one complex number or two real ones; use accel.complex or accel.array",
      name
    )
  end
end

--- "1+2i", from the words for each part.
---@param re string
---@param im string
---@return string
function complex.join(re, im) return re .. (im:find "^%-" and "" or "+") .. im .. "i" end

function metatable.__index(z, name) return rawget(z, position_of[name] or name) end

function metatable.__newindex(z, name, value) rawset(z, position_of[name] or name, value) end

function metatable.__eq(a, b) return a[1] == b[1] and a[2] == b[2] and #a == #b end

function metatable.__tostring(z) return complex.join(text.show(z[1]), text.show(z[2])) end

return complex
