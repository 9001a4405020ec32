-- Calls of luafft, at the lengths where it is right. The others are in luafft_spec.lua.
local elements = require "spec.adapters.cases.elements"

local cases = {}

local function complex() return rawget(_G, "complex") end

function cases.labels() return { [getmetatable(complex().new(0, 0))] = "complex" } end

local function points(random) return complex().new(random.float(), random.integer(-3, 3)) end

local function either(random, i) return i % 3 == 0 and points(random) or elements.mixed(random) end

local function add(about, length, element, inverse, case)
  case.call, case.name =
    "fft", ("%s of %d %s"):format(inverse and "inverse" or "fft", length, about)
  case.arguments = function(random) return random.list(length, element), inverse end
  cases[#cases + 1] = case
end

for _, length in ipairs { 2, 4, 6, 8, 64, 512 } do
  for _, inverse in ipairs { false, 0 } do
    add("floats", length, elements.floats, inverse, { tolerance = 1e-14 })
    add("integers", length, elements.integers, inverse, { tolerance = 1e-14 })
    -- The original leaves partial sums in some of the complex numbers that it is given.
    add("points", length, points, inverse, { tolerance = 1e-14, spoils = true })
    add("of both", length, either, inverse, { tolerance = 1e-14, spoils = true })
  end
end

local OTHER_KIND = "an element is neither a number nor the library's complex number"

add("floats", 1, elements.floats, nil, { declines = "there are too few values" })
add("floats", 14, elements.floats, nil, { declines = "the length has a prime factor above 5" })
add("infinities", 16, function() return math.huge end, nil, { declines = "a value is not finite" })
add("strings", 8, elements.strings, nil, { declines = OTHER_KIND })
add(
  "plain pairs",
  16,
  function(random) return { random.float(), 1 } end,
  nil,
  { declines = OTHER_KIND }
)

return cases
