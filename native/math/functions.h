// The names of the elementwise functions and of the folds, grouped by what implements them.
#pragma once

// clang-format off
#define TEST_FUNCTIONS(X) X(eq) X(ne) X(lt) X(le) X(isinf) X(isfinite)

#define COMMON_FUNCTIONS(X) \
  X(add) X(subtract) X(multiply) X(negative) X(abs) X(sign) X(minimum) X(maximum) X(clip) X(where)

#define BIT_FUNCTIONS(X) \
  X(bitwise_and) X(bitwise_or) X(bitwise_xor) X(left_shift) X(right_shift)

#define CHEAP_REAL_FUNCTIONS(X) \
  X(divide) X(sqrt) X(floor) X(ceil) X(trunc) X(rint) X(fmin) X(fmax) X(copysign)

#define DIVISION_FUNCTIONS(X) X(floor_divide) X(remainder)

#define COSTLY_REAL_FUNCTIONS(X) \
  X(exp) X(exp2) X(expm1) X(log) X(log2) X(log10) X(log1p) X(logaddexp) X(power) X(cbrt) X(hypot) \
  X(sin) X(cos) X(tan) X(arcsin) X(arccos) X(arctan) X(arctan2) \
  X(sinh) X(cosh) X(tanh) X(arcsinh) X(arccosh) X(arctanh) X(erf) X(erfc)

#define MAP_FUNCTIONS(X) \
  TEST_FUNCTIONS(X) COMMON_FUNCTIONS(X) BIT_FUNCTIONS(X) CHEAP_REAL_FUNCTIONS(X) X(conj) \
  DIVISION_FUNCTIONS(X) COSTLY_REAL_FUNCTIONS(X)

#define FOLDS(X) X(sum) X(prod) X(mean) X(var) X(count_nonzero) X(min) X(max) X(argmin) X(argmax)
// clang-format on

#define MAP_ID(name) MAP_##name,
#define FOLD_ID(name) FOLD_##name,
enum { MAP_FUNCTIONS(MAP_ID) MAP_FIRST_NUMBER = MAP_add, MAP_FIRST_COSTLY = MAP_floor_divide };
enum { FOLDS(FOLD_ID) };

#define FUNCTION_WORD(name) #name " "
#define MAP_WORDS MAP_FUNCTIONS(FUNCTION_WORD)
#define FOLD_WORDS FOLDS(FUNCTION_WORD)
