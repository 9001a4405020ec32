// What the launch code of a fit shares.
#pragma once

#include "gpu/runtime/launch.h"
#include "math/forest_split.h"

static inline gpu_kernel fit_kernel(const char *name, accel_dtype type) {
  return (gpu_kernel){"forest/fit", name, type};
}
