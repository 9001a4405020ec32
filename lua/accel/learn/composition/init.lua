return {
  ColumnTransformer = require "accel.learn.composition.column_transformer",
  Pipeline = require "accel.learn.composition.pipeline",
}
