--- learn.datasets: made-up data to try estimators on.
require "accel"
local draws = require "accel.learn.datasets.draws"
local failure = require "accel.util.failure"

---@type table<string, function>
local datasets = { make_blobs = failure.public("make_blobs", require "accel.learn.datasets.blobs") }

for _, family in ipairs {
  (require "accel.learn.datasets.classification"),
  (require "accel.learn.datasets.regression"),
  (require "accel.learn.datasets.shapes"),
} do
  for name, definition in pairs(family) do
    datasets[name] = failure.public(name, draws.form(name, definition))
  end
end

return datasets
