local accel = require "accel"

local solvers, device = ...

function solvers.kmeans(X)
  local model = accel.learn.KMeans {
    n_clusters = 64,
    init = X:slice { 1, 64 },
    max_iter = 20,
    tol = 0,
    device = device,
  }
  return { centers = model:fit(X).cluster_centers_ }
end

function solvers.knn(X)
  local model = accel.learn.NearestNeighbors { n_neighbors = 10, device = device }:fit(X)
  local _, indices = model:kneighbors(X:slice { 1, #X // 10 })
  return { indices = indices }
end

function solvers.pca(X)
  return { scores = accel.learn.PCA({ n_components = 16, device = device }):fit_transform(X) }
end

local function linear(name, alpha)
  return function(X, y)
    local model = accel.learn[name]({ alpha = alpha, device = device }):fit(X, y)
    local intercept = model.intercept_
    return {
      coef = model.coef_,
      intercept = accel.is_array(intercept) and intercept or accel.array { intercept },
    }
  end
end

solvers.ridge, solvers.lasso = linear "Ridge", linear("Lasso", 0.01)
solvers.logistic, solvers.linear_svc = linear "LogisticRegression", linear "LinearSVC"

function solvers.svc(X, y)
  local model = accel.learn.SVC({ device = device }):fit(X, y)
  return { decisions = function() return model:decision_function(X:slice { 1, math.min(#X, 2000) }) end }
end

function solvers.dbscan(X)
  local model = accel.learn.DBSCAN({ eps = 0.3, min_samples = 10, device = device }):fit(X)
  return { labels = model.labels_, cores = model.core_sample_indices_ }
end

function solvers.hdbscan(X)
  return { labels = accel.learn.HDBSCAN({ min_cluster_size = 15, device = device }):fit(X).labels_ }
end

function solvers.umap(X)
  return { embedding = accel.learn.UMAP({ device = device }):fit_transform(X) }
end

function solvers.tsne(X)
  return { embedding = accel.learn.TSNE({ device = device }):fit_transform(X) }
end

local function grown(X, y)
  return accel.learn.RandomForestClassifier({ n_estimators = 30, device = device }):fit(X, y)
end

function solvers.forest(X, y, queries)
  local model = grown(X, y)
  return { predicted = function() return model:predict(queries) end }
end

function solvers.forest_predict(X, y, queries)
  local model = grown(X, y)
  return function() return { predicted = model:predict(queries) } end
end
