--- The public ways to split samples into those to train on and those to test on.
require "accel"
local failure = require "accel.util.failure"
local folds = require "accel.learn.splitting.folds"
local holdout = require "accel.learn.splitting.holdout"

return {
  train_test_split = failure.public("train_test_split", holdout.split),
  KFold = failure.public("KFold", folds.KFold),
  StratifiedKFold = failure.public("StratifiedKFold", folds.StratifiedKFold),
}
