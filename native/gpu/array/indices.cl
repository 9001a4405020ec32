// Making vectors of indices, and reading and writing through them.
#include "math/element.h"
#include "math/layout.h"

#define MASK_BATCH 8

KERNEL void gather(ARRAY(const u8, x), ARRAY(const i64, indices), ARRAY(u8, picked), i64 type,
                   i64 n, i64 m, i64 inner, i64 count, slab_strides from, slab_strides by) {
  SEEK(x), SEEK(indices), SEEK(picked);
  FOR_EACH(at, count) {
    i64 line = at / inner, i = at - line * inner, outer = line / m, j = line - outer * m;
    i64 row = row_named(indices[slab_place(by, outer, j, i)], n);
    if (row < 0)
      store_zero(picked, (int)type, at);
    else
      move_element(picked, at, x, slab_place(from, outer, row, i), (int)type);
  }
}

// Notes in `writers`, which starts as zeros, the last index that names each row.
KERNEL void claim_rows(ARRAY(const i64, indices), ARRAY(u32, writers), i64 n, i64 m) {
  SEEK(indices), SEEK(writers);
  FOR_EACH(j, m) {
    i64 row = row_named(indices[j], n);
    if (row >= 0) atomic_max(writers + row, (u32)j);
  }
}

KERNEL void scatter(ARRAY(u8, target), ARRAY(const i64, indices), ARRAY(const u32, writers),
                    ARRAY(const u8, values), i64 type, i64 n, i64 m, i64 inner, i64 count,
                    slab_strides to, slab_strides from) {
  SEEK(target), SEEK(indices), SEEK(writers), SEEK(values);
  FOR_EACH(at, count) {
    i64 line = at / inner, i = at - line * inner, outer = line / m, j = line - outer * m;
    i64 row = row_named(indices[j], n);
    if (row >= 0 && writers[row] == j)
      move_element(target, slab_place(to, outer, row, i), values, slab_place(from, outer, j, i),
                   (int)type);
  }
}

// Every thread must call this. Afterwards sums[t] is the total of the values of threads 0 to t.
FUNCTION void group_sums(i64 value, LOCAL i64 *sums) {
  int thread = thread_id();
  for (int step = 1; step <= GROUP_SIZE; step *= 2) {
    group_barrier();
    sums[thread] = value;
    group_barrier();
    if (thread >= step) value += sums[thread - step];
  }
}

// Each group has a stretch of `length`.
KERNEL void count_true(ARRAY(const u8, mask), ARRAY(i64, counts), i64 n, i64 length) {
  SEEK(mask), SEEK(counts);
  LOCAL_STORAGE i64 sums[GROUP_SIZE];
  i64 count = 0, end = smaller((group_x() + 1) * length, n);
  for (i64 i = group_x() * length + thread_id(); i < end; i += GROUP_SIZE) count += mask[i] != 0;
  group_sums(count, sums);
  if (thread_id() == 0) counts[group_x()] = sums[GROUP_SIZE - 1];
}

KERNEL void list_true(ARRAY(const u8, mask), ARRAY(const i64, counts), ARRAY(i64, positions), i64 n,
                      i64 length, i64 room) {
  SEEK(mask), SEEK(counts), SEEK(positions);
  LOCAL_STORAGE i64 sums[GROUP_SIZE];
  i64 before = 0, end = smaller((group_x() + 1) * length, n);
  for (i64 group = thread_id(); group < group_x(); group += GROUP_SIZE) before += counts[group];
  group_sums(before, sums);
  before = sums[GROUP_SIZE - 1];
  for (i64 tile = group_x() * length; tile < end; tile += GROUP_SIZE * MASK_BATCH) {
    i64 first = tile + thread_id() * MASK_BATCH, last = smaller(first + MASK_BATCH, end), own = 0;
    for (i64 i = first; i < last; i++) own += mask[i] != 0;
    group_sums(own, sums);
    i64 next = before + sums[thread_id()] - own;
    before += sums[GROUP_SIZE - 1];
    for (i64 i = first; i < last && next < room; i++)
      if (mask[i]) positions[next++] = i + 1;
  }
}

KERNEL void count_up(ARRAY(u64, target), i64 n, i64 first, i64 step) {
  SEEK(target);
  FOR_EACH(i, n) target[i] = (u64)first + (u64)i * (u64)step;
}
