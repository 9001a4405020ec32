// One round of the solver, in three parallel passes: the working sets' kernel matrices, the steps
// within each, and then the residuals of the variables outside them.
#include "cpu/svm/steps.h"
#include "cpu/svm/values.h"
#include "cpu/svm/wide.h"

// Whole panels, and whole cache lines.
enum { PITCH_UNIT = 2 * PANEL_ROWS };

typedef struct {
  i64 members, moved, outsiders;
} round_counts;

// All but the arguments have a part for each problem.
typedef struct {
  const accel_svm_improve_args *args;
  i64 pitch;
  real *grams;
  round_counts *counts;
  i64 *picks;            // the rows of the members, and later of those that moved
  accum *changes;        // by how much those moved
  accum *stepped, *lost; // each member's new dual, and what comes off its residual
  i64 *outsiders;        // the variables that are not members
} round_job;

static const accum *plan_of(const accel_svm_improve_args *args, i64 problem) {
  return (const accum *)accel_array_data(args->plan) + problem * PLAN_COLUMNS;
}

// Where a member is in the batch's arrays, or -1.
static i64 variable_at(const accel_svm_improve_args *args, i64 problem, i64 place) {
  i64 own = ((const i64 *)accel_array_data(args->members))[problem * args->size + place];
  return own < 1 || own > args->length ? -1 : problem * args->length + own - 1;
}

static row_list picked_rows(const round_job *job, i64 problem, i64 count) {
  const accel_svm_improve_args *args = job->args;
  return (row_list){accel_array_data(args->x), job->picks + problem * args->size, args->n, count};
}

static real *gram_of(const round_job *job, i64 problem) {
  return job->grams + problem * job->pitch * job->pitch;
}

static void list_members(const round_job *job, i64 problem) {
  const accel_svm_improve_args *args = job->args;
  const i64 *rows = accel_array_data(args->rows);
  i64 count = 0, most = plan_of(args, problem)[PLAN_STEPS] > 0 ? args->size : 0;
  for (; count < most && variable_at(args, problem, count) >= 0; count++)
    job->picks[problem * args->size + count] = rows[variable_at(args, problem, count)];
  job->counts[problem] = (round_counts){.members = count};
}

// Stores the panel's values as rows, where `gram` is the first of them. Spare lanes are left at 0.
static void mirror_block(const kernel_panel *panel, i64 count, real *gram, i64 pitch) {
  memset(panel->values + count, 0, (size_t)(BLOCK_ROWS - count) * sizeof(panel_column));
  for (i64 lane = 0; lane < PANEL_ROWS; lane += COLUMN_GROUP) {
    for (i64 j = 0; j < count; j += LANES) {
      vreal turned[COLUMN_GROUP];
      vload_columns(column_values(panel->values + j) + lane, PANEL_ROWS, turned);
      UNROLLED for (int c = 0; c < COLUMN_GROUP; c++)
          vstore(gram + (lane + c) * pitch + j, turned[c]);
    }
  }
}

// Works out one triangle, and stores both.
static void gram_chunk(const void *data, accel_chunk chunk) {
  const round_job *job = data;
  for (i64 at = chunk.begin, pitch = job->pitch; at < chunk.end; at += PANEL_ROWS) {
    i64 problem = at / pitch, column = at % pitch;
    row_list members = picked_rows(job, problem, job->counts[problem].members);
    if (column >= members.count) continue;
    real *gram = gram_of(job, problem);
    kernel_panel panel =
        panel_of(FUNCTION_OF(job->args), members, column, job->args->d, chunk.scratch);
    for (i64 first = column; first < members.count; first += BLOCK_ROWS) {
      i64 count = kernel_block(&panel, members, first);
      for (i64 j = 0; j < count; j++)
        memcpy(gram + (first + j) * pitch + column, panel.values + j, sizeof(panel_column));
      mirror_block(&panel, count, gram + column * pitch + first, pitch);
    }
  }
}

enum { MEMBER_BYTES = 5 * sizeof(real) + sizeof(accum) };

static working_set gather_set(const round_job *job, i64 problem, real *scratch) {
  const accel_svm_improve_args *args = job->args;
  const accum *duals = accel_array_data(args->duals),
              *residuals = accel_array_data(args->residuals);
  i64 pitch = job->pitch, count = job->counts[problem].members;
  working_set set = {.count = accel_round_up(count, LANES),
                     .pitch = pitch,
                     .gram = gram_of(job, problem),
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

// Lists the members that moved, and sums their rows of the Gram matrix for the members' residuals.
static void note_moves(const round_job *job, i64 problem, working_set set) {
  const accel_svm_improve_args *args = job->args;
  const accum *duals = accel_array_data(args->duals);
  round_counts *counts = job->counts + problem;
  i64 first = problem * args->size, count = counts->members;
  accum *restrict lost = memset(job->lost + first, 0, (size_t)count * sizeof(accum));
  for (i64 k = 0; k < count; k++) {
    accum change = set.duals[k] - duals[variable_at(args, problem, k)];
    job->stepped[first + k] = set.duals[k];
    if (change == 0) continue;
    job->changes[first + counts->moved] = change;
    job->picks[first + counts->moved++] = job->picks[first + k];
    for (i64 i = 0; i < count; i++) lost[i] += change * set.gram[k * set.pitch + i];
  }
}

static void list_outsiders(const round_job *job, i64 problem) {
  const accel_svm_improve_args *args = job->args;
  const i64 *rows = (const i64 *)accel_array_data(args->rows) + problem * args->length;
  i64 *outsiders = job->outsiders + problem * args->length, count = 0;
  for (i64 variable = 0; variable < args->length; variable++)
    outsiders[variable] = rows[variable] != 0;
  for (i64 k = 0; k < job->counts[problem].members; k++)
    job->outsiders[variable_at(args, problem, k)] = false;
  for (i64 variable = 0; variable < args->length; variable++)
    if (outsiders[variable]) outsiders[count++] = variable;
  job->counts[problem].outsiders = count;
}

static void steps_chunk(const void *data, accel_chunk chunk) {
  const round_job *job = data;
  i64 *steps = accel_array_data(job->args->steps);
  for (i64 problem = chunk.begin; problem < chunk.end; problem++) {
    const accum *plan = plan_of(job->args, problem);
    working_set set = gather_set(job, problem, chunk.scratch);
    steps[problem] = set.count ? descend(set, (real)plan[PLAN_GOAL], (i64)plan[PLAN_STEPS]) : 0;
    note_moves(job, problem, set);
    if (job->counts[problem].moved > 0) list_outsiders(job, problem);
  }
}

static void outsiders_chunk(const void *data, accel_chunk chunk) {
  const round_job *job = data;
  const accel_svm_improve_args *args = job->args;
  i64 padded = accel_round_up(args->length, PANEL_ROWS);
  for (i64 at = chunk.begin; at < chunk.end; at += PANEL_ROWS) {
    i64 problem = at / padded, start = at % padded, before = problem * args->length;
    i64 count = accel_min(PANEL_ROWS, job->counts[problem].outsiders - start), rows[PANEL_ROWS];
    if (count <= 0) continue;
    const i64 *variables = job->outsiders + before + start;
    for (i64 lane = 0; lane < count; lane++)
      rows[lane] = ((const i64 *)accel_array_data(args->rows))[before + variables[lane]];
    row_list moved = picked_rows(job, problem, job->counts[problem].moved);
    kernel_panel panel = panel_of(FUNCTION_OF(args), (row_list){moved.rows, rows, args->n, count},
                                  0, args->d, chunk.scratch);
    accum totals[PANEL_ROWS] = {0}, *residuals = accel_array_data(args->residuals);
    for (i64 first = 0; first < moved.count; first += BLOCK_ROWS)
      weigh_block(&panel, kernel_block(&panel, moved, first),
                  job->changes + problem * args->size + first, totals);
    for (i64 lane = 0; lane < count; lane++) residuals[before + variables[lane]] -= totals[lane];
  }
}

// This comes last, since each pass allocates, and a round that runs out of memory is tried again.
static void store_members(const round_job *job, i64 problem) {
  const accel_svm_improve_args *args = job->args;
  accum *duals = accel_array_data(args->duals), *residuals = accel_array_data(args->residuals);
  for (i64 k = 0; k < job->counts[problem].members; k++) {
    duals[variable_at(args, problem, k)] = job->stepped[problem * args->size + k];
    residuals[variable_at(args, problem, k)] -= job->lost[problem * args->size + k];
  }
}

CPU_OP(svm_improve) {
  REQUIRE_WIDE(args->plan, args->duals, args->residuals);
  if (args->form == FORM_PRECOMPUTED && args->n != args->d)
    return accel_fail(ACCEL_INVALID, "svm_improve: a precomputed kernel must be square");
  i64 problems = args->problems, size = args->size, places = problems * size;
  i64 pitch = accel_round_up(size, PITCH_UNIT);
  ACCEL_SCOPED_ARRAY(grams);
  ACCEL_SCOPED_ARRAY(integers);
  ACCEL_SCOPED_ARRAY(wide);
  ACCEL_TRY(accel_vector_new(accel_cpu(), args->x->dtype, problems * pitch * pitch, &grams));
  ACCEL_TRY(
      accel_vector_new(accel_cpu(), ACCEL_I64, places + problems * (args->length + 3), &integers));
  ACCEL_TRY(accel_vector_new(accel_cpu(), ACCEL_F64, 3 * places, &wide));
  round_job job = {args, pitch, accel_array_data(&grams), accel_array_data(&integers)};
  job.picks = (i64 *)(job.counts + problems), job.outsiders = job.picks + places;
  job.changes = accel_array_data(&wide);
  job.stepped = job.changes + places, job.lost = job.stepped + places;
  for (i64 problem = 0; problem < problems; problem++) list_members(&job, problem);
  i64 chunk = panel_chunk(size, args->d), scratch = panel_bytes(args->form, args->d);
  ACCEL_TRY(accel_parallel_for(problems * pitch, accel_round_up(chunk, PITCH_UNIT), scratch,
                               gram_chunk, &job));
  ACCEL_TRY(accel_parallel_for(problems, rows_per_chunk(size * size), pitch * MEMBER_BYTES,
                               steps_chunk, &job));
  ACCEL_TRY(accel_parallel_for(problems * accel_round_up(args->length, PANEL_ROWS), chunk, scratch,
                               outsiders_chunk, &job));
  for (i64 problem = 0; problem < problems; problem++) store_members(&job, problem);
  return ACCEL_OK;
}
