--- Loads accel's own modules, most of them long after the script has begun. By then it may have
--- changed its folder, its path or `require`, or taken names such as `type` for globals of its own.
--- So they come from the folder that this file came from, and see the globals as they were then.
local native = require "accel.native"

local loaded, loadfile, own_require = package.loaded, loadfile, require

local _, own_file = ...
local folder = type(own_file) == "string" and own_file:match "^(.*)accel/util/load_later%.lua$"
if folder and folder:sub(1, 1) ~= "/" then folder = native.working_folder() .. "/" .. folder end

local globals = setmetatable({}, { __index = _ENV })
for name, value in pairs(_ENV) do
  globals[name] = value
end

--- A host that has packed the modules in some other way is left to find them.
---@param module string
---@return any
local function load_later(module)
  if loaded[module] then return loaded[module] end
  local stem = folder and loadfile and module:find "^accel%." and folder .. module:gsub("%.", "/")
  local chunk = stem
    and (loadfile(stem .. ".lua", "bt", globals) or loadfile(stem .. "/init.lua", "bt", globals))
  if not chunk then return (own_require(module)) end
  loaded[module] = chunk(module) or true
  return loaded[module]
end

globals.require = load_later

return load_later
