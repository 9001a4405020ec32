return {
  Pipeline = {
    function(learn) return { learn.MaxAbsScaler(), { "ridge", learn.Ridge() } } end,
    methods = { "predict", "score" },
    supervised = true,
    takes_nan = true, -- its first step does
    uses_blas = true,
  },
  ColumnTransformer = {
    function(learn)
      return { { "lengths", learn.Normalizer(), { 1, 2 } }, remainder = learn.MaxAbsScaler() }
    end,
  },
  GridSearchCV = {
    function(learn)
      return {
        estimator = learn.Ridge(),
        param_grid = { alpha = { 1, 1e4 } },
        cv = 2,
        error_score = "raise",
      }
    end,
    methods = { "predict", "score" },
    supervised = true,
    uses_blas = true,
  },
}
