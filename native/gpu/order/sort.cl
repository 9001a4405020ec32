// A merge sort. Tiles are sorted in local memory, and then runs are merged in pairs, each group
// making one tile of the output. A run keeps only its first k, so a small k soon leaves little to
// do.
#include "gpu/order/shape.h"
#include "math/order.h"

// Bitonic, in stretches of `width`. Equal keys keep the order of their slots.
FUNCTION void sort_in_place(LOCAL u64 *keys, LOCAL i32 *slots, int width) {
  for (int size = 2; size <= width; size *= 2) {
    for (int gap = size / 2; gap > 0; gap /= 2) {
      group_barrier();
      for (int i = thread_id(); i < SORT_TILE / 2; i += GROUP_SIZE) {
        int low = 2 * i - (i & (gap - 1)), high = low ^ (gap == size / 2 ? size - 1 : gap);
        u64 a = keys[low], b = keys[high];
        i32 a_slot = slots[low], b_slot = slots[high];
        if (a > b || (a == b && a_slot > b_slot))
          keys[low] = b, keys[high] = a, slots[low] = b_slot, slots[high] = a_slot;
      }
    }
  }
  group_barrier();
}

// Rows are cut into `pieces` of `width`, a power of two. Several short rows share a tile.
KERNEL void sort_tiles(ARRAY(const u8, x), ARRAY(u64, keys), ARRAY(i64, indices), i64 type,
                       i64 descending, i64 rows, i64 n, i64 width, i64 pieces) {
  SEEK(x), SEEK(keys), SEEK(indices);
  LOCAL_STORAGE u64 tile[SORT_TILE];
  LOCAL_STORAGE i32 slots[SORT_TILE];
  int span = (int)width;
  i64 first_row = group_x() * (SORT_TILE / span) / pieces, first = group_x() % pieces * span;
  for (int slot = thread_id(); slot < SORT_TILE; slot += GROUP_SIZE) {
    i64 row = first_row + slot / span, column = first + slot % span;
    tile[slot] = row < rows && column < n
                     ? key_of(x, (int)type, row * n + column, descending != 0, indices != 0)
                     : LAST_KEY;
    slots[slot] = slot % span;
  }
  sort_in_place(tile, slots, span);
  for (int slot = thread_id(); slot < SORT_TILE; slot += GROUP_SIZE) {
    i64 row = first_row + slot / span, column = first + slot % span;
    if (row >= rows || column >= n) continue;
    keys[row * n + column] = tile[slot];
    if (indices) indices[row * n + column] = first + slots[slot] + 1;
  }
}

// How many of the first `count` merged keys come from a.
FUNCTION i64 split_of(GLOBAL const u64 *a, i64 a_length, GLOBAL const u64 *b, i64 b_length,
                      i64 count) {
  i64 low = count > b_length ? count - b_length : 0, high = smaller(count, a_length);
  while (low < high) {
    i64 middle = (low + high) / 2;
    if (a[middle] <= b[count - 1 - middle])
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

FUNCTION int count_before(LOCAL const u64 *keys, int length, u64 key, bool with_equals) {
  int low = 0;
  for (int left = length; left > 0; left /= 2) {
    u64 middle = keys[low + left / 2];
    if (with_equals ? middle <= key : middle < key) low += left - left / 2;
  }
  return low;
}

// Each row has `pairs` of runs, and each pair makes up to `tiles` tiles.
KERNEL void merge_runs(ARRAY(const u64, keys), ARRAY(const i64, indices), ARRAY(u64, merged_keys),
                       ARRAY(i64, merged_indices), i64 n, i64 k, i64 run, i64 pairs, i64 tiles) {
  SEEK(keys), SEEK(indices), SEEK(merged_keys), SEEK(merged_indices);
  LOCAL_STORAGE u64 tile[SORT_TILE];
  LOCAL_STORAGE i64 splits[2];
  i64 column = group_x() / tiles % pairs * 2 * run, a = group_x() / tiles / pairs * n + column;
  i64 a_length = smaller(smaller(run, k), n - column), b = a + run;
  i64 b_length = n - column > run ? smaller(smaller(run, k), n - column - run) : 0;
  i64 length = smaller(a_length + b_length, k);
  i64 first = smaller(group_x() % tiles * SORT_TILE, length),
      end = smaller(first + SORT_TILE, length);
  if (thread_id() < 2)
    splits[thread_id()] =
        split_of(keys + a, a_length, keys + b, b_length, thread_id() ? end : first);
  group_barrier();
  // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): other threads wrote them
  int count = (int)(end - first), from_a = (int)(splits[1] - splits[0]);
  i64 a_first = a + splits[0], b_first = b + first - splits[0] - from_a;
  for (int slot = thread_id(); slot < count; slot += GROUP_SIZE)
    tile[slot] = keys[(slot < from_a ? a_first : b_first) + slot];
  group_barrier();
  for (int slot = thread_id(); slot < count; slot += GROUP_SIZE) {
    int rank = slot < from_a ? slot + count_before(tile + from_a, count - from_a, tile[slot], false)
                             : slot - from_a + count_before(tile, from_a, tile[slot], true);
    merged_keys[a + first + rank] = tile[slot];
    if (indices)
      merged_indices[a + first + rank] = indices[(slot < from_a ? a_first : b_first) + slot];
  }
}

KERNEL void write_ranks(ARRAY(const u8, x), ARRAY(const u64, keys), ARRAY(const i64, order),
                        ARRAY(u8, values), ARRAY(i64, indices), i64 type, i64 descending, i64 rows,
                        i64 n, i64 k) {
  SEEK(x), SEEK(keys), SEEK(order), SEEK(values), SEEK(indices);
  FOR_EACH(i, rows * k) {
    i64 row_start = i / k * n, at = row_start + i % k;
    if (indices) indices[i] = order[at];
    if (values && indices) move_element(values, i, x, row_start + order[at] - 1, (int)type);
    if (values && !indices) store_key(values, (int)type, i, keys[at], descending != 0);
  }
}

KERNEL void search_sorted(ARRAY(const u8, sorted), ARRAY(const u8, values), ARRAY(i64, positions),
                          i64 type, i64 n, i64 m, i64 right) {
  SEEK(sorted), SEEK(values), SEEK(positions);
  FOR_EACH(i, m) positions[i] = insertion_point(sorted, n, values, (int)type, i, right != 0);
}
