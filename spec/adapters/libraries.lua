-- The libraries under test: the real ones where a variable names a checkout, and our stand-ins.
local libraries = {}

local FOLDERS = {
  matrix = { "ACCEL_TEST_LUA_MATRIX", "/lua" },
  luafft = { "ACCEL_TEST_LUAFFT", "/src" },
  luasf = { "ACCEL_TEST_LUASF", "/src" },
}

libraries.names = { "matrix", "luafft", "luasf" }
libraries.STANDIN = "spec/adapters/standin"

function libraries.variable(name) return FOLDERS[name][1] end

-- The folder of the real library's modules, or nil.
function libraries.real(name)
  local checkout = os.getenv(FOLDERS[name][1])
  return checkout and checkout .. FOLDERS[name][2]
end

local function keys_of(map)
  local keys = {}
  for key in pairs(map) do
    keys[key] = true
  end
  return keys
end

-- Puts a folder on the path. Closing the result forgets the modules and globals that came from it.
function libraries.from(folder)
  local path, modules, globals = package.path, keys_of(package.loaded), keys_of(_G)
  package.path = folder .. "/?.lua;" .. folder .. "/?/init.lua;" .. path
  return setmetatable({}, {
    __close = function()
      package.path = path
      for module in pairs(package.loaded) do
        local is_ours = module:find "^accel" or module:find "^spec" or module:find "^luassert"
        if not modules[module] and not is_ours then package.loaded[module] = nil end
      end
      for name in pairs(_G) do
        if not globals[name] then _G[name] = nil end
      end
    end,
  })
end

-- Sends calls of every size through the adapters that are installed before this is closed.
function libraries.any_size()
  local replacement = require "accel.install.replacement"
  replacement.ignore_sizes = true
  return setmetatable({}, { __close = function() replacement.ignore_sizes = false end })
end

return libraries
