--- The one place that hears of a patched call going to the library's own function.
local log = require "accel.install.log"

local declined = {}

declined.TOO_SMALL = "too small to gain"

--- While this is set it hears of every such call, at any log level.
---@type fun(name: string, reason: string)?
declined.observer = nil

---@param name string
---@param reason string
function declined.report(name, reason)
  if declined.observer then declined.observer(name, reason) end
  log.info("%s fell back to the original: %s", name, reason)
end

return declined
