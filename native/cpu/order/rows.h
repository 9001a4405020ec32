// What the ways of sorting a row share: reading its keys, and writing results.
#pragma once

#include "cpu/order/radix.h"
#include "math/order.h"
#include "math/typed.h"

typedef struct {
  const u8 *x;
  u8 *values;
  i64 *indices;
  i64 n, k;
  bool descending;
} sort_row;

static inline sort_row row_of(const accel_sort_args *args, i64 row) {
  element *values = accel_optional_data(args->values);
  i64 *indices = accel_optional_data(args->indices);
  return (sort_row){(const u8 *)((const element *)accel_array_data(args->x) + row * args->n),
                    values ? (u8 *)(values + row * args->k) : NULL,
                    indices ? indices + row * args->k : NULL,
                    args->n,
                    args->k,
                    args->descending};
}

ALWAYS_INLINE u64 row_key(sort_row row, i64 at) {
  return key_of(row.x, ELEMENT_TYPE, at, row.descending, row.indices != NULL);
}

// Room for `count` keys, and indices if the row has them, at `memory`.
static inline key_list list_at(void *memory, i64 count, sort_row row) {
  return (key_list){memory, row.indices ? (i64 *)memory + count : NULL};
}

static inline i64 list_bytes(i64 count, sort_row row) {
  return count * (row.indices ? 16 : 8);
}

// Writes those of `count` sorted keys, which rank from `first` on, that are among the first k.
static inline void write_ranks(sort_row row, key_list sorted, i64 first, i64 count) {
  count = accel_min(count, row.k - first);
  for (i64 i = 0; i < count && row.values && !row.indices; i++)
    store_key(row.values, ELEMENT_TYPE, first + i, sorted.keys[i], row.descending);
  for (i64 i = 0; i < count && row.indices; i++) {
    row.indices[first + i] = sorted.indices[i];
    if (row.values)
      ((element *)row.values)[first + i] = ((const element *)row.x)[sorted.indices[i] - 1];
  }
}
