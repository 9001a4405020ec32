-- launch_all.lua DEVICE [f64] launches every operation in f32, and in f64 if told. It checks no result.
local accel = require "accel"
local native = require "accel.native"
local tests = require "spec.ops.tests"

local device, wide_type = ...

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
  for _, dtype in ipairs { "f32", wide_type } do
    tests[declaration.name].cases(function(case)
      if
        case.tiny
        and not (
          not wide_type
          and case.source
          and (case.source.dtype == "f64" or case.source.dtype == "c128")
        )
      then
        launch(declaration, case)
      end
    end, dtype)
  end
end
native.synchronize(device)
