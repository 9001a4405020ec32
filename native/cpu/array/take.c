#include "cpu/kernel.h"

static void take_chunk(const void *job, accel_chunk chunk) {
  const accel_take_args *args = job;
  const i64 *indices = accel_array_data(args->indices);
  const u8 *x = accel_array_data(args->x);
  u8 *rows = accel_array_data(args->rows);
  i64 bytes = args->width * element_size(args->x->dtype);
  for (i64 i = chunk.begin; i < chunk.end; i++) {
    i64 row = row_named(indices[i], args->n);
    if (row < 0)
      memset(rows + i * bytes, 0, (size_t)bytes);
    else
      memcpy(rows + i * bytes, x + row * bytes, (size_t)bytes);
  }
}

CPU_OP(take) {
  return accel_parallel_for(args->m, rows_per_chunk(args->width), 0, take_chunk, args);
}

CPU_OP(first_bad_index) {
  const i64 *indices = accel_array_data(args->indices);
  i64 at = 0;
  while (at < args->m && row_named(indices[at], args->n) >= 0) at++;
  *args->position = at < args->m ? at + 1 : 0;
  return ACCEL_OK;
}
