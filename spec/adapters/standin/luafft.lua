-- A stand-in with the shape of luafft, which keeps its helpers and its complex numbers in globals.
local metatable = {}

_G.complex = { new = function(re, im) return setmetatable({ re, im }, metatable) end }
for name, helper in pairs(require "skeleton" "calculate_factors butterfly4") do
  _G[name] = helper
end

return require "skeleton" "fft fftr"
