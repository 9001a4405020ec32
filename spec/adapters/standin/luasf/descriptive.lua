return require "skeleton" [[
  sum mean stddev frequency sumF=sum avF=mean stvF=stddev frecuencyF=frequency
  variance min max range median quantile percentile iqr mode summary]]
