// Finding elements in strided arrays.
#pragma once

#include "math/portable.h"

#define ACCEL_MAX_AXES 8

// Axes run from the fastest to the slowest; `target` and `source` are strides.
typedef struct {
  i64 axes;
  i64 shape[ACCEL_MAX_AXES], target[ACCEL_MAX_AXES], source[ACCEL_MAX_AXES];
} copy_layout;

typedef struct {
  i64 target, source;
} copy_position;

FUNCTION copy_position copy_locate(const copy_layout *layout, i64 flat) {
  copy_position at = {0, 0};
  UNROLL
  for (int axis = 0; axis < ACCEL_MAX_AXES; axis++) {
    if (axis >= layout->axes) break;
    i64 rest = axis + 1 < layout->axes ? flat / layout->shape[axis] : 0;
    i64 index = flat - rest * layout->shape[axis];
    at.target += index * layout->target[axis];
    at.source += index * layout->source[axis];
    flat = rest;
  }
  return at;
}

// The strides of an array of three axes.
typedef struct {
  i64 outer, middle, inner;
} slab_strides;

FUNCTION i64 slab_place(slab_strides strides, i64 outer, i64 middle, i64 inner) {
  return outer * strides.outer + middle * strides.middle + inner * strides.inner;
}

// The row, from 0, that an index from 1 or from the end names; -1 if there is none.
FUNCTION i64 row_named(i64 index, i64 rows) {
  i64 row = index < 0 ? index + rows : index - 1;
  return row >= 0 && row < rows ? row : -1;
}
