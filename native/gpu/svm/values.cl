#include "gpu/svm/tile.clh"
#include "math/svm_classes.h"

KERNEL void kernel_matrix(ARRAY(const real, x), ARRAY(const real, y), ARRAY(real, matrix), i64 n,
                          i64 m, i64 d, FUNCTION_PARAMETERS) {
  SEEK(x), SEEK(y), SEEK(matrix);
  LOCAL_STORAGE tile_stage stage;
  i64 across = (m + TILE - 1) / TILE;
  i64 top = group_x() / across * TILE, left = group_x() % across * TILE;
  patch values;
  kernel_tile(function_of(form, gamma, coef0, degree), &stage, list_of(x, 0, n, n), top,
              list_of(y, 0, m, m), left, d, &values);
  FOR_PATCH(i, j) {
    i64 row = top + patch_a(i), column = left + patch_b(j);
    if (row < n && column < m) matrix[row * m + column] = values.at[i][j];
  }
}

// A group takes a tile of rows from `start` on. Its first TILE threads each keep one row's totals.
KERNEL void kernel_expansion(ARRAY(const real, x), ARRAY(const real, vectors),
                             ARRAY(const i64, support), ARRAY(const real, coefficients),
                             ARRAY(const i64, counts), ARRAY(const real, offsets),
                             ARRAY(accum, totals), ARRAY(real, sums), i64 start, i64 n, i64 d,
                             i64 m, i64 t, i64 width, i64 skip_self, FUNCTION_PARAMETERS) {
  SEEK(x), SEEK(vectors), SEEK(support), SEEK(coefficients), SEEK(counts), SEEK(offsets);
  SEEK(totals), SEEK(sums);
  LOCAL_STORAGE tile_stage stage;
  LOCAL_STORAGE tile_sums shares;
  i64 top = start + group_x() * TILE, classes = counts ? t + 1 : 1;
  bool keeps_row = thread_id() < TILE && top + thread_id() < n;
  GLOBAL accum *own_totals = totals + group_x() * width * TILE + thread_id() % TILE;
  for (i64 sum = 0; sum < width && keeps_row; sum++) own_totals[sum * TILE] = 0;
  row_list others = list_of(vectors, vectors ? 0 : support, vectors ? m : d, 0);
  for (i64 own = 0; own < classes; own++) {
    i64 first = others.count;
    others.count += counts ? clamp_count(counts[own], m - first) : m;
    for (; first < others.count; first += TILE) {
      patch values;
      kernel_tile(function_of(form, gamma, coef0, degree), &stage, list_of(x, 0, n, n), top, others,
                  first, d, &values);
      FOR_PATCH(i, j) {
        if (skip_self && top + patch_a(i) == first + patch_b(j)) values.at[i][j] = 0;
      }
      for (i64 rival = 0; rival < t; rival++) {
        patch_sums part = {{0}};
        UNROLL
        for (int j = 0; j < PATCH; j++) {
          i64 at = first + patch_b(j);
          if (at < others.count) weigh_column(&values, j, coefficients[rival * m + at], &part);
        }
        accum total = sum_across(part, &shares);
        i64 sum = counts ? pair_with_rival(own, rival, classes) : rival;
        if (keeps_row) own_totals[sum * TILE] += total;
      }
    }
  }
  for (i64 sum = 0; sum < width && keeps_row; sum++)
    sums[(top + thread_id()) * width + sum] = (real)(own_totals[sum * TILE] + offsets[sum]);
}
