-- Learns to predict one column of a CSV file from the others, which may hold text and gaps.
--   lua5.4 examples/pipeline.lua penguins.csv species model.safetensors
local accel = require "accel"
local learn = accel.learn
local path, target, saved = ...
assert(saved, "usage: pipeline.lua DATA.csv CLASS_COLUMN MODEL_FILE")

local data = accel.read_csv(path, { na = { "NA" } }):dropna(target)
local X, y, texts = data:drop(target), data:col(target), {}
for i, name in ipairs(X.names) do
  texts[i] = X.types[name] == "text"
end
local columns = learn.ColumnTransformer {
  { "texts", learn.OneHotEncoder { handle_unknown = "ignore", max_categories = 20 }, texts },
  remainder = learn.Pipeline { learn.SimpleImputer(), learn.StandardScaler() },
}
local search = learn.GridSearchCV {
  estimator = learn.Pipeline { columns, { "model", learn.LogisticRegression() } },
  param_grid = { model__C = { 0.1, 1, 10 } },
}
search:fit(X, y)
print(("C = %g, accuracy %.3f"):format(search.best_params_.model__C, search.best_score_))
accel.save(saved, search.best_estimator_)
print("The first row is", accel.load(saved):predict_one(X:row(1)))
