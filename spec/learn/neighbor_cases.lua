-- The cases of fixtures/neighbors.lua, with their data as arrays.
local accel = require "accel"
local fixtures = require "spec.fixtures.neighbors"

local cases = { data = fixtures.data }

function cases.of(class)
  local found = {}
  for _, case in ipairs(fixtures) do
    if case.class == class then table.insert(found, case) end
  end
  return found
end

function cases.name(case)
  local words = {}
  for name, value in pairs(case.parameters) do
    table.insert(words, name .. " " .. value)
  end
  table.sort(words)
  table.insert(words, case.dtype)
  table.insert(words, case.weights)
  return case.source .. ": " .. table.concat(words, ", ")
end

function cases.points(source, dtype)
  local rows = fixtures.data.points[source]
  if source ~= "digits" then return accel.array(rows, { dtype = dtype or "f64" }) end
  local codes = {}
  for i, letters in ipairs(rows) do
    codes[i] = { letters:byte(1, -1) }
  end
  return accel.array(codes, { dtype = dtype or "f64" }) - ("a"):byte()
end

function cases.manhattan(X, Y)
  local d = X.shape[2]
  return (X:reshape { #X, 1, d } - Y:reshape { 1, #Y, d }):abs():sum { axis = 3 }
end

return cases
