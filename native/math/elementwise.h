// The elementwise functions of ordered types, with NumPy's results. A test gives 1 or 0.
#pragma once

#include "math/functions.h"
#include "math/typed.h"

FUNCTION element least(element a, element b) {
  return ((a < b) | element_is_nan(a)) ? a : b;
}

FUNCTION element greatest(element a, element b) {
  return ((a > b) | element_is_nan(a)) ? a : b;
}

// As least(greatest(a, low), high), in a form that compilers vectorise.
FUNCTION element clamped(element a, element low, element high) {
  element raised = low > a ? low : a, lowered = high < raised ? high : raised;
  return (element_is_nan(low) || element_is_nan(high)) ? (element)((wrapping)low + (wrapping)high)
                                                       : lowered;
}

#ifdef REAL_BITS

#define CHEAP_FUNCTIONS(X) COMMON_FUNCTIONS(X) CHEAP_REAL_FUNCTIONS(X)
#define COSTLY_FUNCTIONS(X) DIVISION_FUNCTIONS(X) COSTLY_REAL_FUNCTIONS(X)

FUNCTION real map_own_kind(int function, real a, real b) {
  switch (function) {
  case MAP_negative: return -a;
  case MAP_abs: return fabs(a);
  case MAP_sign: return a > 0 ? 1 : a < 0 ? -1 : fabs(a);
  case MAP_divide: return a / b;
  case MAP_sqrt: return sqrt(a);
  case MAP_floor: return floor(a);
  case MAP_ceil: return ceil(a);
  case MAP_trunc: return trunc(a);
  case MAP_rint: return rint(a);
  case MAP_fmin: return ((a < b) | element_is_nan(b)) ? a : b;
  case MAP_fmax: return ((a > b) | element_is_nan(b)) ? a : b;
  case MAP_copysign: return copysign(a, b);
  default: return a;
  }
}

// The remainder has the sign of b, and is exact, so the quotient is taken from it.
FUNCTION real divide_down(real a, real b, bool wants_remainder) {
  real rest = fmod(a, b), quotient = (a - rest) / b;
  if (b == 0) return wants_remainder ? rest : a / b;
  if (rest != 0 && (rest < 0) != (b < 0)) rest += b, quotient -= 1;
  if (wants_remainder) return rest == 0 ? copysign((real)0, b) : rest;
  return quotient == 0 ? copysign((real)0, a / b) : rint(quotient);
}

FUNCTION real add_logarithms(real a, real b) {
  real gap = a == b ? 0 : fabs(a - b); // equal infinities have no difference
  return greatest(a, b) + log1p(exp(-gap));
}

FUNCTION real map_costly(int function, real a, real b) {
  switch (function) {
  case MAP_floor_divide:
  case MAP_remainder: return divide_down(a, b, function == MAP_remainder);
  case MAP_exp: return exp(a);
  case MAP_exp2: return exp2(a);
  case MAP_expm1: return expm1(a);
  case MAP_log: return log(a);
  case MAP_log2: return log2(a);
  case MAP_log10: return log10(a);
  case MAP_log1p: return log1p(a);
  case MAP_logaddexp: return add_logarithms(a, b);
  case MAP_power: return pow(a, b);
  case MAP_cbrt: return cbrt(a);
  case MAP_hypot: return hypot(a, b);
  case MAP_sin: return sin(a);
  case MAP_cos: return cos(a);
  case MAP_tan: return tan(a);
  case MAP_arcsin: return asin(a);
  case MAP_arccos: return acos(a);
  case MAP_arctan: return atan(a);
  case MAP_arctan2: return atan2(a, b);
  case MAP_sinh: return sinh(a);
  case MAP_cosh: return cosh(a);
  case MAP_tanh: return tanh(a);
  case MAP_arcsinh: return asinh(a);
  case MAP_arccosh: return acosh(a);
  case MAP_arctanh: return atanh(a);
  case MAP_erf: return erf(a);
  case MAP_erfc: return erfc(a);
  default: return a;
  }
}

#else

#define CHEAP_FUNCTIONS(X) COMMON_FUNCTIONS(X) BIT_FUNCTIONS(X)
#define COSTLY_FUNCTIONS(X) DIVISION_FUNCTIONS(X)

FUNCTION element map_own_kind(int function, element a, element b) {
  bool negative = element_is_negative(a), in_range = (wrapping)b < INTEGER_BITS;
  switch (function) {
  case MAP_negative: return (element)(0 - (wrapping)a);
  case MAP_abs: return negative ? (element)(0 - (wrapping)a) : a;
  case MAP_sign: return (element)((a > 0) - negative);
  case MAP_bitwise_and: return a & b;
  case MAP_bitwise_or: return a | b;
  case MAP_bitwise_xor: return a ^ b;
  case MAP_left_shift: return (element)(in_range ? (wrapping)a << b : 0);
  case MAP_right_shift: return (element)(in_range ? a >> b : -(int)negative);
  default: return a;
  }
}

// A CPU divides doubles several times faster than integers, and below 2^53 the floor is exact.
// Division by 0 gives 0. That by -1 is set apart because it traps on the lowest integer.
FUNCTION element map_costly(int function, element a, element b) {
#ifndef ACCEL_KERNEL
  double above = (double)a, below = (double)b;
  if (INTEGER_BITS < 64 || (fabs(above) < 0x1p52 && fabs(below) < 0x1p52)) {
    double whole = floor(above / (b == 0 ? 1 : below));
    element quotient = (element)(INTEGER_BITS == 32 && whole == 0x1p31 ? -whole : whole);
    element rest = (element)((wrapping)a - (wrapping)quotient * (wrapping)b);
    return b == 0 ? 0 : function == MAP_remainder ? rest : quotient;
  }
#endif
  if (b == 0) return 0;
  if (element_is_negative(b) && b == (element)-1)
    return function == MAP_remainder ? 0 : (element)(0 - (wrapping)a);
  element rest = a % b;
  bool overshot = rest != 0 && element_is_negative(rest) != element_is_negative(b);
  if (function == MAP_remainder) return overshot ? (element)(rest + b) : rest;
  return (element)(a / b - overshot);
}

#endif

FUNCTION bool map_test(int function, element a, element b) {
  switch (function) {
  case MAP_eq: return a == b;
  case MAP_ne: return a != b;
  case MAP_lt: return a < b;
  case MAP_le: return a <= b;
#ifdef REAL_BITS
  case MAP_isinf: return fabs(a) == (real)INFINITY;
  default: return fabs(a) < (real)INFINITY;
#else
  default: return function == MAP_isfinite;
#endif
  }
}

FUNCTION element map_cheap(int function, element a, element b, element c) {
  if (function < MAP_FIRST_NUMBER) return map_test(function, a, b) ? 1 : 0;
  switch (function) {
  case MAP_add: return (element)((wrapping)a + (wrapping)b);
  case MAP_subtract: return (element)((wrapping)a - (wrapping)b);
  case MAP_multiply: return (element)((wrapping)a * (wrapping)b);
  case MAP_minimum: return least(a, b);
  case MAP_maximum: return greatest(a, b);
  case MAP_clip: return clamped(a, b, c);
  case MAP_where: return a != 0 ? b : c;
  default: return map_own_kind(function, a, b);
  }
}
