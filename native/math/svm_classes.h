// Many classes, one against one. Pairs run (1, 2), (1, 3) ... (2, 3) and so on, and a decision
// above 0 favours the first. A row has a coefficient for each rival: the other classes, in order.
#pragma once

#include "math/portable.h"

// A contest: for each of its two classes, how many places come before it, how many it has, and its
// number; and then the fold that is held out, or 0.
enum {
  CONTEST_BEFORE,
  CONTEST_COUNT,
  CONTEST_CLASS,
  CONTEST_SIDE,
  CONTEST_FOLD = 2 * CONTEST_SIDE
};
enum { CONTEST_COLUMNS = CONTEST_FOLD + 1 };

// Classes and pairs count from 0 here.
FUNCTION i64 pair_of(i64 a, i64 b, i64 classes) {
  i64 first = a < b ? a : b, second = a < b ? b : a;
  return first * (2 * classes - first - 1) / 2 + second - first - 1;
}

FUNCTION i64 pair_with_rival(i64 own, i64 rival, i64 classes) {
  return pair_of(own, rival < own ? rival : rival + 1, classes);
}

FUNCTION bool has_every_pair(i64 pairs, i64 classes) {
  return classes <= pairs + 1 && 2 * pairs == classes * (classes - 1);
}

// A contest's variable. Its sign is 1 in the first class, -1 in the second, and 0 past their end.
typedef struct {
  i64 place, rival;
  int sign;
} entrant;

FUNCTION entrant entrant_at(GLOBAL const i64 *contest, i64 variable, i64 places) {
  bool is_first = variable < contest[CONTEST_COUNT];
  GLOBAL const i64 *own = contest + (is_first ? 0 : CONTEST_SIDE);
  i64 within = is_first ? variable : variable - contest[CONTEST_COUNT];
  entrant found = {own[CONTEST_BEFORE] + within,
                   is_first ? contest[CONTEST_SIDE + CONTEST_CLASS] - 2
                            : contest[CONTEST_CLASS] - 1,
                   is_first ? 1 : -1};
  if (within >= own[CONTEST_COUNT] || found.place < 0 || found.place >= places) found.sign = 0;
  return found;
}

FUNCTION bool is_filed(entrant one, i64 rivals) {
  return one.sign != 0 && one.rival >= 0 && one.rival < rivals;
}

FUNCTION bool is_held_out(GLOBAL const i64 *contest, GLOBAL const i64 *folds, entrant one) {
  return folds && folds[one.place] == contest[CONTEST_FOLD];
}

#ifdef REAL_BITS

// Fills in one variable's bounds, and returns its row.
FUNCTION i64 pose_entrant(GLOBAL const i64 *contest, entrant one, GLOBAL const i64 *order,
                          GLOBAL const i64 *folds, GLOBAL const real *weights, real cost,
                          GLOBAL real *bounds) {
  real limit = 0;
  if (one.sign != 0 && !is_held_out(contest, folds, one))
    limit = weights ? cost * weights[one.place] : cost;
  bounds[0] = one.sign < 0 ? -limit : 0;
  bounds[1] = one.sign > 0 ? limit : 0;
  return one.sign != 0 ? order[one.place] : 0;
}

FUNCTION void collect_entrant(GLOBAL const i64 *contest, entrant one, GLOBAL const i64 *folds,
                              i64 places, accum dual, accum residual, real intercept,
                              GLOBAL real *coefficients, GLOBAL real *margins) {
  i64 at = one.rival * places + one.place;
  if (contest[CONTEST_FOLD] == 0)
    coefficients[at] = (real)dual;
  else if (margins && is_held_out(contest, folds, one))
    margins[at] = (real)((accum)one.sign - residual + intercept);
}

// Fills in a row's scores, and returns its winner, from 1.
FUNCTION i64 vote_row(GLOBAL const real *decisions, i64 classes, bool break_ties,
                      GLOBAL real *scores) {
  i64 winner = 0;
  accum best = -1;
  for (i64 own = 0; own < classes; own++) {
    accum votes = 0, draws_as_first = 0, draws_as_second = 0, confidence = 0;
    for (i64 other = 0; other < classes; other++) {
      if (other == own) continue;
      real lead = decisions[pair_of(own, other, classes)];
      if (own > other) lead = -lead;
      votes += lead > 0 ? 1 : 0;
      draws_as_first += lead == 0 && own < other ? 1 : 0;
      draws_as_second += lead == 0 && own > other ? 1 : 0;
      confidence += lead;
    }
    // scikit-learn's scores give a draw to the first class, and its plain votes to the second.
    scores[own] = (real)(votes + draws_as_first + confidence / (3 * (fabs(confidence) + 1)));
    accum standing = break_ties ? scores[own] : votes + draws_as_second;
    if (standing > best) best = standing, winner = own;
  }
  return winner + 1;
}

#endif
