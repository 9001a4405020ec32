// The steps round the Fourier transforms of math/tsne_grid.h.
#include "core/host.h"
#include "cpu/kernel.h"
#include "math/tsne_grid.h"
#include "ops/tsne_checks.h"

enum { POINTS_PER_CHUNK = 1 << 12, POINTS_PER_TALLY = 1 << 13, MOST_TALLIES = 8 };

typedef struct {
  const accel_tsne_grid_spread_args *args;
  grid_frame frame;
  i64 *tallies; // a grid of mass units for each chunk of points
  i64 tally_count;
} spread_job;

static void spread_chunk(const void *data, accel_chunk chunk) {
  const spread_job *job = data;
  const real *y = accel_array_data(job->args->y);
  i64 side = job->args->side, *tally = job->tallies + chunk.index * side * side;
  grid_frame frame = job->frame;
  memset(tally, 0, (size_t)(side * side) * sizeof *tally);
  for (i64 row = chunk.begin; row < chunk.end; row++) {
    spline down = spline_at(frame, y + 2 * row, 0), across = spline_at(frame, y + 2 * row, 1);
    i64 *corner = tally + down.first * side + across.first;
    for (int i = 0; i < SPLINE_NODES; i++)
      for (int j = 0; j < SPLINE_NODES; j++)
        corner[i * side + j] += mass_units(down.weight[i] * across.weight[j]);
  }
}

static void fill_chunk(const void *data, accel_chunk chunk) {
  const spread_job *job = data;
  real *masses = accel_array_data(job->args->masses), *kernel = accel_array_data(job->args->kernel);
  i64 side = job->args->side, period = job->args->period;
  grid_frame frame = job->frame;
  for (i64 node = chunk.begin * side; node < chunk.end * side; node++) {
    i64 units = 0;
    for (i64 tally = 0; tally < job->tally_count; tally++)
      units += job->tallies[tally * side * side + node];
    masses[node] = (real)units / MASS_UNITS;
  }
  for (i64 row = chunk.begin; row < chunk.end; row++) {
    real *line = kernel + row * period;
    for (i32 column = 0; column < (i32)side; column++)
      line[column] = kernel_at(frame, (i32)row, column);
    for (i64 column = side; column < period; column++) line[column] = line[period - column];
  }
}

// Whole numbers add up the same in any order, so here the chunks may follow the threads.
CPU_OP(tsne_grid_spread) {
  ACCEL_TRY(tsne_check_grid(args->side, args->period));
  i64 side = args->side;
  i64 rows =
      accel_chunk_size(args->n, POINTS_PER_TALLY, accel_min(accel_get_threads(), MOST_TALLIES));
  i64 count = accel_divide_up(args->n, rows);
  ACCEL_SCOPED_ARRAY(tallies);
  ACCEL_TRY(accel_array_new(accel_cpu(), ACCEL_I64, 3, (i64[]){count, side, side}, &tallies));
  spread_job job = {args,
                    frame_of(accel_array_data(args->lowest), accel_array_data(args->highest), side),
                    accel_array_data(&tallies), count};
  ACCEL_TRY(accel_parallel_for(args->n, rows, 0, spread_chunk, &job));
  return accel_parallel_for(side, rows_per_chunk(4 * side), 0, fill_chunk, &job);
}

static void filter_chunk(const void *data, accel_chunk chunk) {
  const accel_tsne_grid_filter_args *args = data;
  real *spectrum = accel_array_data(args->spectrum);
  const real *response = accel_array_data(args->response);
  const real *sharpening = accel_array_data(args->sharpening);
  for (i64 row = chunk.begin; row < chunk.end; row++)
    for (i64 column = 0; column < args->side; column++) {
      i64 bin = row * args->side + column;
      real factor = response[bin] * (sharpening[row] * sharpening[column]);
      spectrum[2 * bin] *= factor, spectrum[2 * bin + 1] *= factor;
    }
}

CPU_OP(tsne_grid_filter) {
  ACCEL_TRY(tsne_check_grid(args->side, args->period));
  return accel_parallel_for(args->period, rows_per_chunk(args->side), 0, filter_chunk, args);
}

static void gather_chunk(const void *data, accel_chunk chunk) {
  const accel_tsne_grid_gather_args *args = data;
  const real *y = accel_array_data(args->y), *field = accel_array_data(args->field);
  real *pushes = accel_array_data(args->pushes), *crowding = accel_array_data(args->crowding);
  grid_frame frame =
      frame_of(accel_array_data(args->lowest), accel_array_data(args->highest), args->side);
  for (i64 row = chunk.begin; row < chunk.end; row++)
    crowding[row] = read_field(frame, field, args->period, args->n, y + 2 * row, pushes + 2 * row);
}

CPU_OP(tsne_grid_gather) {
  ACCEL_TRY(tsne_check_grid(args->side, args->period));
  return accel_parallel_for(args->n, POINTS_PER_CHUNK, 0, gather_chunk, args);
}
