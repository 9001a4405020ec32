#include "core/interrupt.h"
#include "cpu/kernel.h"
#include "math/loss.h"

CPU_OP(coordinate_descent) {
  real *w = accel_array_data(args->w), *restrict slopes = accel_array_data(args->slopes);
  const real *l1 = accel_array_data(args->l1);
  i64 d = args->d;
  *args->settled = false;
  for (i64 sweep = 0; sweep < args->most_sweeps && !*args->settled; sweep++) {
    if (accel_interrupted()) return accel_fail(ACCEL_INTERRUPTED, "interrupted!");
    *args->settled = true;
    for (i64 j = 0; j < d; j++) {
      const real *row = (const real *)accel_array_data(args->gram) + j * d;
      real best = coordinate_minimum(w[j], slopes[j], row[j], l1[j], args->positive);
      real step = best - w[j];
      if (step == 0) continue;
      w[j] = best;
      for (i64 f = 0; f < d; f++) slopes[f] += step * row[f];
      if (row[j] * step * step / 2 > (real)args->least_gain) *args->settled = false;
    }
  }
  return ACCEL_OK;
}
