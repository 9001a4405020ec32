#include "cpu/svm/values.h"
#include "math/svm_classes.h"

static void matrix_chunk(const void *job, accel_chunk chunk) {
  const accel_kernel_matrix_args *args = job;
  row_list own = {accel_array_data(args->x), NULL, args->n, args->n};
  row_list others = {accel_array_data(args->y), NULL, args->m, args->m};
  real *values = accel_array_data(args->values);
  for (i64 row = chunk.begin; row < chunk.end; row += PANEL_ROWS) {
    kernel_panel panel = panel_of(FUNCTION_OF(args), own, row, args->d, chunk.scratch);
    for (i64 first = 0; first < args->m; first += BLOCK_ROWS) {
      i64 count = kernel_block(&panel, others, first);
      for (i64 lane = 0; lane < accel_min(PANEL_ROWS, chunk.end - row); lane++)
        for (i64 j = 0; j < count; j++)
          values[(row + lane) * args->m + first + j] = column_values(panel.values + j)[lane];
    }
  }
}

CPU_OP(kernel_matrix) {
  if (args->form == FORM_PRECOMPUTED)
    return accel_fail(ACCEL_INVALID, "kernel_matrix: a precomputed kernel is its own matrix");
  return accel_parallel_for(args->n, panel_chunk(args->m, args->d),
                            panel_bytes(args->form, args->d), matrix_chunk, args);
}

// `totals` has a column of the panel's rows for each sum.
static void expand_panel(const accel_kernel_expansion_args *args, const kernel_panel *panel,
                         i64 top, accum *totals) {
  const real *coefficients = accel_array_data(args->coefficients);
  const i64 *counts = accel_optional_data(args->counts);
  row_list vectors = {accel_optional_data(args->vectors), NULL, args->m, 0};
  if (!vectors.rows) vectors = (row_list){NULL, accel_optional_data(args->support), args->d, 0};
  for (i64 own = 0; own < (counts ? args->classes : 1); own++) {
    i64 first = vectors.count;
    vectors.count += counts ? clamp_count(counts[own], args->m - first) : args->m;
    for (; first < vectors.count; first += BLOCK_ROWS) {
      i64 count = kernel_block(panel, vectors, first);
      i64 end = args->skip_self ? accel_min(top + PANEL_ROWS, first + count) : 0;
      for (i64 row = accel_max(top, first); row < end; row++)
        column_values(panel->values + row - first)[row - top] = 0;
      for (i64 rival = 0; rival < args->t; rival++) {
        i64 sum = counts ? pair_with_rival(own, rival, args->classes) : rival;
        accum weights[BLOCK_ROWS];
        for (i64 j = 0; j < count; j++) weights[j] = coefficients[rival * args->m + first + j];
        weigh_block(panel, count, weights, totals + sum * PANEL_ROWS);
      }
    }
  }
}

static void expansion_chunk(const void *job, accel_chunk chunk) {
  const accel_kernel_expansion_args *args = job;
  row_list own = {accel_array_data(args->x), NULL, args->n, args->n};
  const real *offsets = accel_array_data(args->offsets);
  real *sums = accel_array_data(args->sums);
  accum *totals = (accum *)((char *)chunk.scratch + panel_bytes(args->form, args->d));
  for (i64 row = chunk.begin; row < chunk.end; row += PANEL_ROWS) {
    kernel_panel panel = panel_of(FUNCTION_OF(args), own, row, args->d, chunk.scratch);
    memset(totals, 0, (size_t)args->width * PANEL_ROWS * sizeof(accum));
    expand_panel(args, &panel, row, totals);
    for (i64 lane = 0; lane < accel_min(PANEL_ROWS, chunk.end - row); lane++)
      for (i64 j = 0; j < args->width; j++)
        sums[(row + lane) * args->width + j] = (real)(totals[j * PANEL_ROWS + lane] + offsets[j]);
  }
}

CPU_OP(kernel_expansion) {
  if (!expansion_fits(args->form, args->vectors, args->t, args->classes, args->width) ||
      (args->counts && args->classes == 0))
    return accel_fail(ACCEL_INVALID, "kernel_expansion: its arrays do not go together");
  i64 scratch = panel_bytes(args->form, args->d) + args->width * PANEL_ROWS * (i64)sizeof(accum);
  return accel_parallel_for(args->n, panel_chunk(args->m, args->d), scratch, expansion_chunk, args);
}
