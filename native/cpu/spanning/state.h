// The arrays of Boruvka's rounds, on the host.
#pragma once

#include "cpu/simd.h"
#include "math/spanning.h"

#define STATE_OF(args, its_alpha)                                                                  \
  (spanning_state) {                                                                               \
    accel_array_data((args)->cores), accel_array_data((args)->components),                         \
        accel_array_data((args)->links), accel_array_data((args)->weights),                        \
        accel_array_data((args)->floors), (args)->n, (real)(its_alpha)                             \
  }

static inline accel_status check_rows(const char *name, const accel_array *rows, i64 n) {
  const i64 *indices = accel_array_data(rows);
  for (i64 i = 0; i < rows->shape[0]; i++)
    if (!is_row(indices[i], n)) return accel_fail(ACCEL_INVALID, "%s names no row", name);
  return ACCEL_OK;
}

// A new array with the weight of each component's least link, at the row that stands for it.
static inline accel_status find_ceilings(spanning_state state, accel_array *ceilings) {
  ACCEL_TRY(accel_vector_new(accel_cpu(), ACCEL_U8, state.n * (i64)sizeof(real), ceilings));
  real *least = accel_array_data(ceilings);
  for (i64 row = 0; row < state.n; row++) least[row] = (real)INFINITY;
  for (i64 row = 0; row < state.n; row++) {
    real *ceiling = &least[state.components[row] - 1];
    *ceiling = state.weights[row] < *ceiling ? state.weights[row] : *ceiling;
  }
  return ACCEL_OK;
}

// A distance beyond which an edge certainly weighs more than `weight`.
ALWAYS_INLINE real reach_for(real weight, real alpha) {
  return alpha == 1 ? weight : weight * alpha * (1 + 4 * REAL_EPSILON);
}

// Whether an edge to `other` could precede `least`, before its distance is known.
ALWAYS_INLINE bool could_precede(real core, real other_core, i64 other, row_link least) {
  return link_precedes(link_of(greater(core, other_core), other), least);
}
