// Folding runs down the columns of a tile, a lane for each. Narrow rows are laid side by side to
// make a wider tile, so that the same loop is vectorised for any axis.
#include "math/fold.h"
#include "cpu/kernel.h"

enum { TILE = 2048, DEPTH = 4, WIDE_SPAN = 128, NARROW_SPAN = 16, SEARCH_BLOCK = 16384 };

typedef struct {
  fold_rule rule;
  const element *x;
  const accum *centers;
  u8 *target;
  accel_dtype target_type;
  i64 inner, tiles, parts, part_rows;
  partial *partials; // outputs by parts, if there are several
} fold_job;

// Some rows of some adjacent columns.
typedef struct {
  const element *x;
  const accum *centers;
  i64 first_row, rows, width, stride;
} piece;

typedef struct {
  accum total[TILE], center[TILE];
  i64 whole[TILE];
  element best[TILE];
} lanes;

ALWAYS_INLINE partial lane_get(const lanes *state, i64 lane) {
  return (partial){state->total[lane], state->whole[lane], state->best[lane]};
}

ALWAYS_INLINE void lane_set(lanes *state, i64 lane, partial value) {
  state->total[lane] = value.total, state->whole[lane] = value.whole;
  state->best[lane] = value.best;
}

// Takes in `depth` rows that lie `stride` apart. Several at once save loading and storing the
// lanes.
ALWAYS_INLINE void fold_span(int how, bool skip, lanes *restrict state, const element *restrict x,
                             i64 span, i64 position, int depth, i64 stride) {
  for (i64 lane = 0; lane < span; lane++) {
    partial own = lane_get(state, lane);
    _Pragma("GCC unroll 4") for (int row = 0; row < depth; row++) own = fold_merge(
        how, skip, own, fold_one(how, skip, x[row * stride + lane], state->center[lane], position));
    lane_set(state, lane, own);
  }
}

// Leaves each column's result in the lane of that number.
ALWAYS_INLINE void fold_columns(int how, bool skip, piece part, lanes *state) {
  i64 room = part.rows * part.width >= 16 * WIDE_SPAN ? WIDE_SPAN : NARROW_SPAN;
  bool abreast = part.width == part.stride && part.width < room && !fold_is_position(how);
  i64 repeats = abreast ? room / part.width : 1, span = repeats * part.width;
  for (i64 lane = 0; lane < span; lane++) lane_set(state, lane, fold_start(how, skip));
  for (i64 lane = 0; lane < span && how == FOLD_var; lane++)
    state->center[lane] = lane < part.width ? part.centers[lane] : state->center[lane - part.width];
  // The rows taken at once are a quarter of the piece apart: memory serves four streams faster than
  // one.
  i64 gap = fold_is_position(how) ? 0 : part.rows / (DEPTH * repeats) * repeats;
  for (i64 row = 0; row < gap; row += repeats)
    fold_span(how, skip, state, part.x + row * part.stride, span, 0, DEPTH, gap * part.stride);
  for (i64 row = DEPTH * gap; row < part.rows; row += repeats)
    fold_span(how, skip, state, part.x + row * part.stride,
              accel_min(repeats, part.rows - row) * part.width, part.first_row + row + 1, 1, 0);
  for (i64 lane = span - part.width - 1; lane >= 0; lane--)
    lane_set(state, lane,
             fold_merge(how, skip, lane_get(state, lane), lane_get(state, lane + part.width)));
}

ALWAYS_INLINE partial fold_plainly(int how, bool skip, piece part) {
  partial all = fold_start(how, skip);
  accum center = how == FOLD_var ? part.centers[0] : 0;
  for (i64 row = 0; row < part.rows; row++)
    all = fold_merge(
        how, skip, all,
        fold_one(how, skip, part.x[row * part.stride], center, part.first_row + row + 1));
  return all;
}

// Bytes are totalled in 16 bits for as long as that is safe, which fits four times as many a
// vector.
ALWAYS_INLINE partial total_bytes(int how, piece part) {
  partial all = fold_start(how, false);
  for (i64 first = 0; first < part.rows; first += 256) {
    uint16_t total = 0;
    for (i64 i = first, end = accel_min(first + 256, part.rows); i < end; i++)
      total = (uint16_t)(total + (how == FOLD_sum ? (u8)part.x[i] : part.x[i] != 0));
    all.whole += total;
  }
  return all;
}

// Finds the block that holds the extreme by the faster fold of values, and searches that alone.
ALWAYS_INLINE partial find_extreme(int how, bool skip, piece part, lanes *state) {
  partial found = fold_start(how, skip);
  for (i64 first = 0; first < part.rows; first += SEARCH_BLOCK) {
    piece block = {part.x + first, NULL, 0, accel_min(SEARCH_BLOCK, part.rows - first), 1, 1};
    fold_columns(how == FOLD_argmin ? FOLD_min : FOLD_max, skip, block, state);
    found = fold_merge(how, skip, found, fold_one(how, skip, state->best[0], 0, first + 1));
  }
  if (found.whole == 0) return found;
  i64 at = found.whole - 1;
  while (element_is_nan(found.best) ? !element_is_nan(part.x[at]) : part.x[at] != found.best) at++;
  found.whole = part.first_row + at + 1;
  return found;
}

ALWAYS_INLINE void fold_tasks(int how, bool skip, const fold_job *job, accel_chunk chunk) {
  lanes *state = chunk.scratch;
  fold_rule rule = {how, skip, job->rule.n, job->rule.ddof};
  i64 index = chunk.begin % job->parts, tile = chunk.begin / job->parts % job->tiles;
  i64 outer = chunk.begin / job->parts / job->tiles, inner = job->inner;
  for (i64 left = chunk.end - chunk.begin; left > 0; left--) {
    i64 row = index * job->part_rows, column = tile * TILE, output = outer * inner + column;
    piece part = {job->x + (outer * rule.n + row) * inner + column,
                  job->centers ? job->centers + output : NULL,
                  row,
                  accel_min(job->part_rows, rule.n - row),
                  accel_min(TILE, inner - column),
                  inner};
    if (inner == 1 && part.rows < 4 * NARROW_SPAN)
      lane_set(state, 0, fold_plainly(how, skip, part));
    else if (inner == 1 && sizeof(element) == 1 && (how == FOLD_sum || how == FOLD_count_nonzero))
      lane_set(state, 0, total_bytes(how, part));
    else if (inner == 1 && fold_is_position(how))
      lane_set(state, 0, find_extreme(how, skip, part, state));
    else
      fold_columns(how, skip, part, state);
    for (i64 lane = 0; lane < part.width; lane++) {
      if (job->partials)
        job->partials[(output + lane) * job->parts + index] = lane_get(state, lane);
      else
        fold_finish(rule, lane_get(state, lane), job->target, job->target_type, output + lane);
    }
    if (++index == job->parts) index = 0, tile++;
    if (tile == job->tiles) tile = 0, outer++;
  }
}

// A function for each fold, in which the compiler knows which it is.
#define FOLD_TASK(name)                                                                            \
  static void fold_##name(const void *job, accel_chunk chunk) {                                    \
    if (ELEMENT_IS_REAL && ((const fold_job *)job)->rule.skip_nan)                                 \
      fold_tasks(FOLD_##name, true, job, chunk);                                                   \
    else                                                                                           \
      fold_tasks(FOLD_##name, false, job, chunk);                                                  \
  }
FOLDS(FOLD_TASK)

static void merge_parts(const void *data, accel_chunk chunk) {
  const fold_job *job = data;
  for (i64 output = chunk.begin; output < chunk.end; output++) {
    partial *parts = job->partials + output * job->parts;
    for (i64 step = 1; step < job->parts; step *= 2) // in pairs, which loses the least
      for (i64 i = 0; i + step < job->parts; i += 2 * step)
        parts[i] = fold_merge(job->rule.how, job->rule.skip_nan, parts[i], parts[i + step]);
    fold_finish(job->rule, parts[0], job->target, job->target_type, output);
  }
}

CPU_OP(fold) {
#define TASK_OF(name) fold_##name,
  static const accel_task tasks[] = {FOLDS(TASK_OF)};
  if (args->how == FOLD_var && (!args->centers || args->centers->dtype != ACCEL_F64))
    return accel_fail(ACCEL_INVALID, "fold: var needs centers in f64");
  if (args->outer == 0 || args->inner == 0) return ACCEL_OK;
  i64 width = accel_min(args->inner, TILE), outputs = args->outer * args->inner;
  fold_job job = {{(int)args->how, ELEMENT_IS_REAL && args->skip_nan, args->n, args->ddof},
                  accel_array_data(args->x),
                  accel_optional_data(args->centers),
                  accel_array_data(args->target),
                  args->target->dtype,
                  args->inner,
                  accel_divide_up(args->inner, TILE)};
  job.part_rows = accel_max(2 * STREAM_CHUNK / width, TILE / 2);
  job.parts = accel_max(accel_divide_up(args->n, job.part_rows), 1);
  ACCEL_SCOPED_ARRAY(partials);
  if (job.parts > 1) {
    ACCEL_TRY(accel_vector_new(accel_cpu(), ACCEL_U8, outputs * job.parts * (i64)sizeof(partial),
                               &partials));
    job.partials = accel_array_data(&partials);
  }
  ACCEL_TRY(accel_parallel_for(args->outer * job.tiles * job.parts,
                               rows_per_chunk(accel_min(args->n, job.part_rows) * width),
                               sizeof(lanes), tasks[args->how], &job));
  if (job.parts == 1) return ACCEL_OK;
  return accel_parallel_for(outputs, rows_per_chunk(job.parts), 0, merge_parts, &job);
}
