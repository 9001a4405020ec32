// From classes to dual problems, and from decision values back to classes.
#include "gpu/runtime/group.clh"
#include "math/svm_probability.h"

KERNEL void svm_pose(ARRAY(accum, duals), ARRAY(accum, residuals), ARRAY(const i64, contests),
                     ARRAY(const i64, order), ARRAY(const i64, folds), ARRAY(const real, weights),
                     ARRAY(i64, rows), ARRAY(real, bounds), i64 m, i64 problems, i64 length,
                     real cost) {
  SEEK(duals), SEEK(residuals), SEEK(contests), SEEK(order), SEEK(folds), SEEK(weights);
  SEEK(rows), SEEK(bounds);
  FOR_EACH(at, problems * length) {
    GLOBAL const i64 *contest = contests + at / length * CONTEST_COLUMNS;
    entrant one = entrant_at(contest, at % length, m);
    rows[at] = pose_entrant(contest, one, order, folds, weights, cost, bounds + 2 * at);
    duals[at] = 0, residuals[at] = (accum)one.sign;
  }
}

KERNEL void svm_collect(ARRAY(real, coefficients), ARRAY(real, margins), ARRAY(const i64, contests),
                        ARRAY(const i64, folds), ARRAY(const accum, duals),
                        ARRAY(const accum, residuals), ARRAY(const real, intercepts), i64 rivals,
                        i64 m, i64 problems, i64 length) {
  SEEK(coefficients), SEEK(margins), SEEK(contests), SEEK(folds), SEEK(duals), SEEK(residuals);
  SEEK(intercepts);
  FOR_EACH(at, problems * length) {
    GLOBAL const i64 *contest = contests + at / length * CONTEST_COLUMNS;
    entrant one = entrant_at(contest, at % length, m);
    if (!is_filed(one, rivals)) continue;
    collect_entrant(contest, one, folds, m, duals[at], residuals[at], intercepts[at / length],
                    coefficients, margins);
  }
}

// A group for each contest.
KERNEL void svm_sigmoids(ARRAY(const real, margins), ARRAY(const i64, contests),
                         ARRAY(real, slopes), ARRAY(real, offsets), i64 rivals, i64 m) {
  SEEK(margins), SEEK(contests), SEEK(slopes), SEEK(offsets);
  LOCAL_STORAGE accum scratch[GROUP_SIZE];
  GLOBAL const i64 *contest = contests + group_x() * CONTEST_COLUMNS;
  platt_search search = platt_start(contest);
  for (bool goes_on = true; goes_on;) {
    platt_sums sums = {{0}};
    for (i64 variable = thread_id(); variable < m; variable += GROUP_SIZE) {
      entrant one = entrant_at(contest, variable, m);
      if (!is_filed(one, rivals)) break;
      platt_add(&search, margins[one.rival * m + one.place], one.sign, &sums);
    }
    UNROLL
    for (int k = 0; k < PLATT_SUMS; k++) sums.at[k] = group_reduce(REDUCE_SUM, sums.at[k], scratch);
    goes_on = platt_advance(&search, sums);
  }
  if (thread_id() == 0) slopes[group_x()] = (real)search.a, offsets[group_x()] = (real)search.b;
}

KERNEL void svm_vote(ARRAY(const real, decisions), ARRAY(real, scores), ARRAY(i64, winners), i64 n,
                     i64 pairs, i64 classes, i64 break_ties) {
  SEEK(decisions), SEEK(scores), SEEK(winners);
  FOR_EACH(i, n) {
    winners[i] = vote_row(decisions + i * pairs, classes, break_ties != 0, scores + i * classes);
  }
}

// `scratch` has a column for each thread of the grid that gets a row.
KERNEL void svm_couple(ARRAY(const real, decisions), ARRAY(const real, slopes),
                       ARRAY(const real, offsets), ARRAY(accum, scratch),
                       ARRAY(real, probabilities), i64 n, i64 pairs, i64 classes, i64 columns) {
  SEEK(decisions), SEEK(slopes), SEEK(offsets), SEEK(scratch), SEEK(probabilities);
  FOR_EACH(i, n) {
    coupling row = {scratch + group_x() * GROUP_SIZE + thread_id(), columns, (int)classes};
    couple_row(row, decisions + i * pairs, slopes, offsets, probabilities + i * classes);
  }
}
