#include "cpu/order/long_row.h"

enum { LONG_ROW = 1 << 17, LEAST_BATCH = 1024 };

// How many keys a thread holds at once: the whole row, unless only a few are wanted.
static i64 capacity_for(const accel_sort_args *args) {
  return args->k < args->n / 32 ? accel_min(2 * args->k + LEAST_BATCH, args->n) : args->n;
}

// Whenever the list fills it is cut to the best k, whose last then turns most keys away.
__attribute__((nonnull)) static void sort_alone(sort_row row, i64 capacity, u8 *scratch) {
  key_list list = list_at(scratch, capacity, row);
  key_list spare = list_at(scratch + list_bytes(capacity, row), capacity, row);
  u64 limit = 0;
  for (i64 i = 0, count = 0; i < row.n; count = row.k, limit = list.keys[row.k - 1]) {
    for (bool first_batch = i == 0; i < row.n && count < capacity; i++) {
      u64 key = row_key(row, i);
      if (key >= limit && !first_batch) continue;
      if (list.indices) list.indices[count] = i + 1;
      list.keys[count++] = key;
    }
    CPU_SHARED(sort_keys)(list, spare, count);
  }
  write_ranks(row, list, 0, row.k);
}

static void sort_rows(const void *job, accel_chunk chunk) {
  i64 capacity = capacity_for(job);
  for (i64 row = chunk.begin; row < chunk.end; row++)
    sort_alone(row_of(job, row), capacity, chunk.scratch);
}

CPU_OP(sort) {
  if (args->k > args->n) return accel_fail(ACCEL_INVALID, "sort: k is more than n");
  if (args->k == 0 || args->rows == 0) return ACCEL_OK;
  if (capacity_for(args) < LONG_ROW)
    return accel_parallel_for(args->rows, rows_per_chunk(8 * args->n),
                              2 * list_bytes(capacity_for(args), row_of(args, 0)), sort_rows, args);
  for (i64 row = 0; row < args->rows; row++) ACCEL_TRY(sort_long_row(row_of(args, row)));
  return ACCEL_OK;
}

static void search_chunk(const void *job, accel_chunk chunk) {
  const accel_search_sorted_args *args = job;
  const u8 *sorted = accel_array_data(args->sorted), *values = accel_array_data(args->values);
  i64 *positions = accel_array_data(args->positions);
  for (i64 i = chunk.begin; i < chunk.end; i++)
    positions[i] = insertion_point(sorted, args->n, values, ELEMENT_TYPE, i, args->right);
}

CPU_OP(search_sorted) {
  return accel_parallel_for(args->m, STREAM_CHUNK / 16, 0, search_chunk, args);
}
