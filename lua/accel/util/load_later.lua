--- Requires one of accel's own modules at its first use. The script may have changed package.path by
--- then, so the path that accel was found on is put back meanwhile.
local own_path, package, require = package.path, package, require

---@param module string
---@return any
return function(module)
  if package.loaded[module] then return package.loaded[module] end
  local path = package.path
  local _ <close> = setmetatable({}, { __close = function() package.path = path end })
  package.path = own_path
  return (require(module))
end
