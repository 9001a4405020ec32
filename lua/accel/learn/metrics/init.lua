--- learn.metrics: scores for classifiers, regressors, clusterings and embeddings.
require "accel"
local catalog = require "accel.learn.metrics.catalog"
local failure = require "accel.util.failure"

---@type table<string, function>
local metrics = {}

for name, internal in pairs(catalog.placed) do
  metrics[name] = failure.public(name, internal)
end

return metrics
