local accel = require "accel"

-- A few whole numbers in a few columns, so that queries meet the categories of the fit.
local function coarse(X) return (X:slice({}, { 1, math.min(X.shape[2], 3) }) / 4):round() end

return {
  StandardScaler = { {} },
  MinMaxScaler = { { clip = true } },
  MaxAbsScaler = { {} },
  Normalizer = { {} },
  PolynomialFeatures = { { degree = 2, interaction_only = true } },
  SimpleImputer = {
    { strategy = "median", missing_values = 1, add_indicator = true },
    prepare = coarse,
  },
  OneHotEncoder = {
    { handle_unknown = "ignore", drop = "first" },
    prepare = coarse,
    any_size = true,
    by_column = true,
    takes_nan = true,
  },
  LabelEncoder = {
    {},
    prepare = function(X) return accel.remainder(X:slice({}, 1):floor(), 2) end,
    any_size = true,
    takes_labels = true,
  },
}
