#pragma once

#include "cpu/kernel.h"

// Checks the arrays that an operation declares as ANY.
#define REQUIRE_WIDE(...) ACCEL_TRY(require_wide((const accel_array *[]){__VA_ARGS__, NULL}))

static inline accel_status require_wide(const accel_array *const *arrays) {
  for (; *arrays; arrays++)
    if ((*arrays)->dtype != ACCEL_F64)
      return accel_fail(ACCEL_INVALID, "the state of a dual problem must be f64");
  return ACCEL_OK;
}
