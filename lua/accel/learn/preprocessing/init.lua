local scalers = require "accel.learn.preprocessing.scalers"

return {
  LabelEncoder = require "accel.learn.preprocessing.label_encoder",
  MaxAbsScaler = scalers.MaxAbsScaler,
  MinMaxScaler = scalers.MinMaxScaler,
  Normalizer = require "accel.learn.preprocessing.normalizer",
  OneHotEncoder = require "accel.learn.preprocessing.one_hot",
  PolynomialFeatures = require "accel.learn.preprocessing.polynomial",
  SimpleImputer = require "accel.learn.preprocessing.imputer",
  StandardScaler = scalers.StandardScaler,
}
