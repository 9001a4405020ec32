// The parts of the solver's round that evaluate the kernel. In each grid, y is the problem.
#include "gpu/svm/tile.clh"
#include "math/svm_dual.h"

// The rows of the members, or 0.
KERNEL void svm_member_rows(ARRAY(const i64, members), ARRAY(const i64, rows), ARRAY(i64, picks),
                            i64 length, i64 size) {
  SEEK(members), SEEK(rows), SEEK(picks);
  FOR_EACH(place, size) {
    i64 own = members[group_y() * size + place];
    picks[group_y() * size + place] =
        own < 1 || own > length ? 0 : rows[group_y() * length + own - 1];
  }
}

// The matrix is stored turned, so that a step reads what the residuals' update will.
KERNEL void svm_gram(ARRAY(const real, x), ARRAY(const i64, picks), ARRAY(const accum, plan),
                     ARRAY(real, grams), i64 n, i64 d, i64 size, FUNCTION_PARAMETERS) {
  SEEK(x), SEEK(picks), SEEK(plan), SEEK(grams);
  LOCAL_STORAGE tile_stage stage;
  i64 across = (size + TILE - 1) / TILE;
  i64 top = group_x() / across * TILE, left = group_x() % across * TILE;
  bool is_needed = plan[group_y() * PLAN_COLUMNS + PLAN_STEPS] > 0;
  row_list members = list_of(x, picks + group_y() * size, n, size);
  patch values;
  kernel_tile(function_of(is_needed ? form : FORM_LINEAR, gamma, coef0, degree), &stage, members,
              left, members, top, is_needed ? d : 0, &values);
  FOR_PATCH(i, j) {
    i64 row = top + patch_b(j), column = left + patch_a(i);
    if (row < size && column < size)
      grams[(group_y() * size + row) * size + column] = values.at[i][j];
  }
}

KERNEL void svm_residuals(ARRAY(const real, x), ARRAY(const i64, rows), ARRAY(const i64, picks),
                          ARRAY(const accum, changes), ARRAY(const i64, counts),
                          ARRAY(accum, residuals), i64 n, i64 d, i64 length, i64 size,
                          FUNCTION_PARAMETERS) {
  SEEK(x), SEEK(rows), SEEK(picks), SEEK(changes), SEEK(counts), SEEK(residuals);
  LOCAL_STORAGE tile_stage stage;
  LOCAL_STORAGE tile_sums shares;
  i64 top = group_x() * TILE;
  row_list own = list_of(x, rows + group_y() * length, n, length);
  row_list moved =
      list_of(x, picks + group_y() * size, n, own.picks[top] == 0 ? 0 : counts[group_y()]);
  patch_sums part = {{0}};
  for (i64 first = 0; first < moved.count; first += TILE) {
    patch values;
    kernel_tile(function_of(form, gamma, coef0, degree), &stage, own, top, moved, first, d,
                &values);
    UNROLL
    for (int j = 0; j < PATCH; j++) {
      i64 at = first + patch_b(j);
      if (at < moved.count) weigh_column(&values, j, changes[group_y() * size + at], &part);
    }
  }
  accum total = sum_across(part, &shares);
  i64 variable = top + thread_id();
  if (thread_id() < TILE && variable < length && own.picks[variable] != 0)
    residuals[group_y() * length + variable] -= total;
}
