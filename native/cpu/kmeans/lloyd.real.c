// The steps of Lloyd's algorithm.
#include "core/interrupt.h"
#include "cpu/kmeans/nearest.h"
#include "math/weights.h"

// A chunk's totals are worth keeping apart only if it has this many rows for each cluster.
enum { ROWS_PER_CLUSTER = 32 };

typedef struct {
  center_set set;
  const real *x, *weights;
  i64 *labels;
  real *costs;
  accum *partials; // per chunk: k rows of d offsets and a mass, then a count of changes
  i64 partial_size;
} pass_job;

ALWAYS_INLINE void add_offset(accum *restrict totals, const real *row, const real *center, i64 d,
                              accum weight) {
  i64 f = 0;
  for (; f + WIDE_LANES <= d; f += WIDE_LANES) {
    vaccum offset = vload_widened(row + f) - vload_widened(center + f);
    vstore_accum(totals + f, vload_accum(totals + f) + weight * offset);
  }
  for (; f < d; f++) totals[f] += weight * ((accum)row[f] - center[f]);
  totals[d] += weight;
}

static void pass_chunk(const void *data, accel_chunk chunk) {
  const pass_job job = *(const pass_job *)data;
  i64 d = job.set.d, changes = 0;
  accum *totals = job.partials ? job.partials + chunk.index * job.partial_size : NULL;
  if (totals) memset(totals, 0, (size_t)job.partial_size * sizeof(accum));
  for (i64 first = chunk.begin; first < chunk.end; first += PANEL_ROWS) {
    i64 nearest[PANEL_ROWS], end = accel_min(first + PANEL_ROWS, chunk.end);
    if ((first - chunk.begin) % (64 * PANEL_ROWS) == 0 && accel_interrupted()) return;
    find_nearest(&job.set, job.x + first * d, chunk.end - first, chunk.scratch, nearest);
    for (i64 i = first; i < end; i++) {
      i64 c = nearest[i - first];
      const real *row = job.x + i * d, *center = job.set.centers + c * d;
      if (totals) {
        changes += job.labels[i] != c + 1;
        add_offset(totals + c * (d + 1), row, center, d, weight_of(job.weights, i));
      }
      if (job.costs) job.costs[i] = (real)squared_distance(row, center, d);
      job.labels[i] = c + 1;
    }
  }
  if (totals) totals[job.partial_size - 1] = (accum)changes;
}

static i64 least_chunk_rows(i64 k, i64 d) {
  return 16 * rows_per_chunk(k * d + 64);
}

CPU_OP(kmeans_assign) {
  pass_job job = {.x = accel_array_data(args->x),
                  .labels = accel_array_data(args->labels),
                  .costs = accel_array_data(args->costs)};
  ACCEL_SCOPED_ARRAY(storage);
  ACCEL_TRY(prepare_centers(args->centers, &storage, &job.set));
  i64 rows = accel_round_up(least_chunk_rows(args->k, args->d), PANEL_ROWS);
  return accel_parallel_for(args->n, rows, nearest_scratch_bytes(&job.set), pass_chunk, &job);
}

static void combine_partials(const accel_kmeans_accumulate_args *args, const pass_job *job,
                             i64 chunks) {
  accum *restrict totals = job->partials;
  if (chunks == 0) memset(totals, 0, (size_t)job->partial_size * sizeof(accum));
  for (i64 chunk = 1; chunk < chunks; chunk++)
    for (i64 i = 0; i < job->partial_size; i++) totals[i] += totals[chunk * job->partial_size + i];
  real *offsets = accel_array_data(args->offsets), *masses = accel_array_data(args->masses);
  for (i64 c = 0, d = args->d; c < args->k; c++) {
    for (i64 f = 0; f < d; f++) offsets[c * d + f] = (real)totals[c * (d + 1) + f];
    masses[c] = (real)totals[c * (d + 1) + d];
  }
  *(i32 *)accel_array_data(args->changed) = totals[job->partial_size - 1] > 0;
}

CPU_OP(kmeans_accumulate) {
  pass_job job = {.x = accel_array_data(args->x),
                  .weights = accel_array_data(args->weights),
                  .labels = accel_array_data(args->labels),
                  .costs = accel_array_data(args->costs),
                  .partial_size = accel_round_up(args->k * (args->d + 1) + 1, 8)};
  i64 smallest = accel_max(least_chunk_rows(args->k, args->d), ROWS_PER_CLUSTER * args->k);
  i64 rows = accel_round_up(accel_chunk_size(args->n, smallest, MAX_PARTIALS / 2), PANEL_ROWS);
  i64 chunks = accel_divide_up(args->n, rows);
  ACCEL_SCOPED_ARRAY(storage);
  ACCEL_SCOPED_ARRAY(partials);
  ACCEL_TRY(prepare_centers(args->centers, &storage, &job.set));
  ACCEL_TRY(
      accel_vector_new(accel_cpu(), ACCEL_F64, accel_max(chunks, 1) * job.partial_size, &partials));
  job.partials = accel_array_data(&partials);
  ACCEL_TRY(accel_parallel_for(args->n, rows, nearest_scratch_bytes(&job.set), pass_chunk, &job));
  combine_partials(args, &job, chunks);
  return ACCEL_OK;
}

CPU_OP(kmeans_update) {
  real *centers = accel_array_data(args->centers);
  const real *offsets = accel_array_data(args->offsets), *masses = accel_array_data(args->masses);
  *args->relabelled = *(const i32 *)accel_array_data(args->changed);
  *args->empty = 0;
  *args->shift = 0;
  for (i64 c = 0; c < args->k; c++) *args->empty += !(masses[c] > 0);
  if (*args->empty > 0 && !args->despite_empty) return ACCEL_OK;
  for (i64 c = 0; c < args->k; c++) {
    for (i64 at = c * args->d; at < (c + 1) * args->d && masses[c] > 0; at++) {
      real moved = centers[at] + offsets[at] / masses[c];
      *args->shift += ((accum)moved - centers[at]) * ((accum)moved - centers[at]);
      centers[at] = moved;
    }
  }
  return ACCEL_OK;
}
