// One pass over x: each block of rows gives its scores and then, still in cache, its slopes.
#include "math/loss.h"

#include "core/interrupt.h"
#include "cpu/elementwise/vector.h"
#include "cpu/linear/products.h"

// Slopes are summed in `real` over a stretch of rows, and in f64 from there on.
enum { STRETCH_ROWS = 32 * BLOCK_ROWS, MOST_CHUNKS = 64, SPARE_CELLS = 1 << 20 };

// Each of these turns some lanes of the scores into the slopes of the loss, and gives the loss.

ALWAYS_INLINE vreal softmax_lanes(block_column *scores, i64 k, i64 at, vreal y, vreal weight) {
  vreal top = vload(scores[0].row + at), own = {0}, total = {0};
  for (i64 c = 1; c < k; c++) top = vmax(top, vload(scores[c].row + at));
  for (i64 c = 0; c < k; c++) {
    vreal below = vload(scores[c].row + at) - top, odds = SLEEF(exp, u10)(below);
    own = vselect((vint)(y == (real)(c + 1)), below, own);
    total += odds;
    vstore(scores[c].row + at, odds);
  }
  vreal share = weight / total;
  for (i64 c = 0; c < k; c++) {
    vreal wanted = vselect((vint)(y == (real)(c + 1)), weight, (vreal){0});
    vstore(scores[c].row + at, vload(scores[c].row + at) * share - wanted);
  }
  return weight * (vlog(total) - own);
}

ALWAYS_INLINE vreal logistic_lanes(real *scores, vreal y, vreal weight) {
  vreal lead = vload(scores) * y, odds = SLEEF(exp, u10)(-vabs(lead)), total = 1 + odds;
  vstore(scores, -y * weight * vselect((vint)(lead > 0), odds, vsplat(1)) / total);
  return weight * (vlog(total) + (odds - (total - 1)) / total - vmin(lead, (vreal){0}));
}

ALWAYS_INLINE vreal square_lanes(int loss, real *scores, vreal y, vreal weight, real margin) {
  vreal slope;
  UNROLLED for (int lane = 0; lane < LANES; lane++) {
    slope[lane] = shortfall(loss, scores[lane], y[lane], margin);
  }
  vstore(scores, weight * slope);
  return weight * slope * slope / 2;
}

// Rows past the block's end have no weight, and so no slope.
static accum block_loss(const accel_linear_loss_args *args, i64 first, i64 rows,
                        block_column *scores) {
  const real *all_y = accel_array_data(args->y), *all_weights = accel_optional_data(args->weights);
  block_column y = {{0}}, weights = {{0}};
  for (i64 i = 0; i < rows; i++) {
    y.row[i] = all_y[first + i];
    weights.row[i] = all_weights ? all_weights[first + i] : 1;
  }
  vreal total = {0};
  for (i64 at = 0; at < BLOCK_ROWS; at += LANES) {
    vreal target = vload(y.row + at), weight = vload(weights.row + at);
    if (args->loss == LOSS_SOFTMAX) {
      total += softmax_lanes(scores, args->k, at, target, weight);
    } else if (args->loss == LOSS_LOGISTIC) {
      total += logistic_lanes(scores->row + at, target, weight);
    } else {
      total += square_lanes((int)args->loss, scores->row + at, target, weight, (real)args->margin);
    }
  }
  return sum_lanes(total);
}

typedef struct {
  const accel_linear_loss_args *args;
  accum *partials; // for each chunk, the slopes and then the loss
} loss_job;

static void add_block(const accel_linear_loss_args *args, i64 first, i64 rows, void *scratch,
                      accum *totals) {
  const real *coefficients = accel_array_data(args->coefficients);
  const real *intercepts = accel_array_data(args->intercepts);
  i64 d = args->d, k = args->k;
  row_block block = {(const real *)accel_array_data(args->x) + first * d, rows, d};
  block_column *scores = scratch;
  real *sums = (real *)(scores + k);
  for (i64 c = 0; c < k; c++)
    for (i64 i = 0; i < BLOCK_ROWS; i++) scores[c].row[i] = intercepts[c];
  for (i64 c = 0; c < k; c += MOST_TOGETHER)
    WITH_COUNT(add_scores, k - c, block, coefficients + c * d, scores + c);
  totals[k * args->width] += block_loss(args, first, rows, scores);
  for (i64 c = 0; c < k; c += MOST_TOGETHER)
    WITH_COUNT(add_rows, k - c, block, scores + c, sums + c * d);
  for (i64 c = 0; c < k; c++) {
    vreal part = {0};
    for (i64 at = 0; at < BLOCK_ROWS; at += LANES) part += vload(scores[c].row + at);
    totals[c * args->width] += sum_lanes(part);
  }
}

static void loss_chunk(const void *data, accel_chunk chunk) {
  const loss_job *job = data;
  i64 d = job->args->d, k = job->args->k, cells = k * (d + 1) + 1;
  accum *totals = memset(job->partials + chunk.index * cells, 0, (size_t)cells * sizeof(accum));
  real *sums = (real *)((block_column *)chunk.scratch + k);
  for (i64 start = chunk.begin; start < chunk.end && !accel_interrupted(); start += STRETCH_ROWS) {
    i64 end = accel_min(start + STRETCH_ROWS, chunk.end);
    memset(sums, 0, (size_t)(k * d) * sizeof(real));
    for (i64 first = start; first < end; first += BLOCK_ROWS)
      add_block(job->args, first, accel_min(BLOCK_ROWS, end - first), chunk.scratch, totals);
    for (i64 c = 0; c < k; c++)
      for (i64 f = 0; f < d; f++) totals[c * (d + 1) + 1 + f] += sums[c * d + f];
  }
}

CPU_OP(linear_loss) {
  if (args->width != args->d + 1 || args->slopes->dtype != ACCEL_F64)
    return accel_fail(ACCEL_INVALID, "linear_loss: slopes must be f64, one column wider than x");
  if (args->loss != LOSS_SOFTMAX && args->k > 1)
    return accel_fail(ACCEL_INVALID, "linear_loss: only softmax takes several scores");
  i64 cells = args->k * args->width + 1;
  i64 room = accel_clamp(accel_max(SPARE_CELLS, args->n * args->d / 16) / cells, 2, MOST_CHUNKS);
  i64 size = accel_round_up(accel_chunk_size(args->n, rows_per_chunk(cells / 2), room), BLOCK_ROWS);
  i64 chunks = accel_divide_up(args->n, size);
  ACCEL_SCOPED_ARRAY(partials);
  ACCEL_TRY(accel_vector_new(accel_cpu(), ACCEL_F64, chunks * cells, &partials));
  loss_job job = {args, accel_array_data(&partials)};
  i64 scratch = args->k * (BLOCK_ROWS + args->d) * (i64)sizeof(real);
  ACCEL_TRY(accel_parallel_for(args->n, size, scratch, loss_chunk, &job));
  accum *slopes = memset(accel_array_data(args->slopes), 0, (size_t)(cells - 1) * sizeof(accum));
  *args->total = 0;
  for (const accum *part = job.partials; part < job.partials + chunks * cells; part += cells) {
    for (i64 at = 0; at < cells - 1; at++) slopes[at] += part[at];
    *args->total += part[cells - 1];
  }
  return ACCEL_OK;
}
