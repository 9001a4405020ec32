-- The tolerances are loose, so that the fits are short.
return {
  LinearRegression = { {}, uses_blas = true },
  Ridge = { { alpha = 3, positive = true }, uses_blas = true },
  RidgeCV = { { store_cv_results = true }, uses_blas = true },
  RidgeClassifier = { { class_weight = "balanced" }, uses_blas = true },
  RidgeClassifierCV = { { alphas = { 1, 1000 } }, uses_blas = true },
  Lasso = { { alpha = 0.01, tol = 0.1 }, uses_blas = true },
  ElasticNet = { { alpha = 0.01, positive = true, tol = 0.1 }, uses_blas = true },
  LogisticRegression = { { tol = 0.1 }, uses_blas = true },
  LinearSVC = { { tol = 0.5, penalty = "l1" }, uses_blas = true },
  LinearSVR = { { tol = 5, C = 0.01 }, uses_blas = true },
}
