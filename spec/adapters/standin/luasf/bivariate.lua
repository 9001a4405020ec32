require "luasf.descriptive"

return require "skeleton" [[
  covariance correlation pearson=correlation pearson_correlation=correlation]]
