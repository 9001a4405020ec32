--- h4rm/luafft, whose complex numbers are {re, im} under the metatable of the global `complex`.
local array = require "accel.array"
local log = require "accel.install.log"
local native = require "accel.native"
local numbers = require "accel.adapters.numbers"

---@param n integer
---@return boolean
local function has_only_small_factors(n)
  for _, factor in ipairs { 2, 3, 5 } do
    while n > 1 and n % factor == 0 do
      n = n // factor
    end
  end
  return n == 1
end

--- Its steps for the factors 3 and 5 are wrong, though at 6 points the mistake cancels.
---@param n integer
---@return boolean
local function is_faulty(n) return n & (n - 1) ~= 0 and n ~= 6 end

---@param call accel.AdaptedCall
---@return table
local function complex_metatable(call)
  local complex = rawget(_G, "complex")
  local new = type(complex) == "table" and complex.new
  local metatable = type(new) == "function" and getmetatable(new(0, 0))
  if type(metatable) ~= "table" then call.decline "the global complex is not its module" end
  return metatable --[[@as table]]
end

---@param call accel.AdaptedCall
---@param input table
---@param inverse any
---@return table
local function transform(call, input, inverse)
  local n, metatable = native.count_rows(input), complex_metatable(call)
  if n < 2 then call.decline "there are too few values" end
  if not has_only_small_factors(n) then call.decline "the length has a prime factor above 5" end
  -- The original gives plain pairs back as they came, which is worth keeping where it is right.
  local points <close> = native.read_pairs(input, metatable, is_faulty(n))
  local placed <close> = array.to(points, call.device)
  local spectrum <close> = native.ops.fft(placed, n, inverse, "one")
  local on_host <close> = array.to(spectrum, "cpu")
  if not is_faulty(n) and numbers.largest(on_host) == math.huge then
    call.decline "a value is not finite"
  end
  return native.write_pairs(on_host, metatable)
end

--- The original is the quicker at 3 points, but it is wrong there.
---@param input any
---@return number
local function size_of(input)
  local n = native.count_rows(input)
  return n == 3 and math.huge or n
end

---@param input any
---@return accel.CallCost
local function describe(input)
  local n = native.count_rows(input)
  local cost = numbers.cost({ n }, 5 * n * math.log(n + 1, 2), 4 * n)
  cost.dtype = "c128"
  return cost
end

---@return accel.AdaptedFunctions
return function()
  local has_warned = false
  return {
    fft = {
      least = 5,
      size = size_of,
      describe = describe,
      run = function(call, input, inverse)
        local spectrum = transform(call, input, inverse)
        if is_faulty(#spectrum) and not has_warned then
          has_warned = true
          log.warn(
            "luafft.fft is wrong at %d points, as at other lengths with a factor of 3 or 5; "
              .. "accel gives the true transform",
            #spectrum
          )
        end
        return spectrum
      end,
    },
  }
end
