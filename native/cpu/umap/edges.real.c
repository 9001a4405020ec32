#include "cpu/kernel.h"
#include "math/umap.h"

enum { WORK_PER_NEIGHBOR = 64, TILE_ROWS = 64, TILES_PER_CHUNK = 16 };

static void memberships_chunk(const void *job, accel_chunk chunk) {
  const accel_umap_memberships_args *args = job;
  const real *distances = accel_array_data(args->distances);
  real *weights = accel_array_data(args->weights);
  for (i64 row = chunk.begin; row < chunk.end; row++)
    find_memberships(distances + row * args->k, args->k, (real)args->connectivity,
                     args->from_outside, weights + row * args->k);
}

CPU_OP(umap_memberships) {
  return accel_parallel_for(args->n, rows_per_chunk(args->k * WORK_PER_NEIGHBOR), 0,
                            memberships_chunk, args);
}

typedef i32 tile_line[TILE_ROWS];

// Each entry marks the draw in which it begins, and the last mark stands. So the only branch that
// depends on the data is the end of a row.
static void mark_row(const accel_umap_draws_args *args, i64 row, tile_line *marks, i64 lane) {
  const i32 *columns = accel_array_data(args->columns);
  const real *weights = accel_array_data(args->weights);
  entry_span span = entries_of(accel_array_data(args->starts), row, args->e);
  real total = total_of(weights, span), passed = 0, phase = (real)args->phase;
  i64 draw = 0, count = args->count;
  for (i64 at = span.first; at < span.end; at++) {
    marks[draw][lane] = columns[at];
    passed += weights[at];
    draw = draws_within(passed, total, count, phase);
  }
}

static void draws_chunk(const void *job, accel_chunk chunk) {
  const accel_umap_draws_args *args = job;
  i32 *drawn = accel_array_data(args->drawn);
  tile_line *marks = chunk.scratch;
  for (i64 first = chunk.begin; first < chunk.end; first += TILE_ROWS) {
    i64 rows = accel_min(TILE_ROWS, chunk.end - first);
    memset(marks, 0, (size_t)args->count * sizeof *marks);
    for (i64 lane = 0; lane < rows; lane++) mark_row(args, first + lane, marks, lane);
    tile_line latest = {0};
    for (i64 draw = 0; draw < args->count; draw++) {
      for (int lane = 0; lane < TILE_ROWS; lane++)
        latest[lane] = marks[draw][lane] ? marks[draw][lane] : latest[lane];
      memcpy(drawn + draw * args->n + first, latest, (size_t)rows * sizeof(i32));
    }
  }
}

CPU_OP(umap_draws) {
  if (!sparse_fits(args->bounds, args->n))
    return accel_fail(ACCEL_INVALID, "umap_draws: its arrays do not go together");
  return accel_parallel_for(args->n, (i64)TILES_PER_CHUNK * TILE_ROWS,
                            (args->count + 1) * (i64)sizeof(tile_line), draws_chunk, args);
}
