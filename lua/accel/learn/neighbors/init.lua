return {
  KNeighborsClassifier = require "accel.learn.neighbors.classifier",
  KNeighborsRegressor = require "accel.learn.neighbors.regressor",
  NearestNeighbors = require "accel.learn.neighbors.unsupervised",
}
