local scalers = require "accel.learn.preprocessing.scalers"

return {
  MaxAbsScaler = scalers.MaxAbsScaler,
  MinMaxScaler = scalers.MinMaxScaler,
  StandardScaler = scalers.StandardScaler,
}
