// The map of t-SNE: how alike two of its points are, and how a point moves.
#pragma once

#include "math/portable.h"

#define MAP_AXES 3 // the most; a flat map has 0 on the last

// NOLINTBEGIN(bugprone-macro-parentheses): it declares the name
#define FOR_AXES(axis)                                                                             \
  UNROLL                                                                                           \
  for (int axis = 0; axis < MAP_AXES; axis++)
// NOLINTEND(bugprone-macro-parentheses)

typedef struct {
  real at[MAP_AXES];
} map_point;

FUNCTION map_point point_of(const GLOBAL real *y, i64 row, int c) {
  map_point point = {{y[row * c], y[row * c + 1], c == 3 ? y[row * c + 2] : 0}};
  return point;
}

// Student's t with c - 1 degrees of freedom, from a squared distance.
FUNCTION real similarity(real square, int c) {
  if (c == 2) return 1 / (1 + square);
  real base = 2 / (2 + square);
  return base * sqrt(base);
}

typedef struct {
  real exaggeration, momentum, rate;
} descent_pace;

// One coordinate's step. Its gain grows for as long as the slope keeps its sign.
FUNCTION void descend(GLOBAL real *position, GLOBAL real *velocity, GLOBAL real *gain,
                      GLOBAL real *pull, real push, real total, int c, descent_pace pace) {
  real repulsion = push / (total > REAL_TINY ? total : REAL_TINY);
  real slope = (real)(c == 2 ? 4 : 3) * (pace.exaggeration * *pull - repulsion);
  real grown = *gain + (real)ACCUM(0.2), shrunk = *gain * (real)ACCUM(0.8);
  real least = (real)ACCUM(0.01), chosen = *velocity * slope < 0 ? grown : shrunk;
  *gain = chosen > least ? chosen : least;
  *pull = slope * *gain;
  *velocity = pace.momentum * *velocity - pace.rate * *pull;
  *position += *velocity;
}

// The longest side of a box, but never so short that its square is lost.
FUNCTION real box_span(const GLOBAL real *lowest, const GLOBAL real *highest, int c) {
  real span = (real)ACCUM(1e-12);
  for (int axis = 0; axis < c; axis++) span = fmax(span, highest[axis] - lowest[axis]);
  return span;
}

// NaN gives 0, so that a map that has overflowed leads no index astray.
FUNCTION real clamp_place(real place, real last) {
  real above = place > 0 ? place : 0;
  return above < last ? above : last;
}
