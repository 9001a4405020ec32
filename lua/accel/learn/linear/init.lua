local elastic_net = require "accel.learn.linear.elastic_net"
local machines = require "accel.learn.linear.machines"
local ridge = require "accel.learn.linear.ridge"
local ridge_cv = require "accel.learn.linear.ridge_cv"

return {
  ElasticNet = elastic_net.ElasticNet,
  Lasso = elastic_net.Lasso,
  LinearRegression = require "accel.learn.linear.ordinary",
  LinearSVC = machines.LinearSVC,
  LinearSVR = machines.LinearSVR,
  LogisticRegression = require "accel.learn.linear.logistic",
  Ridge = ridge.Ridge,
  RidgeCV = ridge_cv.RidgeCV,
  RidgeClassifier = ridge.RidgeClassifier,
  RidgeClassifierCV = ridge_cv.RidgeClassifierCV,
}
