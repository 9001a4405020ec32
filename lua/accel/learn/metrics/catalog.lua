--- Every metric in its internal forms, which take the public arguments but raise failure tables.
local calls = require "accel.learn.metrics.calls"

local catalog = {}

--- These choose a device, fall back and log, as the public functions do.
---@type table<string, function>
catalog.placed = {}

--- These run where their data is and log no line, for use inside a call that has been placed.
---@type table<string, function>
catalog.direct = {}

for _, family in ipairs {
  (require "accel.learn.metrics.agreement"),
  (require "accel.learn.metrics.confusion"),
  (require "accel.learn.metrics.curves"),
  (require "accel.learn.metrics.losses"),
  (require "accel.learn.metrics.precision"),
  (require "accel.learn.metrics.ranking"),
  (require "accel.learn.metrics.regression"),
  (require "accel.learn.metrics.report"),
  (require "accel.learn.metrics.separation"),
  (require "accel.learn.metrics.trustworthiness"),
} do
  for name, metric in pairs(family) do
    catalog.placed[name] = calls.form(name, metric, true)
    catalog.direct[name] = calls.form(name, metric, false)
  end
end

return catalog
