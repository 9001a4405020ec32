#include "cpu/simd.h"
#include "math/density_grid.h"
#include "ops/density_plans.h"

enum { BATCH = 8, PIECE_BITS = 8 };

typedef struct {
  const accel_density_cells_args *args;
  u64 spread[1 << PIECE_BITS];
} cell_job;

// The searches of several rows go in step, so that their reads overlap.
static void add_axis(const cell_job *job, int axis, i64 first, i64 rows) {
  const accel_density_cells_args *args = job->args;
  const i64 *columns = accel_array_data(args->columns);
  const real *x = accel_array_data(args->x), *knots = accel_array_data(args->knots);
  u64 *cells = accel_array_data(args->cells);
  i64 column = index_among(columns[axis], args->d), at[BATCH];
  real values[BATCH];
  UNROLLED for (int i = 0; i < BATCH; i++) {
    values[i] = x[(first + accel_min(i, rows - 1)) * args->d + column];
    at[i] = axis * args->knot_count;
  }
  for (i64 span = args->knot_count - 1; span > 1; span -= span / 2) {
    UNROLLED for (int i = 0; i < BATCH; i++) at[i] = narrow_knots(knots, at[i], span, values[i]);
  }
  const real *places = accel_array_data(args->places);
  int bits = (int)args->bits, axes = (int)args->axes;
  for (i64 i = 0; i < accel_min(rows, BATCH); i++) {
    u32 cell = cell_after(knots, places, at[i], bits, values[i]);
    for (int bit = 0; bit < bits; bit += PIECE_BITS)
      cells[first + i] |= job->spread[cell >> bit & ((1 << PIECE_BITS) - 1)] << (bit * axes + axis);
  }
}

static void find_cells(const void *data, accel_chunk chunk) {
  const cell_job *job = data;
  u64 *cells = accel_array_data(job->args->cells);
  memset(cells + chunk.begin, 0, (size_t)(chunk.end - chunk.begin) * sizeof *cells);
  for (int axis = 0; axis < job->args->axes; axis++)
    for (i64 row = chunk.begin; row < chunk.end; row += BATCH)
      add_axis(job, axis, row, chunk.end - row);
}

CPU_OP(density_cells) {
  ACCEL_TRY(check_cells(args));
  cell_job job = {args};
  for (u32 piece = 0; piece < 1 << PIECE_BITS; piece++)
    job.spread[piece] = spread_bits(piece, (int)accel_min(args->bits, PIECE_BITS), (int)args->axes);
  return accel_parallel_for(args->n, rows_per_chunk(16 * args->axes), 0, find_cells, &job);
}

typedef struct {
  const accel_density_boxes_args *args;
  box_tree tree;
  i64 level;
} box_job;

static void fill_boxes(const void *data, accel_chunk chunk) {
  box_job job = *(const box_job *)data;
  const real *x = accel_array_data(job.args->x);
  const i64 *order = accel_array_data(job.args->order);
  real *boxes = accel_array_data(job.args->boxes);
  for (i64 item = chunk.begin; item < chunk.end; item++)
    for (i64 f = 0; f < job.tree.d; f++) fill_box(&job.tree, x, order, boxes, job.level, item, f);
}

CPU_OP(density_boxes) {
  box_job job = {args};
  ACCEL_TRY(plan_boxes(args, &job.tree));
  for (; job.level < job.tree.levels; job.level++)
    ACCEL_TRY(accel_parallel_for(items_at(args->n, job.level + 1) * FAN,
                                 rows_per_chunk(FAN * args->d) * FAN, 0, fill_boxes, &job));
  return ACCEL_OK;
}
