// Puts rows in the order of a grid's cells, and boxes round runs of them. The order decides only
// how tight the boxes are, so no rounding here can change a result.
#pragma once

#include "math/density_plan.h"

// One step of a binary search among `span` gaps from knot `at`, with no branch to mispredict.
FUNCTION i64 narrow_knots(GLOBAL const real *knots, i64 at, i64 span, real value) {
  return at + (span / 2 & -(i64)(knots[at + span / 2] <= value));
}

FUNCTION u32 cell_after(GLOBAL const real *knots, GLOBAL const real *places, i64 at, int bits,
                        real value) {
  real gap = knots[at + 1] - knots[at], past = value - knots[at];
  real share = past >= gap ? 1 : past > 0 ? past / gap : 0;
  real place = places[at] + share * (places[at + 1] - places[at]), last = (real)((1 << bits) - 1);
  return (u32)(place >= last ? last : place > 0 ? place : 0);
}

// Leaves room between the bits for those of the other axes.
FUNCTION u64 spread_bits(u32 cell, int bits, int axes) {
  u64 spread = 0;
  for (int bit = 0; bit < bits; bit++) spread |= (u64)(cell >> bit & 1) << bit * axes;
  return spread;
}

// An index from 1 as one from 0. One out of range gives the first.
FUNCTION i64 index_among(i64 index, i64 count) {
  return index >= 1 && index <= count ? index - 1 : 0;
}

// Fills one column of one lane. The level below must be filled already.
FUNCTION void fill_box(const box_tree *tree, GLOBAL const real *x, GLOBAL const i64 *order,
                       GLOBAL real *boxes, i64 level, i64 item, i64 f) {
  i64 last = items_at(tree->n, level) - 1, source = item < last ? item : last;
  GLOBAL real *own = boxes + panel_offset(tree, level, item / FAN) + f * FAN + item % FAN;
  if (level == 0) {
    *own = x[index_among(order[source], tree->n) * tree->d + f];
    return;
  }
  GLOBAL const real *lows = boxes + panel_offset(tree, level - 1, source) + f * FAN;
  GLOBAL const real *highs = level == 1 ? lows : lows + tree->d * FAN;
  real low = lows[0], high = highs[0];
  for (int lane = 1; lane < FAN; lane++) {
    low = lows[lane] < low ? lows[lane] : low;
    high = highs[lane] > high ? highs[lane] : high;
  }
  own[0] = low;
  own[tree->d * FAN] = high;
}
