// The C side of the dialect in which native/math is written. Kernels get the same names from
// gpu/runtime/prelude.h. `real` is the element type; `accum` is f64 wherever that exists.
#pragma once

#ifndef ACCEL_KERNEL
#include <stdbool.h>
#include <stdint.h>
#include <tgmath.h>
#undef I // <complex.h> comes with <tgmath.h>

#define FUNCTION static inline __attribute__((always_inline))
#define GLOBAL
#define UNROLL
#define HAS_F64 1

typedef uint8_t u8;
typedef int32_t i32;
typedef uint32_t u32;
typedef int64_t i64;
typedef uint64_t u64;

FUNCTION u64 multiply_high(u64 a, u64 b) {
  u64 low = (a & 0xffffffffU) * (b & 0xffffffffU);
  u64 left = (a >> 32) * (b & 0xffffffffU) + (low >> 32);
  u64 right = (a & 0xffffffffU) * (b >> 32) + (left & 0xffffffffU);
  return (a >> 32) * (b >> 32) + (left >> 32) + (right >> 32);
}
#endif

#if HAS_F64
typedef double accum;
#define ACCUM(literal) literal
#else
typedef float accum;
#define ACCUM(literal) literal##f
#endif

#if REAL_BITS == 32
typedef float real;
#define REAL_EPSILON 0x1p-23f
#define REAL_TINY 0x1p-126f
#elif REAL_BITS == 64
typedef double real;
#define REAL_EPSILON 0x1p-52
#define REAL_TINY 0x1p-1022
#endif

#define I64_MAX ((i64)(~(u64)0 >> 1))
#define I64_MIN (-I64_MAX - 1)
