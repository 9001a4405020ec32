// The elementwise functions of complex numbers. A result that is real, or a test, is the first
// part.
#pragma once

#include "math/functions.h"
#include "math/portable.h"

// clang-format off
#define COMPLEX_FUNCTIONS(X) \
  X(add) X(subtract) X(multiply) X(divide) X(negative) X(conj) X(abs) X(sign) X(rint) \
  X(eq) X(ne) X(isinf) X(isfinite) X(where) \
  X(sqrt) X(exp) X(log) X(power) X(sin) X(cos) X(tan) X(sinh) X(cosh) X(tanh)
// clang-format on

typedef struct {
  real re, im;
} pair;

FUNCTION pair pair_of(real re, real im) {
  pair z = {re, im};
  return z;
}

FUNCTION pair pair_multiply(pair a, pair b) {
  return pair_of(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);
}

// Smith's method, which does not overflow where the quotient does not.
FUNCTION pair pair_divide(pair a, pair b) {
  if (b.re == 0 && b.im == 0) return pair_of(a.re / fabs(b.re), a.im / fabs(b.re));
  if (fabs(b.re) < fabs(b.im)) a = pair_of(a.im, -a.re), b = pair_of(b.im, -b.re);
  real ratio = b.im / b.re, scale = b.re + b.im * ratio;
  return pair_of((a.re + a.im * ratio) / scale, (a.im - a.re * ratio) / scale);
}

FUNCTION pair pair_sqrt(pair z) {
  if (z.re == 0 && z.im == 0) return pair_of(0, z.im);
  if (fabs(z.im) == (real)INFINITY) return pair_of((real)INFINITY, z.im);
  real scale = fabs(z.re) + fabs(z.im) > 1 ? (real)0.25f : 16; // keeps the sum below in range
  real larger = sqrt((fabs(z.re * scale) + hypot(z.re * scale, z.im * scale)) / 2) / sqrt(scale);
  real lesser = fabs(z.im) / (2 * larger);
  return z.re >= 0 ? pair_of(larger, copysign(lesser, z.im))
                   : pair_of(lesser, copysign(larger, z.im));
}

// As a * b, but a b of 0 prevails over an a that has overflowed.
FUNCTION real scale_by(real a, real b) {
  return b == 0 ? copysign((real)1, a) * b : a * b;
}

FUNCTION pair pair_exp(pair z) {
  real size = exp(z.re);
  return pair_of(size * cos(z.im), scale_by(size, sin(z.im)));
}

// Near the unit circle the logarithm of the size is small, and log1p keeps its digits.
FUNCTION pair pair_log(pair z) {
  real size = hypot(z.re, z.im), angle = atan2(z.im, z.re);
  if (!(size > (real)0.75f && size < (real)1.5f)) return pair_of(log(size), angle);
  real larger = fmax(fabs(z.re), fabs(z.im)), lesser = fmin(fabs(z.re), fabs(z.im));
  return pair_of(log1p((larger - 1) * (larger + 1) + lesser * lesser) / 2, angle);
}

// Small whole powers are multiplied out, so that i^2 is exactly -1.
FUNCTION pair pair_power(pair a, pair b) {
  if (b.im == 0 && b.re == rint(b.re) && fabs(b.re) < 100) {
    pair product = pair_of(1, 0);
    for (int left = (int)fabs(b.re); left > 0; left /= 2, a = pair_multiply(a, a))
      if (left % 2) product = pair_multiply(product, a);
    return b.re < 0 ? pair_divide(pair_of(1, 0), product) : product;
  }
  if (a.re == 0 && a.im == 0) return b.re > 0 ? pair_of(0, 0) : pair_of((real)NAN, (real)NAN);
  return pair_exp(pair_multiply(b, pair_log(a)));
}

// Kahan's form, which has no cancellation.
FUNCTION pair pair_tanh(pair z) {
  if (fabs(z.re) > 20)
    return pair_of(copysign((real)1, z.re), 4 * sin(z.im) * cos(z.im) * exp(-2 * fabs(z.re)));
  real t = tan(z.im), s = sinh(z.re), beta = 1 + t * t, below = 1 + beta * s * s;
  return pair_of(beta * sqrt(1 + s * s) * s / below, t / below);
}

// The circular functions are the hyperbolic ones of iz.
FUNCTION pair pair_trigonometry(int function, pair z) {
  bool circular = function == MAP_sin || function == MAP_cos || function == MAP_tan;
  if (circular) z = pair_of(-z.im, z.re);
  if (function == MAP_cos || function == MAP_cosh)
    return pair_of(cosh(z.re) * cos(z.im), scale_by(sinh(z.re), sin(z.im)));
  z = function == MAP_tan || function == MAP_tanh
          ? pair_tanh(z)
          : pair_of(sinh(z.re) * cos(z.im), scale_by(cosh(z.re), sin(z.im)));
  return circular ? pair_of(z.im, -z.re) : z;
}

FUNCTION pair pair_sign(pair z) {
  real size = hypot(z.re, z.im);
  return size == 0 ? pair_of(0, 0) : pair_of(z.re / size, z.im / size);
}

FUNCTION pair pair_test(bool holds) {
  return pair_of(holds ? 1 : 0, 0);
}

FUNCTION pair map_pair(int function, pair a, pair b, pair c) {
  real endless = (real)INFINITY;
  switch (function) {
  case MAP_add: return pair_of(a.re + b.re, a.im + b.im);
  case MAP_subtract: return pair_of(a.re - b.re, a.im - b.im);
  case MAP_multiply: return pair_multiply(a, b);
  case MAP_divide: return pair_divide(a, b);
  case MAP_negative: return pair_of(-a.re, -a.im);
  case MAP_conj: return pair_of(a.re, -a.im);
  case MAP_abs: return pair_of(hypot(a.re, a.im), 0);
  case MAP_sign: return pair_sign(a);
  case MAP_rint: return pair_of(rint(a.re), rint(a.im));
  case MAP_eq: return pair_test(a.re == b.re && a.im == b.im);
  case MAP_ne: return pair_test(a.re != b.re || a.im != b.im);
  case MAP_isinf: return pair_test(fabs(a.re) == endless || fabs(a.im) == endless);
  case MAP_isfinite: return pair_test(fabs(a.re) < endless && fabs(a.im) < endless);
  case MAP_where: return a.re != 0 || a.im != 0 ? b : c;
  case MAP_sqrt: return pair_sqrt(a);
  case MAP_exp: return pair_exp(a);
  case MAP_log: return pair_log(a);
  case MAP_power: return pair_power(a, b);
  default: return pair_trigonometry(function, a);
  }
}
