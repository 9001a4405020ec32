// The bell curve that turns a row's distances into its chances of picking each neighbour:
// exp(-steepness^2 (distance^2 - nearest^2) / farthest^2) / total. Measured so, it suits any scale.
#pragma once

#include "math/portable.h"

enum { BELL_NEAREST, BELL_FARTHEST, BELL_STEEPNESS, BELL_TOTAL };

// The logarithm of steepness^2 runs from a flat bell to the steepest that the types can hold.
#define FLATTEST_BELL (-40)
#define STEEPEST_BELL (!HAS_F64 ? 80 : REAL_BITS == 32 ? 170 : 700)
#define BELL_ROUNDS 100
#define BELL_TOLERANCE (HAS_F64 ? ACCUM(1e-10) : ACCUM(1e-5))

typedef struct {
  const GLOBAL real *distances;
  i64 count;
  real nearest, farthest;
} bell_row;

typedef struct {
  accum total, entropy;
  accum fall; // of the entropy, as the logarithm of steepness^2 rises
} bell_trial;

FUNCTION bell_trial try_bell(bell_row row, accum log_precision) {
  accum scale = exp(log_precision / 2), total = 0, first = 0, second = 0;
  for (i64 j = 0; j < row.count; j++) {
    accum distance = row.distances[j];
    accum depth = (distance - row.nearest) / row.farthest * scale *
                  ((distance + row.nearest) / row.farthest * scale);
    if (!(depth < 80)) continue;
    accum height = exp(-depth);
    total += height, first += height * depth, second += height * depth * depth;
  }
  accum mean = first / total;
  bell_trial trial = {total, log(total) + mean, second / total - mean * mean};
  return trial;
}

// Newton's method, and bisection wherever that would leap.
FUNCTION accum search_bell(bell_row row, accum entropy) {
  accum low = FLATTEST_BELL, high = STEEPEST_BELL, at = 2;
  for (int round = 0; round < BELL_ROUNDS; round++) {
    bell_trial trial = try_bell(row, at);
    accum excess = trial.entropy - entropy;
    if (excess == 0) break;
    if (fabs(excess) <= BELL_TOLERANCE * trial.fall) return at + excess / trial.fall;
    low = excess > 0 ? at : low, high = excess > 0 ? high : at;
    accum next = fabs(excess) < 4 * trial.fall ? at + excess / trial.fall : low;
    at = low < next && next < high ? next : (low + high) / 2;
  }
  return at;
}

// A perplexity out of reach gives equal chances: to the nearest if they tie, or to all.
FUNCTION void fit_bell(const GLOBAL real *distances, i64 count, accum perplexity, GLOBAL real *bell,
                       i64 stride) {
  bell_row row = {distances, count, (real)INFINITY, REAL_TINY};
  i64 finite = 0, ties = 0;
  for (i64 j = 0; j < count; j++) {
    if (!(distances[j] < (real)INFINITY)) continue;
    if (distances[j] < row.nearest) row.nearest = distances[j], ties = 0;
    if (distances[j] > row.farthest) row.farthest = distances[j];
    finite++, ties += distances[j] == row.nearest;
  }
  accum at = perplexity >= (accum)finite ? FLATTEST_BELL
             : perplexity <= (accum)ties ? STEEPEST_BELL
                                         : search_bell(row, log(perplexity));
  bell[BELL_NEAREST * stride] = row.nearest;
  bell[BELL_FARTHEST * stride] = row.farthest;
  bell[BELL_STEEPNESS * stride] = (real)exp(at / 2);
  bell[BELL_TOTAL * stride] = (real)try_bell(row, at).total;
}
