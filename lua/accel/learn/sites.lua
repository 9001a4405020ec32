--- Where an estimator works when another holds it. Only the outermost call is placed, logged and able
--- to fall back, so data stays on one device from the first step to the last.
local array = require "accel.array"
local native = require "accel.native"
local placement = require "accel.install.placement"

local sites = {}

---@class accel.Site
---@field device string
---@field home string where the outermost call's input lives
---@field send_home accel.SendHome for fitted arrays
---@field is_asked boolean an outer `device` overrides those of the estimators within
---@field is_scratch boolean? what is fitted here is scored and thrown away
---@field keeps_codes boolean? predicted labels stay on the device, text as a frame of one column

--- The same site, but for some fields.
---@param site accel.Site
---@param changes table
---@return accel.Site
function sites.with(site, changes) return setmetatable(changes, { __index = site }) end

--- As `placement.run`. `work` passes its results through `send_back`, which takes them to its caller.
---@param outer accel.Site? that of the estimator which makes the call
---@param call accel.Call
---@param work fun(site: accel.Site, send_back: accel.SendHome): ...
---@return any ...
function sites.enter(outer, call, work)
  if not outer then
    return placement.run(call, function(device, send_home)
      local is_asked = call.device ~= nil
      local site = { device = device, home = call.home, send_home = send_home, is_asked = is_asked }
      return work(site, send_home)
    end)
  end
  local site = outer
  if call.device and not outer.is_asked then
    site = sites.with(outer, { device = native.device(call.device).name, is_asked = true })
  end
  return work(site, function(result) return array.to(result, outer.device) end)
end

return sites
