--- accel.learn: estimators with scikit-learn's names, parameters and defaults. Each family loads at
--- its first use.
require "accel"
local load_later = require "accel.util.load_later"

local next = next -- a script may take the name for a global of its own

---@class accel.Learn
---@field datasets table<string, function>
---@field metrics table<string, function>
---@field [string] function the names listed below
local learn = {}

--- Modules that are themselves what is offered.
local whole_modules = {
  DBSCAN = "dbscan",
  HDBSCAN = "hdbscan",
  KMeans = "kmeans",
  TSNE = "tsne",
  UMAP = "umap",
  datasets = "datasets",
  metrics = "metrics",
}

--- Modules that hold several names.
local families = {
  composition = "ColumnTransformer Pipeline",
  decomposition = "PCA TruncatedSVD",
  forest = "RandomForestClassifier RandomForestRegressor",
  kernel = "KernelRidge SVC SVR",
  linear = [[ElasticNet Lasso LinearRegression LinearSVC LinearSVR LogisticRegression Ridge RidgeCV
    RidgeClassifier RidgeClassifierCV]],
  neighbors = "KNeighborsClassifier KNeighborsRegressor NearestNeighbors",
  preprocessing = [[LabelEncoder MaxAbsScaler MinMaxScaler Normalizer OneHotEncoder
    PolynomialFeatures SimpleImputer StandardScaler]],
  selection = "GridSearchCV cross_val_score",
  spectral = "SpectralClustering SpectralEmbedding",
  splitting = "KFold StratifiedKFold train_test_split",
}

local family_of = {}
for family, names in pairs(families) do
  for name in names:gmatch "%S+" do
    family_of[name] = family
  end
end

return setmetatable(learn, {
  __index = function(_, name)
    local found = whole_modules[name] and load_later("accel.learn." .. whole_modules[name])
      or family_of[name] and load_later("accel.learn." .. family_of[name])[name]
    if found then learn[name] = found end
    return found
  end,
  __pairs = function()
    for _, names in ipairs { whole_modules, family_of } do
      for name in pairs(names) do
        learn[name] = learn[name]
      end
    end
    return next, learn
  end,
})
