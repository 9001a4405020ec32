return {
  KernelRidge = require "accel.learn.kernel.ridge",
  SVC = require "accel.learn.kernel.svc",
  SVR = require "accel.learn.kernel.svr",
}
