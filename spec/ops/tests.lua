-- Each operation's cases and reference, by name, gathered from families/.
local lfs = require "lfs"

local tests = {}
for file in lfs.dir "spec/ops/families" do
  local family = file:match "^(.*)%.lua$"
  for name, test in pairs(family and require("spec.ops.families." .. family) or {}) do
    tests[name] = test
  end
end

return tests
