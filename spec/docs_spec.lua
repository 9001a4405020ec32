local lfs = require "lfs"
local process = require "spec.helpers.process"

local pages = { "README.md" }
for name in lfs.dir "docs" do
  if name:find "%.md$" then table.insert(pages, "docs/" .. name) end
end

describe("the documentation's Lua examples", function()
  for _, page in ipairs(pages) do
    for code in process.read(page):gmatch "```lua\n(.-)```" do
      it("run and print, in " .. page, function()
        local result = process.lua { "-e", code }
        assert.same({ 0, "", true }, { result.status, result.err, #result.out > 0 })
      end)
    end
  end
end)
