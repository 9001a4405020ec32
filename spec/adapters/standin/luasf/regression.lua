require "luasf.descriptive"

return require "skeleton" "simple_linear_regression predict fitted_values residuals"
