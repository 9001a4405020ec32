// The bells, the exact repulsion and the step.
#include "cpu/tsne/map.h"
#include "math/tsne_bell.h"

enum { MOVES_PER_CHUNK = 1 << 15 };

static void calibrate_chunk(const void *data, accel_chunk chunk) {
  const accel_tsne_calibrate_args *args = data;
  const real *distances = accel_array_data(args->distances);
  real *bells = accel_array_data(args->bells);
  for (i64 row = chunk.begin; row < chunk.end; row++)
    fit_bell(distances + row * args->k, args->k, args->perplexity, bells + row, args->n);
}

CPU_OP(tsne_calibrate) {
  return accel_parallel_for(args->n, rows_per_chunk(8 * args->k), 0, calibrate_chunk, args);
}

ALWAYS_INLINE void repel_from_rows(repelled *targets, const real *y, i64 begin, i64 end, int c) {
  for (i64 row = begin; row < end; row++) {
    UNROLLED for (int v = 0; v < REPELLED_VECTORS; v++) {
      repel_from(targets + v, point_of(y, row, c), vsplat(1), c);
    }
  }
}

ALWAYS_INLINE void repel_rows(const accel_tsne_repel_args *args, i64 first, int c) {
  const real *y = accel_array_data(args->y);
  real *pushes = accel_array_data(args->pushes), *crowding = accel_array_data(args->crowding);
  i64 count = accel_min(REPELLED_POINTS, args->n - first);
  real points[MAP_AXES][REPELLED_POINTS] = {0};
  for (int i = 0; i < count; i++)
    for (int axis = 0; axis < c; axis++) points[axis][i] = y[(first + i) * c + axis];
  repelled targets[REPELLED_VECTORS];
  UNROLLED for (int v = 0; v < REPELLED_VECTORS; v++) {
    targets[v] = start_repelled(&points[0][v * LANES], REPELLED_POINTS, 0, c);
  }
  repel_from_rows(targets, y, 0, first, c);
  for (int i = 0; i < count; i++) {
    UNROLLED for (int v = 0; v < REPELLED_VECTORS; v++) {
      vint is_other = lane_numbers() != i - v * LANES;
      repel_from(targets + v, point_of(y, first + i, c), (vreal)((vint)vsplat(1) & is_other), c);
    }
  }
  repel_from_rows(targets, y, first + count, args->n, c);
  repelled_sums sums;
  unpack_repelled(targets, &sums, c);
  for (i64 i = 0; i < count; i++) {
    for (int axis = 0; axis < c; axis++) pushes[(first + i) * c + axis] = sums.push[axis][i];
    crowding[first + i] = sums.crowding[i];
  }
}

static void repel_chunk(const void *data, accel_chunk chunk) {
  const accel_tsne_repel_args *args = data;
  for (i64 first = chunk.begin; first < chunk.end; first += REPELLED_POINTS)
    args->c == 2 ? repel_rows(args, first, 2) : repel_rows(args, first, 3);
}

CPU_OP(tsne_repel) {
  ACCEL_TRY(tsne_check_axes(args->c));
  i64 rows = accel_round_up(rows_per_chunk(args->n), REPELLED_POINTS);
  return accel_parallel_for(args->n, rows, 0, repel_chunk, args);
}

static void move_chunk(const void *data, accel_chunk chunk) {
  const accel_tsne_move_args *args = data;
  real *restrict y = accel_array_data(args->y), *restrict pulls = accel_array_data(args->pulls);
  real *restrict velocity = accel_array_data(args->velocity);
  real *restrict gains = accel_array_data(args->gains);
  const real *restrict pushes = accel_array_data(args->pushes);
  real total = *(const real *)accel_array_data(args->total);
  descent_pace pace = {(real)args->exaggeration, (real)args->momentum, (real)args->rate};
  int c = (int)args->c;
  for (i64 i = chunk.begin; i < chunk.end; i++)
    descend(y + i, velocity + i, gains + i, pulls + i, pushes[i], total, c, pace);
}

CPU_OP(tsne_move) {
  ACCEL_TRY(tsne_check_axes(args->c));
  return accel_parallel_for(args->n * args->c, MOVES_PER_CHUNK, 0, move_chunk, args);
}
