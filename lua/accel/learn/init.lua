--- accel.learn: estimators with scikit-learn's names, parameters and defaults. The tools round them
--- load at their first use.
require "accel"
local load_later = require "accel.util.load_later"

local next = next -- a script may take the name for a global of its own

---@class accel.Learn
---@field datasets table<string, function>
---@field metrics table<string, function>
---@field train_test_split function
---@field KFold fun(parameters: table?): accel.Splitter
---@field StratifiedKFold fun(parameters: table?): accel.Splitter
local learn = {
  KMeans = require "accel.learn.kmeans",
  NearestNeighbors = require "accel.learn.neighbors",
}

local submodules = { datasets = true, metrics = true }

--- The module that holds each of the other names.
local elsewhere =
  { train_test_split = "splitting", KFold = "splitting", StratifiedKFold = "splitting" }

return setmetatable(learn, {
  __index = function(_, name)
    local found = submodules[name] and load_later("accel.learn." .. name)
      or elsewhere[name] and load_later("accel.learn." .. elsewhere[name])[name]
    if found then learn[name] = found end
    return found
  end,
  __pairs = function()
    for _, names in ipairs { submodules, elsewhere } do
      for name in pairs(names) do
        learn[name] = learn[name]
      end
    end
    return next, learn
  end,
})
