// Reading the sparse matrices of ops/sparse.def, whatever their arrays hold.
#pragma once

#include "math/portable.h"

#define MOST_SPARSE_ROWS 0x7fffffff

typedef struct {
  i64 first, end;
} entry_span;

FUNCTION bool sparse_fits(i64 bounds, i64 rows) {
  return rows <= MOST_SPARSE_ROWS && bounds == rows + 1;
}

FUNCTION i64 place_below(i64 place, i64 count) {
  return (u64)place < (u64)count ? place : count - 1;
}

FUNCTION entry_span entries_of(GLOBAL const i64 *starts, i64 row, i64 entries) {
  entry_span span = {place_below(starts[row], entries + 1),
                     place_below(starts[row + 1], entries + 1)};
  return span;
}

// From 0.
FUNCTION i64 column_of(i32 column, i64 width) {
  return place_below((i64)column - 1, width);
}

#ifdef REAL_BITS
FUNCTION real peak_of(GLOBAL const real *weights, entry_span span) {
  real peak = 0;
  for (i64 at = span.first; at < span.end; at++) peak = weights[at] > peak ? weights[at] : peak;
  return peak;
}
#endif
