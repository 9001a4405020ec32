// The steps of k-means++.
#include "cpu/distance/tile.h"
#include "math/weights.h"

typedef struct {
  const accel_kmeans_try_seeds_args *args;
  accum *partials; // a total per chunk and seed
} try_job;

static void try_chunk(const void *data, accel_chunk chunk) {
  const try_job *job = data;
  const accel_kmeans_try_seeds_args *args = job->args;
  const real *x = accel_array_data(args->x), *seeds = accel_array_data(args->seeds);
  const real *weights = accel_optional_data(args->weights), *costs = accel_array_data(args->costs);
  i64 d = args->d;
  panel_column *panel = chunk.scratch;
  vaccum *totals = (vaccum *)(panel + d);
  memset(totals, 0, (size_t)args->trials * sizeof *totals);
  for (i64 first = chunk.begin; first < chunk.end; first += PANEL_ROWS) {
    i64 rows = accel_min(PANEL_ROWS, chunk.end - first);
    pack_panel(x + first * d, rows, d, NULL, panel);
    panel_column current = {{{0}}};
    accum shares[PANEL_ROWS] = {0};
    for (i64 i = 0; i < rows; i++) {
      column_values(&current)[i] = costs[first + i];
      shares[i] = weight_of(weights, first + i);
    }
    for (i64 trial = 0; trial < args->trials; trial++) {
      panel_column tried = fold_panel(FOLD_SQUARES, panel, seeds + trial * d, d);
      for (int v = 0; v < PANEL_VECTORS; v++) tried.part[v] = vmin(tried.part[v], current.part[v]);
      for (int i = 0; i < PANEL_ROWS; i += WIDE_LANES)
        totals[trial] += vload_widened(column_values(&tried) + i) * vload_accum(shares + i);
    }
  }
  for (i64 trial = 0; trial < args->trials; trial++)
    job->partials[chunk.index * args->trials + trial] = vsum_accum(totals[trial]);
}

CPU_OP(kmeans_try_seeds) {
  i64 rows = accel_chunk_size(args->n, rows_per_chunk(args->d), MAX_PARTIALS);
  rows = accel_round_up(rows, PANEL_ROWS);
  i64 chunks = accel_divide_up(args->n, rows);
  ACCEL_SCOPED_ARRAY(partials);
  ACCEL_TRY(accel_vector_new(accel_cpu(), ACCEL_F64, chunks * args->trials, &partials));
  try_job job = {args, accel_array_data(&partials)};
  i64 scratch = args->d * (i64)sizeof(panel_column) + args->trials * (i64)sizeof(vaccum);
  ACCEL_TRY(accel_parallel_for(args->n, rows, scratch, try_chunk, &job));
  for (i64 trial = 0; trial < args->trials; trial++) {
    accum total = 0;
    for (i64 chunk = 0; chunk < chunks; chunk++)
      total += job.partials[chunk * args->trials + trial];
    ((real *)accel_array_data(args->totals))[trial] = (real)total;
  }
  return ACCEL_OK;
}

static void add_chunk(const void *job, accel_chunk chunk) {
  const accel_kmeans_add_seed_args *args = job;
  const real *x = accel_array_data(args->x), *seed = accel_array_data(args->seed);
  real *costs = accel_array_data(args->costs);
  for (i64 first = chunk.begin; first < chunk.end; first += PANEL_ROWS) {
    i64 rows = accel_min(PANEL_ROWS, chunk.end - first);
    pack_panel(x + first * args->d, rows, args->d, NULL, chunk.scratch);
    panel_column tried = fold_panel(FOLD_SQUARES, chunk.scratch, seed, args->d);
    const real *values = column_values(&tried);
    for (i64 i = 0; i < rows; i++)
      costs[first + i] = values[i] < costs[first + i] ? values[i] : costs[first + i];
  }
}

CPU_OP(kmeans_add_seed) {
  return accel_parallel_for(args->n, accel_round_up(rows_per_chunk(args->d), PANEL_ROWS),
                            args->d * (i64)sizeof(panel_column), add_chunk, args);
}
