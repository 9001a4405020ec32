// What the family's launch code shares.
#pragma once

#include "gpu/distance/shape.h"
#include "gpu/runtime/launch.h"

// The most values of `accum` that an operation takes as scratch for its rows.
enum { SCRATCH_ELEMENTS = 1 << 23 };

// Fills a kernel's FUNCTION_PARAMETERS.
#define FUNCTION_ARGS(args)                                                                        \
  INTEGER_ARG((args)->form), REAL_ARG((args)->gamma), REAL_ARG((args)->coef0),                     \
      INTEGER_ARG((args)->degree)

// Checks the arrays that an operation declares as ANY.
#define REQUIRE_WIDE(gpu, ...) ACCEL_TRY(require_wide(gpu, (const accel_array *[]){__VA_ARGS__, 0}))

static inline accel_status require_wide(const accel_gpu *gpu, const accel_array *const *arrays) {
  for (; *arrays; arrays++)
    if ((*arrays)->dtype != gpu_accum_type(gpu))
      return accel_fail(ACCEL_INVALID, "the state of a dual problem must be %s",
                        accel_dtype_names[gpu_accum_type(gpu)]);
  return ACCEL_OK;
}
