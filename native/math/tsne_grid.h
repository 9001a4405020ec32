// Repulsion in a flat map by interpolation. Points are spread over a square grid by cubic
// B-splines, and convolved with the similarity s. The field that results is each point's crowding,
// and since the gradient of s is -2 s^2 (y - other), its slope is the push.
#pragma once

#include "math/tsne.h"

#define SPLINE_NODES 4

// Masses are added as whole numbers of this part of a point, so their order cannot matter.
#define MASS_UNITS ((real)0x1p31f)

typedef struct {
  real origin[2], spacing;
  real last;  // the farthest that a point can be from the origin, in nodes
  real reach; // the square of the grid's width
} grid_frame;

FUNCTION grid_frame frame_of(const GLOBAL real *lowest, const GLOBAL real *highest, i64 side) {
  real last = (real)(side - SPLINE_NODES), spacing = box_span(lowest, highest, 2) / last;
  real width = spacing * (real)(side - 1);
  grid_frame frame = {{lowest[0], lowest[1]}, spacing, last, width * width};
  return frame;
}

typedef struct {
  i64 first;
  real weight[SPLINE_NODES], slope[SPLINE_NODES];
} spline;

FUNCTION spline spline_at(grid_frame frame, const GLOBAL real *point, int axis) {
  real place = clamp_place((point[axis] - frame.origin[axis]) / frame.spacing, frame.last);
  i32 first = (i32)place;
  real t = place - (real)first, u = 1 - t, sixth = (real)1 / 6;
  spline made = {first,
                 {u * u * u * sixth, (4 - 3 * t * t * (1 + u)) * sixth,
                  (4 - 3 * u * u * (1 + t)) * sixth, t * t * t * sixth},
                 {-u * u / 2, t * (3 * t - 4) / 2, u * (4 - 3 * u) / 2, t * t / 2}};
  return made;
}

FUNCTION u32 mass_units(real share) {
  return (u32)(i32)(share * MASS_UNITS); // a share is at most 4/9
}

// The similarity less its value across the whole grid. In a small map, where every similarity is
// nearly 1, that keeps the differences from being lost to rounding.
FUNCTION real kernel_at(grid_frame frame, i32 rows_apart, i32 columns_apart) {
  real down = (real)rows_apart * frame.spacing, across = (real)columns_apart * frame.spacing;
  real square = down * down + across * across;
  return (frame.reach - square) / (1 + frame.reach) / (1 + square);
}

// Returns the crowding of one of `n` points.
FUNCTION real read_field(grid_frame frame, const GLOBAL real *field, i64 period, i64 n,
                         const GLOBAL real *point, GLOBAL real *push) {
  spline down = spline_at(frame, point, 0), across = spline_at(frame, point, 1);
  const GLOBAL real *corner = field + down.first * period + across.first;
  real height = 0, slope_down = 0, slope_across = 0;
  UNROLL
  for (int j = 0; j < SPLINE_NODES; j++) {
    real level = 0, tilt = 0;
    UNROLL
    for (int i = 0; i < SPLINE_NODES; i++) {
      real value = corner[i * period + j] - corner[0];
      level += down.weight[i] * value, tilt += down.slope[i] * value;
    }
    height += across.weight[j] * level;
    slope_down += across.weight[j] * tilt, slope_across += across.slope[j] * level;
  }
  push[0] = slope_down / (-2 * frame.spacing), push[1] = slope_across / (-2 * frame.spacing);
  return corner[0] + height + (real)n / (1 + frame.reach) - 1;
}
