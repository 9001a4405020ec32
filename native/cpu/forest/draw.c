#include "core/interrupt.h"
#include "cpu/kernel.h"
#include "math/forest_draws.h"

static void draw_samples(const void *job, accel_chunk chunk) {
  const accel_forest_draw_args *args = job;
  const i64 *keys = accel_array_data(args->keys), *ends = accel_optional_data(args->ends);
  for (i64 tree = chunk.begin; tree < chunk.end; tree++) {
    i32 *counts = (i32 *)accel_array_data(args->counts) + tree * args->n;
    memset(counts, 0, (size_t)args->n * sizeof *counts);
    for (i64 draw = 0; draw < args->draws; draw++) {
      if (draw % STREAM_CHUNK == 0 && accel_interrupted()) return;
      counts[drawn_row(keys[tree], draw, ends, args->n)]++;
    }
  }
}

CPU_OP(forest_draw) {
  if (args->draws > INT32_MAX) return accel_fail(ACCEL_INVALID, "forest_draw: too many draws");
  return accel_parallel_for(args->trees, rows_per_chunk(8 * args->draws), 0, draw_samples, args);
}
