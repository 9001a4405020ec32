return {
  LinearRegression = { {}, uses_blas = true },
  Ridge = { { alpha = 3 }, { positive = true, fit_intercept = false }, uses_blas = true },
}
