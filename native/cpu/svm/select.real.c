// How far dual problems are from solved, and which of their variables to work on.
#include "core/call.h"
#include "cpu/svm/wide.h"
#include "math/svm_dual.h"

static void survey_chunk(const void *job, accel_chunk chunk) {
  const accel_svm_survey_args *args = job;
  const accum *duals = accel_array_data(args->duals),
              *residuals = accel_array_data(args->residuals);
  const real *bounds = accel_array_data(args->bounds);
  for (i64 problem = chunk.begin; problem < chunk.end; problem++) {
    dual_survey survey = survey_of_none();
    for (i64 at = problem * args->length; at < (problem + 1) * args->length; at++)
      survey_add(&survey, slopes_of(duals[at], residuals[at], bounds + 2 * at, args->epsilon),
                 residuals[at]);
    ((dual_survey *)accel_array_data(args->survey))[problem] = survey;
  }
}

CPU_OP(svm_survey) {
  REQUIRE_WIDE(args->survey, args->duals, args->residuals);
  return accel_parallel_for(args->problems, rows_per_chunk(4 * args->length), 0, survey_chunk,
                            args);
}

typedef struct {
  const accel_svm_select_args *args;
  accum *keys; // two rows for each problem
} keys_job;

static void keys_chunk(const void *data, accel_chunk chunk) {
  const keys_job *job = data;
  const accel_svm_select_args *args = job->args;
  const accum *duals = accel_array_data(args->duals),
              *residuals = accel_array_data(args->residuals);
  const accum *plan = accel_array_data(args->plan);
  const real *bounds = accel_array_data(args->bounds);
  for (i64 problem = chunk.begin, length = args->length; problem < chunk.end; problem++) {
    for (i64 at = problem * length; at < (problem + 1) * length; at++) {
      dual_slopes keys =
          ranking_keys(slopes_of(duals[at], residuals[at], bounds + 2 * at, args->epsilon),
                       at - problem * length, plan + problem * PLAN_COLUMNS);
      job->keys[problem * length + at] = keys.rise;
      job->keys[(problem + 1) * length + at] = keys.fall;
    }
  }
}

CPU_OP(svm_select) {
  REQUIRE_WIDE(args->plan, args->duals, args->residuals);
  i64 size = args->size, sides = 2 * args->problems;
  ACCEL_SCOPED_ARRAY(keys);
  ACCEL_SCOPED_ARRAY(best);
  ACCEL_SCOPED_ARRAY(ranked);
  ACCEL_TRY(accel_array_new(accel_cpu(), ACCEL_F64, 2, (i64[]){sides, args->length}, &keys));
  ACCEL_TRY(accel_array_new(accel_cpu(), ACCEL_F64, 2, (i64[]){sides, size}, &best));
  ACCEL_TRY(accel_array_new(accel_cpu(), ACCEL_I64, 2, (i64[]){sides, size}, &ranked));
  ACCEL_TRY(accel_parallel_for(args->problems, rows_per_chunk(4 * args->length), 0, keys_chunk,
                               &(keys_job){args, accel_array_data(&keys)}));
  ACCEL_TRY(accel_call_run(&(accel_call){
      .op = ACCEL_OP_sort,
      .values = {[3] = {.array = &keys}, {.array = &best}, {.array = &ranked}, {.integer = 1}}}));
  i64 *members = accel_array_data(args->members);
  for (i64 problem = 0; problem < args->problems; problem++) {
    const accum *own_keys = (accum *)accel_array_data(&best) + 2 * problem * size;
    const i64 *own_ranked = (i64 *)accel_array_data(&ranked) + 2 * problem * size;
    side_counts counts = share_places(own_keys, size);
    for (i64 place = 0; place < size; place++)
      members[problem * size + place] = member_at(counts, own_ranked, size, place);
  }
  return ACCEL_OK;
}
