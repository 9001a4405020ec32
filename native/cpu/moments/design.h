// The design rows of ops/moments.def.
#pragma once

#include "cpu/simd.h"

typedef struct {
  const real *x, *y, *weights, *shift;
  const i64 *columns;
  i64 d, taken, t, width;
} design;

#define DESIGN_OF(args)                                                                            \
  ((design){accel_array_data((args)->x), accel_optional_data((args)->y),                           \
            accel_optional_data((args)->weights), accel_array_data((args)->shift),                 \
            accel_optional_data((args)->columns), (args)->d,                                       \
            (args)->columns ? (args)->chosen : (args)->d, (args)->t, (args)->width})

ALWAYS_INLINE real scale_of_row(const design *from, i64 i) {
  return from->weights ? sqrt(from->weights[i]) : 1;
}

// Of the columns that are taken from x, and then those of y, before scaling.
ALWAYS_INLINE real shifted_element(const design *from, i64 i, i64 column) {
  real shift = from->shift[1 + column];
  if (column >= from->taken) return from->y[i * from->t + column - from->taken] - shift;
  u64 source = from->columns ? (u64)from->columns[column] - 1 : (u64)column;
  return (source < (u64)from->d ? from->x[i * from->d + (i64)source] : 0) - shift;
}

static inline void fill_rows(design from, i64 first, i64 end, real *restrict row) {
  i64 direct = from.columns ? 0 : from.d;
  for (i64 i = first; i < end; i++, row += from.width) {
    real scale = row[0] = scale_of_row(&from, i);
    for (i64 f = 0; f < direct; f++)
      row[1 + f] = (from.x[i * from.d + f] - from.shift[1 + f]) * scale;
    for (i64 f = direct; f < from.width - 1; f++) row[1 + f] = shifted_element(&from, i, f) * scale;
  }
}
