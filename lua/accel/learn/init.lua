--- accel.learn: estimators with scikit-learn's names, parameters and defaults.
require "accel"

---@class accel.Learn
return {
  KMeans = require "accel.learn.kmeans",
  NearestNeighbors = require "accel.learn.neighbors",
  datasets = require "accel.learn.datasets",
}
