// A Barnes-Hut tree without pointers. The points lie in their order along a Hilbert curve, and each
// node of a higher level stands for eight in a row of the level below. Boxes are measured from the
// points, so an order that has gone stale costs time but no accuracy.
#pragma once

#include "math/tsne.h"
#include "math/tsne_levels.h"

// Eight siblings. Those past the end of a level repeat its last, with no mass and no width.
typedef struct {
  real center[MAP_AXES][FAN], mass[FAN];
  real square_width[FAN];
  real low[MAP_AXES][FAN], high[MAP_AXES][FAN];
} tree_block;

FUNCTION void set_leaf(GLOBAL tree_block *level, i64 node, const GLOBAL real *y,
                       const GLOBAL i64 *order, i64 n, int c) {
  GLOBAL tree_block *block = level + node / FAN;
  i64 slot = node % FAN;
  map_point point = point_of(y, order[node < n ? node : n - 1] - 1, c);
  FOR_AXES(axis) {
    block->center[axis][slot] = block->low[axis][slot] = block->high[axis][slot] = point.at[axis];
  }
  block->mass[slot] = node < n ? 1 : 0;
  block->square_width[slot] = 0;
}

// `below` is the level beneath, of `count` blocks.
FUNCTION void set_branch(GLOBAL tree_block *level, i64 node, const GLOBAL tree_block *below,
                         i64 count) {
  GLOBAL tree_block *block = level + node / FAN;
  const GLOBAL tree_block *children = below + (node < count ? node : count - 1);
  i64 slot = node % FAN;
  real mass = 0, width = 0;
  for (int child = 0; child < FAN; child++) mass += children->mass[child];
  FOR_AXES(axis) {
    real low = children->low[axis][0], high = children->high[axis][0];
    real origin = children->center[axis][0], moment = 0;
    for (int child = 1; child < FAN; child++) {
      low = children->low[axis][child] < low ? children->low[axis][child] : low;
      high = children->high[axis][child] > high ? children->high[axis][child] : high;
      moment += children->mass[child] * (children->center[axis][child] - origin);
    }
    block->center[axis][slot] = origin + moment / mass;
    block->low[axis][slot] = low, block->high[axis][slot] = high;
    width = high - low > width ? high - low : width;
  }
  block->mass[slot] = node < count ? mass : 0;
  block->square_width[slot] = node < count ? width * width : 0;
}

// A node acts as one mass unless it looks wider than the angle. The similarity is smooth over short
// distances, so no node counts as nearer than this. Takes numbers or vectors.
#define SQUARE_SOFTENING ((real)0.25f)
#define MUST_OPEN(square_width, square_distance, square_angle)                                     \
  ((square_width) > (square_angle) * ((square_distance) + SQUARE_SOFTENING))

// By Skilling's transform ("Programming the Hilbert curve", 2004), in 30 bits and with no branches.
FUNCTION i32 curve_place(map_point point, map_point lowest, real span, int c) {
  int bits = c == 2 ? 15 : 10;
  real last = (real)((1 << bits) - 1);
  i32 cell[MAP_AXES], place = 0;
  FOR_AXES(axis) {
    cell[axis] = (i32)clamp_place((point.at[axis] - lowest.at[axis]) / span * last, last);
  }
#ifndef ACCEL_KERNEL
#pragma GCC unroll 16 // so that a loop over points can be vectorised
#endif
  for (int bit = bits - 1; bit >= 0; bit--) {
    FOR_AXES(axis) {
      if (axis == c) continue;
      i32 lower = (1 << bit) - 1, is_set = cell[axis] >> bit & 1;
      i32 swapped = (cell[0] ^ cell[axis]) & lower & (is_set - 1);
      cell[0] ^= swapped | (lower & -is_set);
      cell[axis] ^= swapped;
      place = place << 1 | (is_set ^ (place & 1)); // undoes the Gray code as it goes
    }
  }
  return place;
}
