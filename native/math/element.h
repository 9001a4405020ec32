// Element types, and conversion between them. A float becomes an integer by dropping its fraction;
// a value out of range becomes the nearest end, and NaN becomes 0. Anything but 0 is true.
// A complex number is two reals, and becomes any other kind of number by dropping the second.
#pragma once

#include "math/portable.h"

typedef enum {
  ACCEL_F32,
  ACCEL_F64,
  ACCEL_I32,
  ACCEL_I64,
  ACCEL_U8,
  ACCEL_BOOL,
  ACCEL_C64,
  ACCEL_C128,
  ACCEL_DTYPE_COUNT
} accel_dtype;

FUNCTION bool element_is_real(int type) {
  return type == ACCEL_F32 || type == ACCEL_F64;
}

FUNCTION bool element_is_complex(int type) {
  return type == ACCEL_C64 || type == ACCEL_C128;
}

// The type of each half of a complex type; any other type is its own.
FUNCTION int element_part(int type) {
  return type == ACCEL_C64 ? ACCEL_F32 : type == ACCEL_C128 ? ACCEL_F64 : type;
}

FUNCTION i64 element_size(int type) {
  if (type == ACCEL_C128) return 16;
  if (type == ACCEL_F64 || type == ACCEL_I64 || type == ACCEL_C64) return 8;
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

// The same for 32 bits, in a form that compilers vectorise.
FUNCTION i32 truncate_to_i32(accum value) {
  bool too_high = value >= ACCUM(0x1p31), inside = (value > -ACCUM(0x1p31)) & !too_high;
  i32 outside = too_high ? 2147483647 : value < 0 ? -2147483647 - 1 : 0;
  return (i32)(inside ? value : 0) + (inside ? 0 : outside);
}

FUNCTION void store_real(GLOBAL u8 *data, int type, i64 at, accum value) {
  switch (type) {
  case ACCEL_F32: ((GLOBAL float *)data)[at] = (float)value; break;
  case ACCEL_F64: ((GLOBAL accum *)data)[at] = value; break;
  case ACCEL_BOOL: data[at] = value != 0; break;
  case ACCEL_I32: ((GLOBAL i32 *)data)[at] = truncate_to_i32(value); break;
  case ACCEL_U8: data[at] = (u8)(i32)(value > 0 ? (value < 255 ? value : 255) : 0); break;
  default: store_integer(data, type, at, truncate_real(value));
  }
}

FUNCTION void convert_part(GLOBAL u8 *target, int target_type, i64 to, GLOBAL const u8 *source,
                           int source_type, i64 from) {
  if (element_is_real(source_type))
    store_real(target, target_type, to, load_real(source, source_type, from));
  else
    store_integer(target, target_type, to, load_integer(source, source_type, from));
}

FUNCTION void convert_element(GLOBAL u8 *target, int target_type, i64 to, GLOBAL const u8 *source,
                              int source_type, i64 from) {
  bool to_pair = element_is_complex(target_type), from_pair = element_is_complex(source_type);
  int target_part = element_part(target_type), source_part = element_part(source_type);
  convert_part(target, target_part, to_pair ? 2 * to : to, source, source_part,
               from_pair ? 2 * from : from);
  if (!to_pair && !from_pair) return;
  accum imaginary = from_pair ? load_real(source, source_part, 2 * from + 1) : 0;
  if (to_pair) store_real(target, target_part, 2 * to + 1, imaginary);
  if (target_type == ACCEL_BOOL && imaginary != 0) target[to] = 1;
}

// Within one type, bit for bit.
FUNCTION void move_element(GLOBAL u8 *target, i64 to, GLOBAL const u8 *source, i64 from, int type) {
  i64 size = element_size(type), words = size / 8;
  if (size == 1) target[to] = source[from];
  if (size == 4) ((GLOBAL u32 *)target)[to] = ((GLOBAL const u32 *)source)[from];
  if (size >= 8) ((GLOBAL u64 *)target)[to * words] = ((GLOBAL const u64 *)source)[from * words];
  if (size == 16) ((GLOBAL u64 *)target)[2 * to + 1] = ((GLOBAL const u64 *)source)[2 * from + 1];
}

FUNCTION void store_zero(GLOBAL u8 *data, int type, i64 at) {
  if (element_is_complex(type)) store_integer(data, element_part(type), 2 * at + 1, 0);
  store_integer(data, element_part(type), element_is_complex(type) ? 2 * at : at, 0);
}
