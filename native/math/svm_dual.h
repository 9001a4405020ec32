// The dual problem that classification and regression share: minimise
//   b'Kb / 2 - y'b + epsilon |b|,  where the duals b sum to 0 and each lies in bounds that hold 0.
// The residuals are y - Kb. Moving weight from one dual to another gains the first's `rise` less
// the second's `fall`, so the duals are optimal once no rise exceeds a fall.
#pragma once

#include "math/portable.h"

// The highest rise and the lowest fall; the sum and the count of those of the free duals, each of
// which estimates the intercept; and 0, or NaN if a residual is not finite.
enum { SURVEY_RISE, SURVEY_FALL, SURVEY_SUM, SURVEY_FREE, SURVEY_FLAW, SURVEY_COLUMNS };

// That rise and that fall, and a value between them; the share of the free duals to favour for the
// working set, and a seed that picks them; the gap at which to stop, and the most steps to take.
enum { PLAN_RISE, PLAN_FALL, PLAN_PIVOT, PLAN_SHARE, PLAN_SEED, PLAN_GOAL, PLAN_STEPS };
enum { PLAN_COLUMNS = PLAN_STEPS + 1 };

#ifdef REAL_BITS

#if HAS_F64
#define DUAL_EPSILON 0x1p-52
#else
#define DUAL_EPSILON 0x1p-23f
#endif

// Stands in for a curvature that is not positive, so that the step goes as far as it may.
#define LEAST_CURVATURE 1e-12f

typedef struct {
  accum rise, fall; // infinitely bad at a bound
} dual_slopes;

FUNCTION dual_slopes slopes_of(accum dual, accum residual, GLOBAL const real *bounds,
                               accum epsilon) {
  dual_slopes found = {residual - (dual < 0 ? -epsilon : epsilon),
                       residual - (dual > 0 ? epsilon : -epsilon)};
  if (dual >= bounds[1]) found.rise = -INFINITY;
  if (dual <= bounds[0]) found.fall = INFINITY;
  return found;
}

typedef struct {
  accum at[SURVEY_COLUMNS];
} dual_survey;

FUNCTION dual_survey survey_of_none(void) {
  dual_survey empty = {{-INFINITY, INFINITY, 0, 0, 0}};
  return empty;
}

FUNCTION void survey_add(dual_survey *survey, dual_slopes own, accum residual) {
  if (own.rise > survey->at[SURVEY_RISE]) survey->at[SURVEY_RISE] = own.rise;
  if (own.fall < survey->at[SURVEY_FALL]) survey->at[SURVEY_FALL] = own.fall;
  survey->at[SURVEY_SUM] += own.rise == own.fall ? own.rise : 0;
  survey->at[SURVEY_FREE] += own.rise == own.fall ? 1 : 0;
  survey->at[SURVEY_FLAW] += residual * 0;
}

// Free duals hold the solution in place, and a set without them swings it from side to side.
FUNCTION bool is_favoured(dual_slopes own, i64 variable, GLOBAL const accum *plan) {
  u32 hash = ((u32)variable + (u32)plan[PLAN_SEED] * 0x85ebca6bU) * 0x9e3779b1U;
  hash = (hash ^ (hash >> 15)) * 0x9e3779b1U;
  return own.rise == own.fall && (accum)(hash >> 16) < plan[PLAN_SHARE] * 65536;
}

// Keys to rank by, the highest first. A dual competes only on the side where it gains more, so that
// none is chosen twice. The favoured come just behind the best, which a round must have.
FUNCTION dual_slopes ranking_keys(dual_slopes own, i64 variable, GLOBAL const accum *plan) {
  bool rises = own.rise - plan[PLAN_PIVOT] >= plan[PLAN_PIVOT] - own.fall;
  accum key = rises ? own.rise - plan[PLAN_RISE] : plan[PLAN_FALL] - own.fall;
  if (is_favoured(own, variable, plan)) key /= 1024;
  dual_slopes keys = {rises ? key : -INFINITY, rises ? -INFINITY : key};
  return keys;
}

FUNCTION i64 count_competing(GLOBAL const accum *sorted_keys, i64 size) {
  i64 count = 0;
  for (i64 left = size; left > 0; left /= 2)
    if (sorted_keys[count + left / 2] > -INFINITY) count += left - left / 2;
  return count;
}

typedef struct {
  i64 rising, falling;
} side_counts;

// `keys`, and `ranked` below, hold the best `size` of those that would rise, and then of the
// others.
FUNCTION side_counts share_places(GLOBAL const accum *keys, i64 size) {
  side_counts counts = {count_competing(keys, size), count_competing(keys + size, size)};
  i64 share = size - (counts.falling < size / 2 ? counts.falling : size / 2);
  if (counts.rising > share) counts.rising = share;
  return counts;
}

FUNCTION i64 member_at(side_counts counts, GLOBAL const i64 *ranked, i64 size, i64 place) {
  if (place < counts.rising) return ranked[place];
  return place - counts.rising < counts.falling ? ranked[size + place - counts.rising] : 0;
}

// A member of the working set. Its slopes are measured from the pivot, which keeps their digits.
typedef struct {
  accum dual;
  real lower, upper, rise, fall;
} member;

// Moves weight to `taker` from `giver`, as far as pays or until either meets a bound or 0, and
// returns how much. That is 0 if rounding would swallow it. The slopes are left as they are before
// the kernel's share in the step is taken off.
FUNCTION accum take_step(member *taker, member *giver, real curvature, real epsilon) {
  accum ceiling = taker->dual < 0 ? 0 : taker->upper, bottom = giver->dual > 0 ? 0 : giver->lower;
  accum above = ceiling - taker->dual, below = giver->dual - bottom;
  accum ideal = (accum)(taker->rise - giver->fall) / fmax(curvature, (real)LEAST_CURVATURE);
  if (!(ideal > 0)) return 0;
  accum amount = fmin(ideal, fmin(above, below));
  // Within rounding of a stop is at it, or specks would be left to count as support vectors.
  accum speck = 4 * DUAL_EPSILON * fmax(amount, fmax(fabs(taker->dual), fabs(giver->dual)));
  bool fills = above - amount <= speck, empties = below - amount <= speck;
  if (!fills && !empties && !(amount > speck)) return 0;
  taker->dual = fills ? ceiling : taker->dual + amount;
  giver->dual = empties ? bottom : giver->dual - amount;
  taker->fall = taker->rise;
  giver->rise = giver->fall;
  if (fills) taker->rise = ceiling == taker->upper ? -INFINITY : taker->rise - 2 * epsilon;
  if (empties) giver->fall = bottom == giver->lower ? INFINITY : giver->fall + 2 * epsilon;
  return amount;
}

#endif
