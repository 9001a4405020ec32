return {
  PCA = {
    { n_components = 2, whiten = true },
    { n_components = 2, svd_solver = "randomized", random_state = 0 },
    uses_blas = true,
  },
  TruncatedSVD = { { random_state = 0 }, uses_blas = true },
}
