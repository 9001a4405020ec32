return {
  PCA = require "accel.learn.decomposition.pca",
  TruncatedSVD = require "accel.learn.decomposition.truncated_svd",
}
