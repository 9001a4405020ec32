-- Loaded before the specs: adds assert.close and assert.fails.
local accel = require "accel"
local assert = require "luassert"

-- Where `actual` first differs from `expected` by more than tolerance * max(1, |expected|).
local function difference(expected, actual, tolerance, path)
  if accel.is_array(expected) then expected = expected:totable() end
  if accel.is_array(actual) then actual = actual:totable() end
  if type(expected) == "table" and type(actual) == "table" then
    if #expected ~= #actual then
      return ("%s has length %d, not %d"):format(path, #actual, #expected)
    end
    for i = 1, #expected do
      local found = expected[i] ~= actual[i]
        and difference(expected[i], actual[i], tolerance, path .. "[" .. i .. "]")
      if found then return found end
    end
    return nil
  end
  if expected == actual or (expected ~= expected and actual ~= actual) then return nil end
  local finite = math.type(expected) and math.type(actual) and math.abs(expected) < math.huge
  if
    finite
    and tolerance > 0
    and math.abs(actual - expected) <= tolerance * math.max(1, math.abs(expected))
  then
    return nil
  end
  local function show(value)
    return math.type(value) == "float" and ("%.17g"):format(value) or tostring(value)
  end
  return ("%s is %s, not %s"):format(path, show(actual), show(expected))
end

-- assert.close(expected, actual, tolerance = 0, name): numbers, tables and arrays, deeply.
assert:register("assertion", "close", function(state, arguments)
  local found = difference(arguments[1], arguments[2], arguments[3] or 0, arguments[4] or "value")
  rawset(state, "failure_message", found)
  return found == nil
end)

-- assert.fails(text, fn, ...): raises a string that holds `text`.
assert:register("assertion", "fails", function(state, arguments)
  local ok, problem = pcall(table.unpack(arguments, 2, arguments.n))
  local found = ok and "none" or tostring(problem)
  rawset(
    state,
    "failure_message",
    ("expected an error with %q, got %s"):format(arguments[1], found)
  )
  return not ok and type(problem) == "string" and problem:find(arguments[1], 1, true) ~= nil
end)

return true
