// The losses of linear models. For softmax y is the number of the row's class, and for logistic and
// hinge it is 1 or -1. Hinge and insensitive are half the square of a row's shortfall.
#pragma once

#include "math/portable.h"

enum { LOSS_SOFTMAX, LOSS_LOGISTIC, LOSS_HINGE, LOSS_INSENSITIVE };

#ifdef REAL_BITS

// How far a score lies beyond what costs nothing, which is also the slope of the loss.
FUNCTION real shortfall(int loss, real score, real y, real margin) {
  real excess = score - y;
  if (loss == LOSS_HINGE) return excess * y < 0 ? excess : 0;
  return excess > margin ? excess - margin : excess < -margin ? excess + margin : 0;
}

// The w that minimises curvature (w - from)^2 / 2 + slope (w - from) + l1 |w|.
FUNCTION real coordinate_minimum(real from, real slope, real curvature, real l1, bool positive) {
  real pull = curvature * from - slope;
  if (!(curvature > 0)) return 0;
  if (pull > l1) return (pull - l1) / curvature;
  return pull < -l1 && !positive ? (pull + l1) / curvature : 0;
}

#endif
