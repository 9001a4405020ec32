// Sequential minimal optimisation within one working set, with Fan, Chen and Lin's choice of pairs:
// the steepest rise, and the partner with which it gains most.
#pragma once

#include "core/interrupt.h"
#include "cpu/simd.h"
#include "math/svm_dual.h"

enum { STEPS_PER_POLL = 1024 };

// `count` is padded to whole vectors with members that can neither rise nor fall.
typedef struct {
  i64 count, pitch;
  const real *gram; // rows are `pitch` apart
  real *rise, *fall, *diagonal, *lower, *upper;
  accum *duals;
  real epsilon;
} working_set;

// The highest value that each lane has seen, and where it first did.
typedef struct {
  vreal value;
  vint place;
} leaders;

ALWAYS_INLINE void challenge(leaders *best, vreal value, vint place) {
  best->place = (vint)vselect((vint)(value > best->value), (vreal)place, (vreal)best->place);
  best->value = vmax(value, best->value);
}

ALWAYS_INLINE i64 first_leader(leaders best) {
  i64 place = best.place[0];
  real value = best.value[0];
  for (int lane = 1; lane < LANES; lane++) {
    i64 own = best.place[lane] + lane;
    if (best.value[lane] > value || (best.value[lane] == value && own < place))
      value = best.value[lane], place = own;
  }
  return place;
}

// Applies the last step, of `amount` between those rows of the Gram matrix, and finds the next
// taker.
ALWAYS_INLINE i64 update_slopes(working_set set, const real *taken, const real *given, real amount,
                                real *lowest_fall) {
  leaders best = {vsplat(-INFINITY), {0}};
  vreal lowest = vsplat(INFINITY);
  vint place = {0};
  for (i64 k = 0; k < set.count; k += LANES, place += LANES) {
    vreal difference = vload(taken + k) - vload(given + k);
    vreal rise = vload(set.rise + k) - difference * amount;
    vreal fall = vload(set.fall + k) - difference * amount;
    vstore(set.rise + k, rise);
    vstore(set.fall + k, fall);
    challenge(&best, rise, place);
    lowest = vmin(fall, lowest);
  }
  *lowest_fall = lowest[0];
  for (int lane = 1; lane < LANES; lane++)
    if (lowest[lane] < *lowest_fall) *lowest_fall = lowest[lane];
  return first_leader(best);
}

ALWAYS_INLINE i64 best_giver(working_set set, i64 taker) {
  const real *row = set.gram + taker * set.pitch;
  real rise = set.rise[taker], own = set.diagonal[taker];
  leaders best = {vsplat(-1), {0}};
  vint place = {0};
  for (i64 k = 0; k < set.count; k += LANES, place += LANES) {
    vreal gap = rise - vload(set.fall + k);
    vreal curvature = own + vload(set.diagonal + k) - 2 * vload(row + k);
    vreal gain = gap * gap / vmax(curvature, vsplat(LEAST_CURVATURE));
    challenge(&best, (vreal)((vint)gain | (vint)(gap <= 0)), place); // NaN never leads
  }
  return first_leader(best);
}

ALWAYS_INLINE member member_of(working_set set, i64 k) {
  return (member){set.duals[k], set.lower[k], set.upper[k], set.rise[k], set.fall[k]};
}

ALWAYS_INLINE void store_member(working_set set, i64 k, member moved) {
  set.duals[k] = moved.dual, set.rise[k] = moved.rise, set.fall[k] = moved.fall;
}

// Returns the steps taken.
static inline i64 descend(working_set set, real goal, i64 most_steps) {
  real lowest_fall;
  i64 i = update_slopes(set, set.gram, set.gram, 0, &lowest_fall), steps = 0;
  for (; steps < most_steps && set.rise[i] - lowest_fall > goal; steps++) {
    if (steps % STEPS_PER_POLL == 0 && accel_interrupted()) break;
    i64 j = best_giver(set, i);
    const real *taken = set.gram + i * set.pitch, *given = set.gram + j * set.pitch;
    member taker = member_of(set, i), giver = member_of(set, j);
    real curvature = set.diagonal[i] + set.diagonal[j] - 2 * taken[j];
    accum amount = take_step(&taker, &giver, curvature, set.epsilon);
    if (amount == 0) break;
    store_member(set, i, taker);
    store_member(set, j, giver);
    i = update_slopes(set, taken, given, (real)amount, &lowest_fall);
  }
  return steps;
}
