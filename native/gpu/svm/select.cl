// How far dual problems are from solved, and which of their variables to work on.
#include "gpu/runtime/group.clh"
#include "math/svm_dual.h"

// The grid is parts by problems.
KERNEL void svm_survey_parts(ARRAY(const accum, duals), ARRAY(const accum, residuals),
                             ARRAY(const real, bounds), ARRAY(accum, parts), i64 length,
                             accum epsilon) {
  SEEK(duals), SEEK(residuals), SEEK(bounds), SEEK(parts);
  LOCAL_STORAGE accum scratch[GROUP_SIZE];
  dual_survey survey = survey_of_none();
  FOR_EACH(variable, length) {
    i64 at = group_y() * length + variable;
    survey_add(&survey, slopes_of(duals[at], residuals[at], bounds + 2 * at, epsilon),
               residuals[at]);
  }
  UNROLL
  for (int column = 0; column < SURVEY_COLUMNS; column++) {
    int how = column == SURVEY_RISE ? REDUCE_MAX : column == SURVEY_FALL ? REDUCE_MIN : REDUCE_SUM;
    accum value = group_reduce(how, survey.at[column], scratch);
    if (thread_id() == 0)
      parts[(group_y() * groups_x() + group_x()) * SURVEY_COLUMNS + column] = value;
  }
}

KERNEL void svm_survey_join(ARRAY(const accum, parts), ARRAY(accum, survey), i64 problems,
                            i64 count) {
  SEEK(parts), SEEK(survey);
  FOR_EACH(at, problems * SURVEY_COLUMNS) {
    i64 column = at % SURVEY_COLUMNS, first = (at - column) * count + column;
    accum value = parts[first];
    for (i64 part = 1; part < count; part++) {
      accum next = parts[first + part * SURVEY_COLUMNS];
      value = column == SURVEY_RISE   ? fmax(value, next)
              : column == SURVEY_FALL ? fmin(value, next)
                                      : value + next;
    }
    survey[at] = value;
  }
}

// `keys` has two rows for each problem.
KERNEL void svm_keys(ARRAY(const accum, duals), ARRAY(const accum, residuals),
                     ARRAY(const real, bounds), ARRAY(const accum, plan), ARRAY(accum, keys),
                     i64 problems, i64 length, accum epsilon) {
  SEEK(duals), SEEK(residuals), SEEK(bounds), SEEK(plan), SEEK(keys);
  FOR_EACH(at, problems * length) {
    i64 problem = at / length;
    dual_slopes own = ranking_keys(slopes_of(duals[at], residuals[at], bounds + 2 * at, epsilon),
                                   at - problem * length, plan + problem * PLAN_COLUMNS);
    keys[problem * length + at] = own.rise;
    keys[(problem + 1) * length + at] = own.fall;
  }
}

KERNEL void svm_members(ARRAY(const accum, keys), ARRAY(const i64, ranked), ARRAY(i64, members),
                        i64 problems, i64 size) {
  SEEK(keys), SEEK(ranked), SEEK(members);
  FOR_EACH(at, problems * size) {
    i64 first = at / size * 2 * size;
    members[at] = member_at(share_places(keys + first, size), ranked + first, size, at % size);
  }
}
