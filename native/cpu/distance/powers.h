// Powers of 2 for the kernels that weigh distances.
#pragma once

#include "cpu/distance/tile.h"
#include "cpu/elementwise/vector.h"

enum { EXP_TERMS = REAL_BITS == 32 ? 7 : 13, EXPONENT_BIAS = REAL_BITS == 32 ? 127 : 1023 };

// Replaces each value with 2 to the power of its product with `scale`, which must not overflow.
// That is within two units in the last place, and 0 where it would be far from normal. It is
// SLEEF's job, but this has no other cases to look for, and keeps a whole column's series in flight
// at once.
ALWAYS_INLINE void exp2_column(panel_column *column, real scale) {
  vreal unit = vsplat((real)1.5 / REAL_EPSILON); // its low bits count in ones
  panel_column rest, series, shifted;
  double term = 1;
  UNROLLED for (int n = 1; n <= EXP_TERMS; n++) term *= M_LN2 / n;
  UNROLLED for (int v = 0; v < PANEL_VECTORS; v++) {
    vreal power = vmax(column->part[v] * scale, vsplat(-EXPONENT_BIAS));
    shifted.part[v] = power + unit;
    rest.part[v] = power - (shifted.part[v] - unit);
    series.part[v] = vsplat((real)term);
  }
  UNROLLED for (int n = EXP_TERMS; n > 0; n--) {
    term = n == 1 ? 1 : term * n / M_LN2;
    UNROLLED for (int v = 0; v < PANEL_VECTORS; v++) series.part[v] =
        series.part[v] * rest.part[v] + (real)term;
  }
  UNROLLED for (int v = 0; v < PANEL_VECTORS; v++) {
    vword exponent = (vword)(shifted.part[v]) << FRACTION_BITS;
    column->part[v] = series.part[v] * (vreal)(exponent + (vword)vsplat(1));
  }
}
