-- The types in which an operation is tested.
local tests = require "spec.ops.tests"

local EVERY_TYPE = { "f32", "f64", "i32", "i64", "u8", "bool", "c64", "c128" }
local HOW_MANY = { real = 2, ordered = 6 }

return function(declaration)
  local test, count = tests[declaration.name], HOW_MANY[declaration.types]
  if test and test.types then return test.types end
  for _, parameter in ipairs(declaration) do
    if parameter.type == "T" then count = count or #EVERY_TYPE end
  end
  return count and table.move(EVERY_TYPE, 1, count, 1, {}) or { "i64" }
end
