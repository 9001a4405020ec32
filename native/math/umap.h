// UMAP's formulas, for the operations of ops/umap.def.
#pragma once

#include "math/sparse.h"

// No one force moves a coordinate by more steps than this.
#define FORCE_LIMIT ((real)4)
// Added to a squared distance, so that a push stays finite.
#define PUSH_SOFTENING ((real)ACCUM(0.001))
// Where log2 of a d^2b is cut off, long after 1 is lost beside it.
#define POWER_LIMIT ((real)64)

#define MOST_RATE ((real)1000) // of a weight's fall, for each mean distance
#define NEWTON_STEPS 64

// The similarity of two points at distance d is 1 / (1 + a d^2b).
typedef struct {
  real log2_a, b, pull, push, step;
  real strongest_pull; // takes a point to its neighbour; going past would only add noise
} force_law;

FUNCTION force_law law_of(real a, real b, real repulsion, real step) {
  force_law law = {log2(a), b, -2 * b, 2 * b * repulsion, step, -1 / fmax(step, REAL_TINY)};
  return law;
}

FUNCTION real total_of(GLOBAL const real *weights, entry_span span) {
  real total = 0;
  for (i64 at = span.first; at < span.end; at++) total += weights[at];
  return total;
}

// How many of `count` draws fall within this much of a row's weight.
FUNCTION i64 draws_within(real passed, real total, i64 count, real phase) {
  real draws = ceil(passed * (real)count / total - phase);
  return draws > 0 ? (draws < (real)count ? (i64)draws : count) : 0;
}

// The point to be pushed from, where `own` is below `count`.
FUNCTION i64 shifted_place(i64 own, i64 shift, i64 count) {
  i64 place = own + place_below(shift, count);
  return place < count ? place : place - count;
}

// The distance up to which neighbours count in full: that of the `connectivity`-th one that is no
// duplicate, interpolated.
FUNCTION real full_radius(GLOBAL const real *distances, i64 count, real connectivity) {
  i64 duplicates = 0;
  while (duplicates < count && distances[duplicates] == 0) duplicates++;
  if (duplicates == count || !(connectivity > 0)) return 0;
  if (connectivity >= (real)(count - duplicates)) return distances[count - 1];
  i64 whole = (i64)connectivity;
  real lower = whole > 0 ? distances[duplicates + whole - 1] : 0;
  return lower + (connectivity - (real)whole) * (distances[duplicates + whole] - lower);
}

// Weights fall exponentially beyond that radius, at the rate which makes those after the first
// neighbour total log2 of the number of neighbours. The log of the total is convex in the rate, so
// Newton's method climbs to it from 0 without overshooting.
FUNCTION void find_memberships(GLOBAL const real *distances, i64 k, real connectivity,
                               bool from_outside, GLOBAL real *weights) {
  i64 count = 0, first = from_outside ? 1 : 0;
  while (count < k && distances[count] < (real)INFINITY) count++;
  real sum = 0, goal = log2((real)(k + 1 - first)), rate = 0;
  for (i64 j = 0; j < count; j++) sum += distances[j];
  real radius = full_radius(distances, count, connectivity);
  real per_mean = fmin((real)(count + 1 - first) / sum, 1 / REAL_TINY);
  GLOBAL real *gaps = weights; // until the rate is known
  for (i64 j = 0; j < count; j++) gaps[j] = fmax(distances[j] - radius, (real)0) * per_mean;
  for (int step = 0; step < NEWTON_STEPS && rate < MOST_RATE; step++) {
    real total = 0, slope = 0;
    for (i64 j = first; j < count; j++) {
      real gap = gaps[j], weight = exp(-rate * gap);
      total += weight, slope += weight * gap;
    }
    if (!(total > goal * (1 + 4 * REAL_EPSILON))) break;
    real rise = slope > 0 ? log(total / goal) * total / slope : MOST_RATE;
    rate = fmin(rate + rise, MOST_RATE);
    if (rise < rate * sqrt(REAL_EPSILON) / 8) break; // the next would be about its square
  }
  for (i64 j = 0; j < k; j++) weights[j] = j < count ? exp(-rate * gaps[j]) : 0;
}
