// The kernels of kernel methods: exp(-gamma |a - b|^2), and functions of a.b.
#pragma once

#include "math/portable.h"

#define KERNEL_FORMS "linear poly rbf sigmoid precomputed"

enum { FORM_LINEAR, FORM_POLY, FORM_RBF, FORM_SIGMOID, FORM_PRECOMPUTED };

// Whether the arguments of kernel_expansion go together. `classes` is 0 without counts.
FUNCTION bool expansion_fits(i64 form, bool has_vectors, i64 t, i64 classes, i64 width) {
  if (has_vectors == (form == FORM_PRECOMPUTED)) return false;
  return classes == 0 ? width == t : classes == t + 1 && 2 * width == classes * t;
}

FUNCTION i64 clamp_count(i64 count, i64 most) {
  return count < 0 ? 0 : count > most ? most : count;
}

#ifdef REAL_BITS

typedef struct {
  i64 form, degree;
  real gamma, coef0;
} kernel_function;

// `count` of the n rows of a matrix: those that `picks` names, or else the first.
typedef struct {
  GLOBAL const real *rows;
  GLOBAL const i64 *picks;
  i64 n, count;
} row_list;

// From 0. Places past the end repeat the last.
FUNCTION i64 row_at(row_list list, i64 place) {
  place = clamp_count(place, list.count - 1);
  return clamp_count(list.picks ? list.picks[place] - 1 : place, list.n - 1);
}

#endif
