-- A stand-in with the shape of LuaSF: one table that gathers the functions of several modules.
local luasf = require "skeleton" "normal sample"

for _, part in ipairs { "descriptive", "shape", "bivariate", "regression" } do
  for name, member in pairs(require("luasf." .. part)) do
    luasf[name] = member
  end
end

return luasf
