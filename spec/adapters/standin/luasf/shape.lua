require "luasf.descriptive"

return require "skeleton" "central_moment skewness kurtosis excess_kurtosis"
