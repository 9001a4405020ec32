// Probabilities from decision values: Platt's sigmoid 1 / (1 + exp(A f + B)) for each pair of
// classes, and then Wu, Lin and Weng's second way of coupling the pairs.
#pragma once

#include "math/svm_classes.h"

// What coupling keeps for each class: its probability, its element of Qp, and its diagonal one of
// Q, where the probabilities p minimise p'Qp.
enum { COUPLED_CHANCE, COUPLED_SLOPE, COUPLED_DIAGONAL, COUPLED_VALUES };

FUNCTION i64 coupling_size(i64 pairs, i64 classes) {
  return COUPLED_VALUES * classes + pairs;
}

#ifdef REAL_BITS

// The loss, its gradient in A and B, and its Hessian.
enum { PLATT_LOSS, PLATT_A, PLATT_B, PLATT_AA, PLATT_AB, PLATT_BB, PLATT_SUMS };
enum { PLATT_MOST_STEPS = 100 };

typedef struct {
  accum at[PLATT_SUMS];
} platt_sums;

// Newton's method with backtracking. It tries a + share * a_step, and b likewise.
typedef struct {
  accum a, b, loss, a_step, b_step, descent, share;
  accum targets[2]; // the second class's and the first's, drawn in from 0 and 1
  int steps;
} platt_search;

FUNCTION platt_search platt_start(GLOBAL const i64 *contest) {
  accum firsts = (accum)contest[CONTEST_COUNT];
  accum seconds = (accum)contest[CONTEST_SIDE + CONTEST_COUNT];
  platt_search search = {0, log((seconds + 1) / (firsts + 1)), INFINITY, 0, 0, 0, 1, {0, 0}, 0};
  search.targets[0] = 1 / (seconds + 2);
  search.targets[1] = (firsts + 1) / (firsts + 2);
  return search;
}

FUNCTION void platt_add(const platt_search *search, accum margin, int sign, platt_sums *sums) {
  accum target = sign > 0 ? search->targets[1] : search->targets[0];
  accum z = margin * (search->a + search->share * search->a_step) +
            (search->b + search->share * search->b_step);
  accum small = exp(-fabs(z)), chance = (z >= 0 ? small : 1) / (1 + small);
  accum spread = small / ((1 + small) * (1 + small));
  sums->at[PLATT_LOSS] += (z >= 0 ? target : target - 1) * z + log1p(small);
  sums->at[PLATT_A] += margin * (target - chance);
  sums->at[PLATT_B] += target - chance;
  sums->at[PLATT_AA] += margin * margin * spread;
  sums->at[PLATT_AB] += margin * spread;
  sums->at[PLATT_BB] += spread;
}

// Takes the sums at the point that was tried, and says whether to try another.
FUNCTION bool platt_advance(platt_search *search, platt_sums sums) {
  if (!(sums.at[PLATT_LOSS] < search->loss + ACCUM(1e-4) * search->share * search->descent)) {
    search->share /= 2;
    return search->share >= ACCUM(1e-10);
  }
  search->a += search->share * search->a_step;
  search->b += search->share * search->b_step;
  search->loss = sums.at[PLATT_LOSS];
  accum by_a = sums.at[PLATT_A], by_b = sums.at[PLATT_B], ab = sums.at[PLATT_AB];
  accum aa = sums.at[PLATT_AA] + ACCUM(1e-12), bb = sums.at[PLATT_BB] + ACCUM(1e-12);
  search->a_step = (ab * by_b - bb * by_a) / (aa * bb - ab * ab);
  search->b_step = (ab * by_a - aa * by_b) / (aa * bb - ab * ab);
  search->descent = by_a * search->a_step + by_b * search->b_step;
  search->share = 1;
  return fmax(fabs(by_a), fabs(by_b)) >= ACCUM(1e-5) && ++search->steps <= PLATT_MOST_STEPS;
}

// One row's scratch: the classes' values, and then each pair's element of Q, all `stride` apart.
typedef struct {
  GLOBAL accum *values;
  i64 stride;
  int classes;
} coupling;

FUNCTION GLOBAL accum *coupled(coupling row, int own, int what) {
  return row.values + ((i64)own * COUPLED_VALUES + what) * row.stride;
}

FUNCTION GLOBAL accum *disagreement(coupling row, int a, int b) {
  if (a == b) return coupled(row, a, COUPLED_DIAGONAL);
  return row.values + coupling_size(pair_of(a, b, row.classes), row.classes) * row.stride;
}

// Improves each probability in turn, unless they are near enough already. The bound is libsvm's.
FUNCTION bool couple_once(coupling row) {
  accum value = 0, error = 0;
  for (int a = 0; a < row.classes; a++) {
    accum slope = 0;
    for (int b = 0; b < row.classes; b++)
      slope += *disagreement(row, a, b) * *coupled(row, b, COUPLED_CHANCE);
    *coupled(row, a, COUPLED_SLOPE) = slope;
    value += slope * *coupled(row, a, COUPLED_CHANCE);
  }
  for (int a = 0; a < row.classes; a++)
    error = fmax(error, fabs(*coupled(row, a, COUPLED_SLOPE) - value));
  if (error * (accum)row.classes < ACCUM(0.005)) return false;
  for (int a = 0; a < row.classes; a++) {
    accum own = *coupled(row, a, COUPLED_DIAGONAL), slope = *coupled(row, a, COUPLED_SLOPE);
    accum change = (value - slope) / own, scale = 1 / (1 + change);
    value = (value + change * (change * own + 2 * slope)) * scale * scale;
    *coupled(row, a, COUPLED_CHANCE) += change;
    for (int b = 0; b < row.classes; b++) {
      GLOBAL accum *other = coupled(row, b, COUPLED_SLOPE);
      *other = (*other + change * *disagreement(row, a, b)) * scale;
      *coupled(row, b, COUPLED_CHANCE) *= scale;
    }
  }
  return true;
}

FUNCTION void couple_row(coupling row, GLOBAL const real *decisions, GLOBAL const real *slopes,
                         GLOBAL const real *offsets, GLOBAL real *probabilities) {
  for (int a = 0; a < row.classes; a++) {
    *coupled(row, a, COUPLED_CHANCE) = 1 / (accum)row.classes;
    *coupled(row, a, COUPLED_DIAGONAL) = 0;
  }
  for (int a = 0; a < row.classes; a++) {
    for (int b = a + 1; b < row.classes; b++) {
      i64 pair = pair_of(a, b, row.classes);
      accum wins = 1 / (1 + exp((accum)decisions[pair] * slopes[pair] + offsets[pair]));
      wins = fmin(fmax(wins, ACCUM(1e-7)), 1 - ACCUM(1e-7));
      *disagreement(row, a, b) = -wins * (1 - wins);
      *coupled(row, a, COUPLED_DIAGONAL) += (1 - wins) * (1 - wins);
      *coupled(row, b, COUPLED_DIAGONAL) += wins * wins;
    }
  }
  for (int pass = 0; pass < 100 || pass < row.classes; pass++)
    if (!couple_once(row)) break;
  for (int a = 0; a < row.classes; a++) probabilities[a] = (real)*coupled(row, a, COUPLED_CHANCE);
}

#endif
