// For code that is compiled once per ordered type. `element` is that type, and `wrapping` is one
// in which its sums and products may overflow.
#pragma once

#include "math/element.h"

#ifdef REAL_BITS
typedef real element;
typedef real wrapping;
#define ELEMENT_IS_REAL 1
#define ELEMENT_TYPE (REAL_BITS == 32 ? ACCEL_F32 : ACCEL_F64)
#define ELEMENT_HIGHEST ((real)INFINITY)
#define ELEMENT_LOWEST (-(real)INFINITY)
#elif INTEGER_BITS == 64
typedef i64 element;
typedef u64 wrapping;
#define ELEMENT_TYPE ACCEL_I64
#define ELEMENT_HIGHEST I64_MAX
#define ELEMENT_LOWEST I64_MIN
#elif INTEGER_BITS == 32
typedef i32 element;
typedef u32 wrapping;
#define ELEMENT_TYPE ACCEL_I32
#define ELEMENT_HIGHEST 2147483647
#define ELEMENT_LOWEST (-2147483647 - 1)
#else
typedef u8 element;
typedef u32 wrapping;
#define ELEMENT_TYPE ACCEL_U8
#define ELEMENT_HIGHEST 255
#define ELEMENT_LOWEST 0
#endif

#ifndef REAL_BITS
#define ELEMENT_IS_REAL 0
#endif

FUNCTION bool element_is_nan(element value) {
#ifdef REAL_BITS
  return value != value; // NOLINT(misc-redundant-expression)
#else
  (void)value;
  return false;
#endif
}

// Through a wider type, since a compiler warns that u8 is never negative.
FUNCTION bool element_is_negative(element value) {
#ifdef REAL_BITS
  return value < 0;
#else
  i64 wide = value;
  return wide < 0;
#endif
}
