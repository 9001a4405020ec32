return {
  LinearRegression = require "accel.learn.linear.ordinary",
  Ridge = require "accel.learn.linear.ridge",
}
