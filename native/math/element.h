// Element types, and conversion between them. A float becomes an integer by dropping its fraction;
// a value out of range becomes the nearest end, and NaN becomes 0. Anything but 0 is true.
#pragma once

#include "math/portable.h"

typedef enum {
  ACCEL_F32,
  ACCEL_F64,
  ACCEL_I32,
  ACCEL_I64,
  ACCEL_U8,
  ACCEL_BOOL,
  ACCEL_DTYPE_COUNT
} accel_dtype;

FUNCTION bool element_is_real(int type) {
  return type == ACCEL_F32 || type == ACCEL_F64;
}

FUNCTION i64 element_size(int type) {
  if (type == ACCEL_F64 || type == ACCEL_I64) return 8;
  return type == ACCEL_F32 || type == ACCEL_I32 ? 4 : 1;
}

FUNCTION i64 element_clamp(i64 value, i64 lowest, i64 highest) {
  return value < lowest ? lowest : value > highest ? highest : value;
}

FUNCTION i64 load_integer(GLOBAL const u8 *data, int type, i64 at) {
  if (type == ACCEL_I64) return ((GLOBAL const i64 *)data)[at];
  return type == ACCEL_I32 ? ((GLOBAL const i32 *)data)[at] : data[at];
}

FUNCTION accum load_real(GLOBAL const u8 *data, int type, i64 at) {
  return type == ACCEL_F32 ? (accum)((GLOBAL const float *)data)[at]
                           : ((GLOBAL const accum *)data)[at];
}

FUNCTION void store_integer(GLOBAL u8 *data, int type, i64 at, i64 value) {
  switch (type) {
  case ACCEL_F32: ((GLOBAL float *)data)[at] = (float)value; break;
  case ACCEL_F64: ((GLOBAL accum *)data)[at] = (accum)value; break;
  case ACCEL_I32:
    ((GLOBAL i32 *)data)[at] = (i32)element_clamp(value, -2147483648, 2147483647);
    break;
  case ACCEL_I64: ((GLOBAL i64 *)data)[at] = value; break;
  case ACCEL_U8: data[at] = (u8)element_clamp(value, 0, 255); break;
  default: data[at] = value != 0;
  }
}

FUNCTION i64 truncate_real(accum value) {
  if (isnan(value)) return 0;
  if (value >= ACCUM(0x1p63)) return I64_MAX;
  return value <= -ACCUM(0x1p63) ? I64_MIN : (i64)value;
}

FUNCTION void store_real(GLOBAL u8 *data, int type, i64 at, accum value) {
  switch (type) {
  case ACCEL_F32: ((GLOBAL float *)data)[at] = (float)value; break;
  case ACCEL_F64: ((GLOBAL accum *)data)[at] = value; break;
  case ACCEL_BOOL: data[at] = value != 0; break;
  default: store_integer(data, type, at, truncate_real(value));
  }
}

FUNCTION void convert_element(GLOBAL u8 *target, int target_type, i64 to, GLOBAL const u8 *source,
                              int source_type, i64 from) {
  if (element_is_real(source_type))
    store_real(target, target_type, to, load_real(source, source_type, from));
  else
    store_integer(target, target_type, to, load_integer(source, source_type, from));
}
