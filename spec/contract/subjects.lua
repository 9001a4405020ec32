-- What the contract suite needs to know of each estimator: the parameters to try it with, and whether
-- BLAS makes its answers, whose rounding depends on the size of a batch.
return {
  KMeans = {
    { n_clusters = 4, random_state = 0 },
    { n_clusters = 3, init = "random", n_init = 2, random_state = 1 },
  },
  NearestNeighbors = {
    { n_neighbors = 3, radius = 1.5 },
    { n_neighbors = 2, radius = 0.05, metric = "cosine" },
  },
  LinearRegression = { {}, uses_blas = true },
  Ridge = { { alpha = 3 }, { positive = true, fit_intercept = false }, uses_blas = true },
  PCA = {
    { n_components = 2, whiten = true },
    { n_components = 2, svd_solver = "randomized", random_state = 0 },
    uses_blas = true,
  },
  TruncatedSVD = { { random_state = 0 }, uses_blas = true },
  StandardScaler = { {} },
  MinMaxScaler = { { clip = true } },
  MaxAbsScaler = { {} },
}
