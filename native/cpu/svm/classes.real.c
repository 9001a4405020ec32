// From classes to dual problems, and from decision values back to classes.
#include "cpu/svm/wide.h"
#include "math/svm_probability.h"

static const i64 *contest_at(const accel_array *contests, i64 problem) {
  return (const i64 *)accel_array_data(contests) + problem * CONTEST_COLUMNS;
}

static void pose_chunk(const void *job, accel_chunk chunk) {
  const accel_svm_pose_args *args = job;
  accum *duals = accel_array_data(args->duals), *residuals = accel_array_data(args->residuals);
  i64 *rows = accel_array_data(args->rows);
  real *bounds = accel_array_data(args->bounds);
  for (i64 at = chunk.begin; at < chunk.end; at++) {
    const i64 *contest = contest_at(args->contests, at / args->length);
    entrant one = entrant_at(contest, at % args->length, args->m);
    rows[at] =
        pose_entrant(contest, one, accel_array_data(args->order), accel_optional_data(args->folds),
                     accel_optional_data(args->weights), (real)args->cost, bounds + 2 * at);
    duals[at] = 0, residuals[at] = one.sign;
  }
}

CPU_OP(svm_pose) {
  REQUIRE_WIDE(args->duals, args->residuals);
  return accel_parallel_for(args->problems * args->length, STREAM_CHUNK, 0, pose_chunk, args);
}

static void collect_chunk(const void *job, accel_chunk chunk) {
  const accel_svm_collect_args *args = job;
  const accum *duals = accel_array_data(args->duals),
              *residuals = accel_array_data(args->residuals);
  const real *intercepts = accel_array_data(args->intercepts);
  for (i64 at = chunk.begin; at < chunk.end; at++) {
    const i64 *contest = contest_at(args->contests, at / args->length);
    entrant one = entrant_at(contest, at % args->length, args->m);
    if (!is_filed(one, args->rivals)) continue;
    collect_entrant(contest, one, accel_optional_data(args->folds), args->m, duals[at],
                    residuals[at], intercepts[at / args->length],
                    accel_array_data(args->coefficients), accel_optional_data(args->margins));
  }
}

CPU_OP(svm_collect) {
  REQUIRE_WIDE(args->duals, args->residuals);
  return accel_parallel_for(args->problems * args->length, STREAM_CHUNK, 0, collect_chunk, args);
}

static void sigmoid_chunk(const void *job, accel_chunk chunk) {
  const accel_svm_sigmoids_args *args = job;
  const i64 *contest = contest_at(args->contests, chunk.index);
  const real *margins = accel_array_data(args->margins);
  platt_search search = platt_start(contest);
  platt_sums sums;
  do {
    sums = (platt_sums){0};
    for (i64 variable = 0; variable < args->m; variable++) {
      entrant one = entrant_at(contest, variable, args->m);
      if (!is_filed(one, args->rivals)) break;
      platt_add(&search, margins[one.rival * args->m + one.place], one.sign, &sums);
    }
  } while (platt_advance(&search, sums));
  ((real *)accel_array_data(args->slopes))[chunk.index] = (real)search.a;
  ((real *)accel_array_data(args->offsets))[chunk.index] = (real)search.b;
}

CPU_OP(svm_sigmoids) {
  return accel_parallel_for(args->problems, 1, 0, sigmoid_chunk, args);
}

static void vote_chunk(const void *job, accel_chunk chunk) {
  const accel_svm_vote_args *args = job;
  const real *decisions = accel_array_data(args->decisions);
  real *scores = accel_array_data(args->scores);
  i64 *winners = accel_array_data(args->winners);
  for (i64 i = chunk.begin; i < chunk.end; i++)
    winners[i] = vote_row(decisions + i * args->pairs, args->classes, args->break_ties,
                          scores + i * args->classes);
}

CPU_OP(svm_vote) {
  if (!has_every_pair(args->pairs, args->classes))
    return accel_fail(ACCEL_INVALID, "svm_vote: each pair of classes needs a decision");
  return accel_parallel_for(args->n, rows_per_chunk(8 * args->pairs), 0, vote_chunk, args);
}

static void couple_chunk(const void *job, accel_chunk chunk) {
  const accel_svm_couple_args *args = job;
  const real *decisions = accel_array_data(args->decisions);
  real *probabilities = accel_array_data(args->probabilities);
  coupling row = {chunk.scratch, 1, (int)args->classes};
  for (i64 i = chunk.begin; i < chunk.end; i++)
    couple_row(row, decisions + i * args->pairs, accel_array_data(args->slopes),
               accel_array_data(args->offsets), probabilities + i * args->classes);
}

CPU_OP(svm_couple) {
  if (!has_every_pair(args->pairs, args->classes))
    return accel_fail(ACCEL_INVALID, "svm_couple: each pair of classes needs a decision");
  return accel_parallel_for(args->n, rows_per_chunk(64 * args->pairs),
                            coupling_size(args->pairs, args->classes) * (i64)sizeof(accum),
                            couple_chunk, args);
}
