return {
  RandomForestClassifier = require "accel.learn.forest.classifier",
  RandomForestRegressor = require "accel.learn.forest.regressor",
}
