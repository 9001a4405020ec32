-- Everything that a script could see of a call, as one flat list: its results or error, and its
-- arguments afterwards, with subtypes, metatables and which tables are the same table.
local native = require "accel.native"

local outcome = {}

-- Our own generator, so that recorded outputs outlive changes to math.random.
local function generator(seed)
  local random, state = {}, seed
  function random.bits()
    state = state * 6364136223846793005 + 1442695040888963407
    return state ~ (state >> 32)
  end
  function random.float() return (random.bits() >> 11) / 2 ^ 52 - 1 end
  function random.integer(low, high) return low + (random.bits() >> 1) % (high - low + 1) end
  function random.list(length, element)
    local list = {}
    for i = 1, length do
      list[i] = element(random, i)
    end
    return list
  end
  function random.rows(rows, columns, element)
    return random.list(rows, function(_, i)
      return random.list(columns, function(_, j) return element(random, i, j) end)
    end)
  end
  return random
end

local function keys_in_order(value)
  local keys = {}
  for key in next, value do
    if type(key) == "string" then keys[#keys + 1] = key end
  end
  table.sort(keys)
  for i = 1, rawlen(value) do
    keys[#keys + 1] = i
  end
  return keys
end

local function flatten(value, tokens, ids, labels)
  if type(value) ~= "table" then
    tokens[#tokens + 1] = type(value) == "number" and value or tostring(value)
    return
  end
  local seen = tokens.seen[value]
  if not ids[value] then
    ids[value], ids.count = ids.count + 1, ids.count + 1
  end
  local metatable = getmetatable(value)
  tokens[#tokens + 1] = ("table %d %s"):format(
    ids[value],
    metatable and labels[metatable] or metatable ~= nil
  )
  tokens.seen[value] = true
  for _, key in ipairs(seen and {} or keys_in_order(value)) do
    if type(key) == "string" then tokens[#tokens + 1] = key end
    flatten(rawget(value, key), tokens, ids, labels)
  end
  tokens[#tokens + 1] = "end"
end

local function flatten_all(values, tokens, ids, labels)
  tokens[#tokens + 1] = values.n .. " values"
  for i = 1, values.n do
    flatten(values[i], tokens, ids, labels)
  end
end

-- `labels` names the library's metatables. With `case.spoils`, the arguments are looked at as they
-- were before the call, and `spoiled` says whether they changed.
function outcome.of(case, library, labels, seed)
  local arguments = table.pack(case.arguments(generator(seed), library))
  local before, tokens, ids = { seen = {} }, { seen = {} }, { count = 0 }
  flatten_all(arguments, before, ids, labels)
  local results = table.pack(pcall(library[case.call], table.unpack(arguments, 1, arguments.n)))
  if case.spoils then
    local after = { seen = {} }
    flatten_all(arguments, after, ids, labels)
    tokens.spoiled = outcome.difference(before, after, 0) ~= nil
    ids = { count = 0 }
  end
  flatten_all(results, tokens, ids, labels)
  if not case.spoils then flatten_all(arguments, tokens, ids, labels) end
  tokens.results = results
  return tokens
end

local function exact_text(token)
  if token ~= token then return "nan" end
  return math.type(token) == "float" and ("%a"):format(token) or tostring(token)
end

local function largest_finite(tokens)
  local largest = 1
  for _, token in ipairs(tokens) do
    local size = math.type(token) == "float" and math.abs(token) or 0
    if size < math.huge then largest = math.max(largest, size) end
  end
  return largest
end

-- The first difference in words, or nil. Floats may differ by `tolerance` times the largest.
function outcome.difference(expected, actual, tolerance)
  local margin = tolerance * largest_finite(expected)
  for i = 1, math.max(#expected, #actual) do
    local a, b = expected[i], actual[i]
    local both_floats = math.type(a) == "float" and math.type(b) == "float"
    local is_near = both_floats and tolerance > 0 and math.abs(a - b) <= margin
    if not is_near and (type(a) ~= type(b) or exact_text(a) ~= exact_text(b)) then
      return ("item %d is %s, not %s"):format(i, tostring(b), tostring(a))
    end
  end
end

local SAMPLES = 4

-- Small enough to keep: a checksum of all that must be exact, and of the floats that need not be,
-- a few sums with signs that vary.
function outcome.digest(tokens, tolerance)
  local exact, digest, random = {}, { "" }, generator(1)
  for i, token in ipairs(tokens) do
    local is_rounded = tolerance > 0 and math.type(token) == "float" and math.abs(token) < math.huge
    exact[i] = is_rounded and "float" or exact_text(token)
    for sample = 2, is_rounded and SAMPLES + 1 or 0 do
      digest[sample] = (digest[sample] or 0) + token * random.float()
    end
  end
  digest[1] = ("%08x"):format(native.crc32(0, table.concat(exact, " ")))
  return digest
end

return outcome
