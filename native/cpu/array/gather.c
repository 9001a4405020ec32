// Reading and writing through indices along a middle axis.
#include "cpu/kernel.h"

enum { LOOKAHEAD = 16, CACHED_LENGTH = 1 << 14 };

// Runs `loop(..., size)` with the element size as a constant, so that a copy is one move.
#define WITH_SIZE(dtype, loop, ...)                                                                \
  switch (element_size(dtype)) {                                                                   \
  case 1: loop(__VA_ARGS__, 1); break;                                                             \
  case 4: loop(__VA_ARGS__, 4); break;                                                             \
  case 8: loop(__VA_ARGS__, 8); break;                                                             \
  default: loop(__VA_ARGS__, 16);                                                                  \
  }

ALWAYS_INLINE void gather_rows(const accel_gather_args *args, accel_chunk chunk, i64 size) {
  const i64 *indices = accel_array_data(args->indices);
  const u8 *x = accel_array_data(args->x);
  i64 n = args->n, m = args->m, inner = args->inner, outer = chunk.begin / m, j = chunk.begin % m;
  slab_strides from = accel_slab_strides(args->x), by = accel_slab_strides(args->indices);
  u8 *picked = (u8 *)accel_array_data(args->picked) + chunk.begin * inner * size;
  for (i64 left = chunk.end - chunk.begin; left > 0; left--) {
    i64 ahead =
        j + LOOKAHEAD < m ? row_named(indices[slab_place(by, outer, j + LOOKAHEAD, 0)], n) : -1;
    if (ahead >= 0) __builtin_prefetch(x + slab_place(from, outer, ahead, 0) * size);
    for (i64 i = 0; i < inner; i++, picked += size) {
      i64 row = row_named(indices[slab_place(by, outer, j, i)], n);
      if (row < 0)
        memset(picked, 0, (size_t)size);
      else
        memcpy(picked, x + slab_place(from, outer, row, i) * size, (size_t)size);
    }
    if (++j == m) j = 0, outer++;
  }
}

// Along a last axis that fits the cache, where fetching ahead would only slow the loop.
ALWAYS_INLINE void gather_columns(const accel_gather_args *args, accel_chunk chunk, i64 size) {
  slab_strides from = accel_slab_strides(args->x), by = accel_slab_strides(args->indices);
  u8 *picked = (u8 *)accel_array_data(args->picked) + chunk.begin * size;
  for (i64 n = args->n, m = args->m, outer = chunk.begin / m; outer * m < chunk.end; outer++) {
    const i64 *indices = (const i64 *)accel_array_data(args->indices) + outer * by.outer;
    const u8 *x = (const u8 *)accel_array_data(args->x) + outer * from.outer * size;
    i64 end = accel_min(chunk.end - outer * m, m);
    for (i64 j = accel_max(chunk.begin - outer * m, 0); j < end; j++, picked += size) {
      i64 column = row_named(indices[j * by.middle], n);
      if (column < 0)
        memset(picked, 0, (size_t)size);
      else
        memcpy(picked, x + column * from.middle * size, (size_t)size);
    }
  }
}

static void gather_chunk(const void *job, accel_chunk chunk) {
  const accel_gather_args *args = job;
  if (args->inner == 1 && args->n <= CACHED_LENGTH) {
    WITH_SIZE(args->x->dtype, gather_columns, args, chunk)
    return;
  }
  WITH_SIZE(args->x->dtype, gather_rows, args, chunk)
}

CPU_OP(gather) {
  if (args->inner == 0) return ACCEL_OK;
  return accel_parallel_for(args->outer * args->m, rows_per_chunk(args->inner), 0, gather_chunk,
                            args);
}

// Threads share out the slabs, never the indices, so that the last of equal ones wins.
ALWAYS_INLINE void scatter_slabs(const accel_scatter_args *args, accel_chunk chunk, i64 size) {
  const i64 *indices = accel_array_data(args->indices);
  const u8 *values = accel_array_data(args->values);
  u8 *target = accel_array_data(args->target);
  i64 n = args->n, inner = args->inner;
  slab_strides to = accel_slab_strides(args->target), from = accel_slab_strides(args->values);
  for (i64 outer = chunk.begin; outer < chunk.end; outer++) {
    for (i64 j = 0; j < args->m; j++) {
      i64 row = row_named(indices[j], n);
      for (i64 i = 0; i < inner && row >= 0; i++)
        memcpy(target + slab_place(to, outer, row, i) * size,
               values + slab_place(from, outer, j, i) * size, (size_t)size);
    }
  }
}

static void scatter_chunk(const void *job, accel_chunk chunk) {
  const accel_scatter_args *args = job;
  WITH_SIZE(args->target->dtype, scatter_slabs, args, chunk)
}

CPU_OP(scatter) {
  if (accel_array_size(args->values) == 0) return ACCEL_OK;
  return accel_parallel_for(args->outer, rows_per_chunk(args->m * args->inner), 0, scatter_chunk,
                            args);
}
