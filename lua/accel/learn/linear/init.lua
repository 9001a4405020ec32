--- The linear models, each loaded at its first use.
local modules = {
  ElasticNet = "elastic_net",
  Lasso = "elastic_net",
  LinearRegression = "ordinary",
  LinearSVC = "machines",
  LinearSVR = "machines",
  LogisticRegression = "logistic",
  Ridge = "ridge",
  RidgeCV = "ridge_cv",
  RidgeClassifier = "ridge",
  RidgeClassifierCV = "ridge_cv",
}

return setmetatable({}, {
  __index = function(_, name)
    local module = require("accel.learn.linear." .. modules[name])
    return type(module) == "function" and module or module[name]
  end,
})
