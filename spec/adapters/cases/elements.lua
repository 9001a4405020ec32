-- Kinds of element for random lists and matrices.
local elements = {}

function elements.floats(random) return random.float() end

function elements.integers(random) return random.integer(-1000, 1000) end

function elements.huge_integers(random) return random.bits() end

-- No float is whole, so no two elements are equal yet unlike.
function elements.mixed(random)
  return random.integer(0, 1) == 0 and random.integer(-9, 9) or random.integer(-9, 9) + 0.5
end

function elements.sparse(random)
  return ({ 0, 0, 0, 0.0, -0.0, 1, -2, 2.0, 0.25 })[random.integer(1, 9)]
end

function elements.unbounded(random)
  return ({ 0 / 0, math.huge, -math.huge })[random.integer(1, 40)] or random.float()
end

function elements.strings(random) return tostring(random.integer(1, 9)) end

return elements
