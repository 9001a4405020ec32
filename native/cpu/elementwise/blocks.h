// Runs a loop over dense elements of one type on operands of any layout and type.
#pragma once

#include "cpu/kernel.h"

// `result` may be one of the operands. One that the function does not take is still readable.
typedef void (*map_loop)(void *result, const void *a, const void *b, const void *c, i64 count);

// The loop takes `type` and gives `result_type`.
accel_status CPU_SHARED(map_blocks)(map_loop loop, accel_dtype type, accel_dtype result_type,
                                    const accel_array *target,
                                    const accel_array *const operands[3]);

// The body of a map_loop, in which `a`, `b` and `c` are elements.
#define DEFINE_MAP_LOOP(name, type, result_type, expression)                                       \
  static void name(void *result, const void *first, const void *second, const void *third,         \
                   i64 count) {                                                                    \
    for (i64 i = 0; i < count; i++) {                                                              \
      type a = ((const type *)first)[i], b = ((const type *)second)[i];                            \
      __attribute__((unused)) type c = ((const type *)third)[i];                                   \
      ((result_type *)result)[i] = expression;                                                     \
    }                                                                                              \
  }
