// Sorting keys: unsigned integers in the order of the elements they stand for, with NaN last.
#pragma once

#include "math/element.h"

#define KEY_SIGN ((u64)1 << 63)
#define LAST_KEY (~(u64)0)

// `merge_zeros` gives -0 the key of 0, as a stable order needs.
FUNCTION u64 key_of(GLOBAL const u8 *data, int type, i64 at, bool descending, bool merge_zeros) {
  u64 turn = descending ? LAST_KEY : 0;
  if (!element_is_real(type)) return (u64)load_integer(data, type, at) ^ KEY_SIGN ^ turn;
  bool narrow = type == ACCEL_F32;
  u64 bits = narrow ? (u64)((GLOBAL const u32 *)data)[at] << 32 : ((GLOBAL const u64 *)data)[at];
  u64 size = bits & ~KEY_SIGN, infinity = (u64)(narrow ? 0x7f800000 : 0x7ff00000) << 32;
  if (merge_zeros && size == 0) bits = 0;
  u64 key = bits ^ (KEY_SIGN | (0 - (bits >> 63))) ^ turn;
  return size > infinity ? LAST_KEY : key;
}

FUNCTION void store_key(GLOBAL u8 *data, int type, i64 at, u64 key, bool descending) {
  u64 ascending = descending ? ~key : key;
  u64 bits = key == LAST_KEY ? ~KEY_SIGN : ascending ^ (KEY_SIGN | ((ascending >> 63) - 1));
  if (type == ACCEL_F32)
    ((GLOBAL u32 *)data)[at] = (u32)(bits >> 32);
  else if (type == ACCEL_F64)
    ((GLOBAL u64 *)data)[at] = bits;
  else
    store_integer(data, type, at, (i64)(ascending ^ KEY_SIGN));
}

// The position, from 1, at which values[at] would go among the n of `sorted`.
FUNCTION i64 insertion_point(GLOBAL const u8 *sorted, i64 n, GLOBAL const u8 *values, int type,
                             i64 at, bool right) {
  u64 key = key_of(values, type, at, false, true);
  i64 low = 0;
  for (i64 left = n; left > 0; left /= 2) {
    u64 middle = key_of(sorted, type, low + left / 2, false, true);
    low += (right ? middle <= key : middle < key) ? left - left / 2 : 0;
  }
  return low + 1;
}
