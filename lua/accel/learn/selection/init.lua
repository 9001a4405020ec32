local failure = require "accel.util.failure"

return {
  GridSearchCV = require "accel.learn.selection.search",
  cross_val_score = failure.public(
    "cross_val_score",
    require "accel.learn.selection.cross_val_score"
  ),
}
