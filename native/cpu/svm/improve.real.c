// One round of the solver, in three parallel passes: the working sets' kernel matrices, the steps
// within each, and then the residuals of every variable.
#include "cpu/svm/steps.h"
#include "cpu/svm/values.h"
#include "cpu/svm/wide.h"

// Whole panels, and whole cache lines.
enum { PITCH_UNIT = 2 * PANEL_ROWS };

typedef struct {
  const accel_svm_improve_args *args;
  i64 pitch;
  real *grams;
  // For each problem, the rows of its members and how many they are; later, of those that moved.
  i64 *picks, *counts;
  accum *changes, *stepped; // by how much those moved, and where each member ended
} round_job;

static const accum *plan_of(const accel_svm_improve_args *args, i64 problem) {
  return (const accum *)accel_array_data(args->plan) + problem * PLAN_COLUMNS;
}

// Where a member is in the batch's arrays, or -1.
static i64 variable_at(const accel_svm_improve_args *args, i64 problem, i64 place) {
  i64 own = ((const i64 *)accel_array_data(args->members))[problem * args->size + place];
  return own < 1 || own > args->length ? -1 : problem * args->length + own - 1;
}

static row_list picked_rows(const round_job *job, i64 problem) {
  const accel_svm_improve_args *args = job->args;
  return (row_list){accel_array_data(args->x), job->picks + problem * args->size, args->n,
                    job->counts[problem]};
}

static void list_members(const round_job *job, i64 problem) {
  const accel_svm_improve_args *args = job->args;
  const i64 *rows = accel_array_data(args->rows);
  i64 count = 0, most = plan_of(args, problem)[PLAN_STEPS] > 0 ? args->size : 0;
  for (; count < most && variable_at(args, problem, count) >= 0; count++)
    job->picks[problem * args->size + count] = rows[variable_at(args, problem, count)];
  job->counts[problem] = count;
}

static void gram_chunk(const void *data, accel_chunk chunk) {
  const round_job *job = data;
  for (i64 at = chunk.begin; at < chunk.end; at += PANEL_ROWS) {
    i64 problem = at / job->pitch, column = at % job->pitch;
    row_list members = picked_rows(job, problem);
    if (column >= members.count) continue;
    real *gram = job->grams + problem * job->args->size * job->pitch + column;
    kernel_panel panel =
        panel_of(FUNCTION_OF(job->args), members, column, job->args->d, chunk.scratch);
    for (i64 first = 0; first < members.count; first += BLOCK_ROWS) {
      i64 count = kernel_block(&panel, members, first);
      for (i64 j = 0; j < count; j++)
        memcpy(gram + (first + j) * job->pitch, panel.values + j, sizeof(panel_column));
    }
  }
}

enum { MEMBER_BYTES = 5 * sizeof(real) + sizeof(accum) };

static working_set gather_set(const round_job *job, i64 problem, real *scratch) {
  const accel_svm_improve_args *args = job->args;
  const accum *duals = accel_array_data(args->duals),
              *residuals = accel_array_data(args->residuals);
  i64 pitch = job->pitch, count = job->counts[problem];
  working_set set = {.count = accel_round_up(count, LANES),
                     .pitch = pitch,
                     .gram = job->grams + problem * args->size * pitch,
                     .rise = scratch,
                     .fall = scratch + pitch,
                     .diagonal = scratch + 2 * pitch,
                     .lower = scratch + 3 * pitch,
                     .upper = scratch + 4 * pitch,
                     .duals = (accum *)(scratch + 5 * pitch),
                     .epsilon = (real)args->epsilon};
  accum pivot = plan_of(args, problem)[PLAN_PIVOT];
  for (i64 k = 0; k < count; k++) {
    i64 at = variable_at(args, problem, k);
    const real *bounds = (const real *)accel_array_data(args->bounds) + 2 * at;
    dual_slopes own = slopes_of(duals[at], residuals[at], bounds, args->epsilon);
    set.rise[k] = (real)(own.rise - pivot), set.fall[k] = (real)(own.fall - pivot);
    set.lower[k] = bounds[0], set.upper[k] = bounds[1];
    set.diagonal[k] = set.gram[k * pitch + k], set.duals[k] = duals[at];
  }
  for (i64 k = count; k < set.count; k++)
    set.rise[k] = -INFINITY, set.fall[k] = INFINITY, set.diagonal[k] = 0;
  return set;
}

static void steps_chunk(const void *data, accel_chunk chunk) {
  const round_job *job = data;
  const accel_svm_improve_args *args = job->args;
  const accum *duals = accel_array_data(args->duals);
  i64 *steps = accel_array_data(args->steps);
  for (i64 problem = chunk.begin; problem < chunk.end; problem++) {
    i64 count = job->counts[problem], moved = 0, *picks = job->picks + problem * args->size;
    const accum *plan = plan_of(args, problem);
    working_set set = gather_set(job, problem, chunk.scratch);
    steps[problem] = count == 0 ? 0 : descend(set, (real)plan[PLAN_GOAL], (i64)plan[PLAN_STEPS]);
    for (i64 k = 0; k < count; k++) {
      accum change = set.duals[k] - duals[variable_at(args, problem, k)];
      job->stepped[problem * args->size + k] = set.duals[k];
      if (change == 0) continue;
      job->changes[problem * args->size + moved] = change;
      picks[moved++] = picks[k];
    }
    job->counts[problem] = moved;
  }
}

static void residuals_chunk(const void *data, accel_chunk chunk) {
  const round_job *job = data;
  const accel_svm_improve_args *args = job->args;
  i64 padded = accel_round_up(args->length, PANEL_ROWS);
  for (i64 at = chunk.begin; at < chunk.end; at += PANEL_ROWS) {
    i64 problem = at / padded, start = at % padded;
    const i64 *rows = (const i64 *)accel_array_data(args->rows) + problem * args->length;
    row_list own = {accel_array_data(args->x), rows, args->n, args->length};
    row_list moved = picked_rows(job, problem);
    if (moved.count == 0 || rows[start] == 0) continue;
    kernel_panel panel = panel_of(FUNCTION_OF(args), own, start, args->d, chunk.scratch);
    accum totals[PANEL_ROWS] = {0};
    for (i64 first = 0; first < moved.count; first += BLOCK_ROWS)
      weigh_block(&panel, kernel_block(&panel, moved, first), NULL,
                  job->changes + problem * args->size + first, totals);
    accum *residuals = (accum *)accel_array_data(args->residuals) + problem * args->length + start;
    for (i64 lane = 0; lane < accel_min(PANEL_ROWS, args->length - start); lane++)
      if (rows[start + lane] != 0) residuals[lane] -= totals[lane];
  }
}

// This comes last, since each pass allocates, and a round that runs out of memory is tried again.
static void store_duals(const round_job *job, i64 problem) {
  const accel_svm_improve_args *args = job->args;
  accum *duals = accel_array_data(args->duals);
  if (job->counts[problem] == 0) return;
  for (i64 k = 0; k < args->size && variable_at(args, problem, k) >= 0; k++)
    duals[variable_at(args, problem, k)] = job->stepped[problem * args->size + k];
}

CPU_OP(svm_improve) {
  REQUIRE_WIDE(args->plan, args->duals, args->residuals);
  if (args->form == FORM_PRECOMPUTED && args->n != args->d)
    return accel_fail(ACCEL_INVALID, "svm_improve: a precomputed kernel must be square");
  i64 problems = args->problems, size = args->size, pitch = accel_round_up(size, PITCH_UNIT);
  ACCEL_SCOPED_ARRAY(grams);
  ACCEL_SCOPED_ARRAY(picks);
  ACCEL_SCOPED_ARRAY(changes);
  ACCEL_TRY(
      accel_array_new(accel_cpu(), args->x->dtype, 3, (i64[]){problems, size, pitch}, &grams));
  ACCEL_TRY(accel_vector_new(accel_cpu(), ACCEL_I64, problems * (size + 1), &picks));
  ACCEL_TRY(accel_vector_new(accel_cpu(), ACCEL_F64, problems * size * 2, &changes));
  round_job job = {args, pitch, accel_array_data(&grams), accel_array_data(&picks)};
  job.counts = job.picks + problems * size;
  job.changes = accel_array_data(&changes);
  job.stepped = job.changes + problems * size;
  for (i64 problem = 0; problem < problems; problem++) list_members(&job, problem);
  i64 chunk = panel_chunk(size, args->d), scratch = panel_bytes(args->form, args->d);
  ACCEL_TRY(accel_parallel_for(problems * pitch, accel_round_up(chunk, PITCH_UNIT), scratch,
                               gram_chunk, &job));
  ACCEL_TRY(accel_parallel_for(problems, rows_per_chunk(size * size), pitch * MEMBER_BYTES,
                               steps_chunk, &job));
  ACCEL_TRY(accel_parallel_for(problems * accel_round_up(args->length, PANEL_ROWS), chunk, scratch,
                               residuals_chunk, &job));
  for (i64 problem = 0; problem < problems; problem++) store_duals(&job, problem);
  return ACCEL_OK;
}
