#include "gpu/forest/shape.h"
#include "math/forest_walk.h"

// Neighbouring threads take neighbouring rows down one tree, whose top they then share. The leaves
// of `count` rows from `first` go to reached[row * row_step + tree * tree_step], 0 if it was seen.
KERNEL void forest_walk(ARRAY(const real, x), ARRAY(const i64, ends),
                        ARRAY(const tree_split, splits), ARRAY(const real, thresholds),
                        ARRAY(const u8, seen), ARRAY(i64, reached), i64 n, i64 d, i64 trees,
                        i64 split_count, i64 first, i64 count, i64 row_step, i64 tree_step) {
  SEEK(x), SEEK(ends), SEEK_RECORDS(const tree_split, splits), SEEK(thresholds), SEEK(seen),
      SEEK(reached);
  FOR_EACH(item, trees * count) {
    i64 t = item / count, row = item % count;
    tree_extent tree = extent_of(ends, t, split_count);
    bool is_skipped = seen && seen[t * n + first + row];
    i32 at = 0, next = 1;
    while (!is_skipped && leads_on(at, next, tree.splits)) {
      at = next;
      i64 split = tree.first_split + at - 1;
      real value = x[(first + row) * d + column_of(splits[split].column, (u32)d)];
      next = splits[split].next[BRANCH_FOR(value, thresholds[split])];
    }
    reached[row * row_step + t * tree_step] = is_skipped ? 0 : leaf_of(next, tree.splits) + 1;
  }
}

// A thread for each channel of each row. `reached` has a line of `count` for each tree.
KERNEL void forest_average(ARRAY(const i64, reached), ARRAY(const i64, ends),
                           ARRAY(const real, leaves), ARRAY(real, means), i64 trees,
                           i64 split_count, i64 width, i64 first, i64 count) {
  SEEK(reached), SEEK(ends), SEEK(leaves), SEEK(means);
  FOR_EACH(item, count * width) {
    accum sum = 0;
    i64 votes = 0;
    for (i64 t = 0; t < trees; t++) {
      i64 leaf = reached[t * count + item / width];
      if (leaf == 0) continue;
      sum += leaves[(extent_of(ends, t, split_count).first_leaf + leaf - 1) * width + item % width];
      votes++;
    }
    means[first * width + item] = votes ? (real)(sum / (accum)votes) : 0;
  }
}
