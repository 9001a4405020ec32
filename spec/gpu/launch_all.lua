-- Launches every operation once in each type on the device named, checking no result.
local accel = require "accel"
local lfs = require "lfs"
local native = require "accel.native"

local device, tests = ..., {}
for file in lfs.dir "spec/ops/families" do
  local family = file:match "^(.*)%.lua$"
  for name, test in pairs(family and require("spec.ops.families." .. family) or {}) do
    tests[name] = test
  end
end

local function launch(declaration, case)
  local arguments, count = {}, 0
  for _, parameter in ipairs(declaration) do
    local value = case[parameter.name]
    if type(value) == "table" then
      value = accel.array(value, { dtype = value.dtype, device = device }):reshape(value.shape)
    end
    if parameter.is_argument then
      count, arguments[count + 1] = count + 1, value
    end
  end
  native.ops[declaration.name](table.unpack(arguments, 1, count))
end

for _, declaration in ipairs(native.declarations()) do
  for _, dtype in ipairs { "f32", arg[2] } do
    tests[declaration.name].cases(function(case)
      if case.tiny and not (arg[2] == nil and case.source and case.source.dtype == "f64") then
        launch(declaration, case)
      end
    end, dtype)
  end
end
native.synchronize(device)
