// The steps of Lloyd's algorithm.
#include "core/interrupt.h"
#include "cpu/kmeans/nearest.h"
#include "math/weights.h"

// Offsets are summed in the element type for a batch of rows, which is short enough to lose nothing
// that matters, and then carried into f64. Both sizes keep that carrying a small part of the work.
enum { BATCH_ROWS_PER_CLUSTER = 16, LEAST_BATCH_ROWS = 512, BATCHES_PER_CHUNK = 8 };

typedef struct {
  center_set set;
  const real *x, *weights;
  i64 *labels;
  real *costs;
  accum *partials; // per chunk: k * d offsets, k masses, then a count of changed labels
  i64 partial_size;
} pass_job;

static i64 batch_rows(i64 k) {
  return accel_round_up(accel_max(BATCH_ROWS_PER_CLUSTER * k, LEAST_BATCH_ROWS), PANEL_ROWS);
}

ALWAYS_INLINE void add_offset(real *restrict sums, const real *row, const real *center, i64 d,
                              real weight) {
  i64 f = 0;
  for (; f + 2 * LANES <= d; f += 2 * LANES) {
    vreal first = vload(row + f) - vload(center + f);
    vreal second = vload(row + f + LANES) - vload(center + f + LANES);
    vstore(sums + f, vload(sums + f) + weight * first);
    vstore(sums + f + LANES, vload(sums + f + LANES) + weight * second);
  }
  for (; f < d; f++) sums[f] += weight * (row[f] - center[f]);
}

// Returns how many labels changed, if there were `old` ones.
static i64 label_rows(const pass_job job, accel_chunk chunk, i64 begin, i64 end, bool old) {
  i64 d = job.set.d, changes = 0;
  for (i64 first = begin; first < end; first += PANEL_ROWS) {
    i64 nearest[PANEL_ROWS] = {0}, rows = accel_min(PANEL_ROWS, end - first);
    find_nearest(&job.set, job.x + first * d, chunk.end - first, chunk.scratch, nearest);
    for (i64 i = 0; i < rows && old; i++) changes += job.labels[first + i] != nearest[i] + 1;
    for (i64 i = 0; i < rows; i++) job.labels[first + i] = nearest[i] + 1;
    for (i64 i = first; i < first + rows && job.costs; i++)
      job.costs[i] =
          (real)squared_distance(job.x + i * d, job.set.centers + nearest[i - first] * d, d);
  }
  return changes;
}

// Kept apart from the labelling, so that each has the first-level cache to itself.
static void add_rows(const pass_job job, i64 begin, i64 end, real *restrict sums,
                     accum *restrict masses) {
  for (i64 i = begin, d = job.set.d; i < end; i++) {
    i64 c = job.labels[i] - 1;
    real weight = job.weights ? job.weights[i] : 1;
    masses[c] += weight;
    add_offset(sums + c * d, job.x + i * d, job.set.centers + c * d, d, weight);
  }
}

static void assign_chunk(const void *job, accel_chunk chunk) {
  label_rows(*(const pass_job *)job, chunk, chunk.begin, chunk.end, false);
}

CPU_OP(kmeans_assign) {
  pass_job job = {.x = accel_array_data(args->x),
                  .labels = accel_array_data(args->labels),
                  .costs = accel_optional_data(args->costs)};
  ACCEL_SCOPED_ARRAY(storage);
  ACCEL_TRY(prepare_centers(args->centers, &storage, &job.set));
  i64 rows = accel_round_up(16 * rows_per_chunk(args->k * args->d + 64), PANEL_ROWS);
  return accel_parallel_for(args->n, rows, nearest_scratch_bytes(&job.set), assign_chunk, &job);
}

static void accumulate_chunk(const void *data, accel_chunk chunk) {
  const pass_job *job = data;
  i64 cells = job->set.k * job->set.d, rows = batch_rows(job->set.k), changes = 0;
  real *sums = (real *)((char *)chunk.scratch + nearest_scratch_bytes(&job->set));
  accum *totals = job->partials + chunk.index * job->partial_size;
  memset(totals, 0, (size_t)job->partial_size * sizeof(accum));
  for (i64 begin = chunk.begin; begin < chunk.end && !accel_interrupted(); begin += rows) {
    memset(sums, 0, (size_t)cells * sizeof(real));
    changes += label_rows(*job, chunk, begin, accel_min(begin + rows, chunk.end), true);
    add_rows(*job, begin, accel_min(begin + rows, chunk.end), sums, totals + cells);
    for (i64 cell = 0; cell < cells; cell++) totals[cell] += sums[cell];
  }
  totals[job->partial_size - 1] = (accum)changes;
}

typedef struct {
  const accel_kmeans_accumulate_args *args;
  accum *partials;
  i64 size, chunks;
} combine_job;

static void combine_chunk(const void *data, accel_chunk chunk) {
  const combine_job job = *(const combine_job *)data;
  accum *totals = job.partials;
  for (i64 part = 1; part < job.chunks; part++)
    for (i64 i = chunk.begin; i < chunk.end; i++) totals[i] += totals[part * job.size + i];
  real *offsets = accel_array_data(job.args->offsets);
  i64 end = accel_min(chunk.end, job.args->k * job.args->d);
  for (i64 cell = chunk.begin; cell < end; cell++) offsets[cell] = (real)totals[cell];
}

static accel_status combine_partials(const accel_kmeans_accumulate_args *args, const pass_job *job,
                                     i64 chunks) {
  accum *totals = job->partials;
  i64 size = job->partial_size, cells = args->k * args->d;
  if (chunks == 0) memset(totals, 0, (size_t)size * sizeof(accum));
  ACCEL_TRY(accel_parallel_for(size, accel_max(rows_per_chunk(chunks), 4096), 0, combine_chunk,
                               &(combine_job){args, totals, size, chunks}));
  real *masses = accel_array_data(args->masses);
  for (i64 c = 0; c < args->k; c++) masses[c] = (real)totals[cells + c];
  *(i32 *)accel_array_data(args->changed) = totals[size - 1] > 0;
  return ACCEL_OK;
}

CPU_OP(kmeans_accumulate) {
  pass_job job = {.x = accel_array_data(args->x),
                  .weights = accel_optional_data(args->weights),
                  .labels = accel_array_data(args->labels),
                  .costs = accel_optional_data(args->costs),
                  .partial_size = accel_round_up(args->k * (args->d + 1) + 1, 8)};
  i64 batch = batch_rows(args->k), batches = accel_divide_up(args->n, batch);
  i64 least = accel_clamp(batches / 16, 1, BATCHES_PER_CHUNK); // few rows still get 16 chunks
  i64 rows = batch * accel_chunk_size(batches, least, MAX_PARTIALS);
  i64 chunks = accel_divide_up(args->n, rows);
  if (chunks > 2 && chunks < 16) { // so few must be even in size and number, or a thread would idle
    rows = accel_round_up(accel_divide_up(args->n, accel_round_up(chunks, 2)), PANEL_ROWS);
    chunks = accel_divide_up(args->n, rows);
  }
  ACCEL_SCOPED_ARRAY(storage);
  ACCEL_SCOPED_ARRAY(partials);
  ACCEL_TRY(prepare_centers(args->centers, &storage, &job.set));
  ACCEL_TRY(
      accel_vector_new(accel_cpu(), ACCEL_F64, accel_max(chunks, 1) * job.partial_size, &partials));
  job.partials = accel_array_data(&partials);
  i64 scratch = nearest_scratch_bytes(&job.set) + args->k * args->d * (i64)sizeof(real);
  ACCEL_TRY(accel_parallel_for(args->n, rows, scratch, accumulate_chunk, &job));
  return combine_partials(args, &job, chunks);
}

CPU_OP(kmeans_update) {
  enum { PIECE = 256 };
  real *centers = accel_array_data(args->centers);
  const real *offsets = accel_array_data(args->offsets), *masses = accel_array_data(args->masses);
  *args->relabelled = *(const i32 *)accel_array_data(args->changed);
  *args->empty = 0;
  *args->shift = 0;
  for (i64 c = 0; c < args->k; c++) *args->empty += !(masses[c] > 0);
  if (*args->empty > 0 && !args->despite_empty) return ACCEL_OK;
  for (i64 c = 0; c < args->k; c++) {
    for (i64 at = c * args->d, end = at + args->d; at < end && masses[c] > 0; at += PIECE) {
      real moved[PIECE], mass = masses[c];
      i64 count = accel_min(PIECE, end - at);
      for (i64 f = 0; f < count; f++) moved[f] = centers[at + f] + offsets[at + f] / mass;
      *args->shift += squared_distance(moved, centers + at, count);
      memcpy(centers + at, moved, (size_t)count * sizeof(real));
    }
  }
  return ACCEL_OK;
}
