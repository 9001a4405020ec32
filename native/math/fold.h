// Reductions, as a start, a way to merge partial results in any grouping, and a finish. Floats are
// totalled in `accum`, and integers in 64 bits, wrapping round. Positions count from 1; of equal
// extremes the first wins, and NaN beats any number unless it is skipped.
#pragma once

#include "math/functions.h"
#include "math/typed.h"

typedef struct {
  accum total;
  i64 whole; // an integer total, a count, a product's power of two, or the position of `best`
  element best;
} partial;

FUNCTION bool fold_is_position(int how) {
  return how == FOLD_argmin || how == FOLD_argmax;
}

FUNCTION bool fold_is_extreme(int how) {
  return how == FOLD_min || how == FOLD_max || fold_is_position(how);
}

FUNCTION partial fold_start(int how, bool skip_nan) {
  partial start = {(accum)(how == FOLD_prod), how == FOLD_prod && !ELEMENT_IS_REAL ? 1 : 0,
                   (element)(how == FOLD_min ? ELEMENT_HIGHEST : ELEMENT_LOWEST)};
#ifdef REAL_BITS
  if (skip_nan) start.best = (real)NAN;
#endif
  (void)skip_nan;
  return start;
}

// Keeps a product near 1. Else some of its factors could overflow where all together would not.
FUNCTION partial rescaled(partial product) {
  accum size = fabs(product.total);
  if ((size > ACCUM(0x1p-60) && size < ACCUM(0x1p60)) || !(size > 0 && size < (accum)INFINITY))
    return product;
  int power;
  product.total = frexp(product.total, &power);
  product.whole += power;
  return product;
}

FUNCTION partial fold_one(int how, bool skip_nan, element value, accum center, i64 position) {
  bool skipped = skip_nan && element_is_nan(value);
  accum term = (accum)value, gap = term - center;
  partial one = {skipped           ? (how == FOLD_prod ? 1 : 0)
                 : how == FOLD_var ? gap * gap
                                   : term,
                 !skipped, value};
  if (how == FOLD_count_nonzero) one.whole = value != 0;
  if (fold_is_position(how)) one.whole = skipped ? 0 : position;
  if (!ELEMENT_IS_REAL && (how == FOLD_sum || how == FOLD_prod)) one.whole = (i64)value;
  if (!ELEMENT_IS_REAL || how != FOLD_prod) return one;
  one.whole = 0;
  return rescaled(one);
}

FUNCTION bool fold_beats(int how, element a, element b) {
  bool further = how == FOLD_min || how == FOLD_argmin ? a < b : a > b;
  return further || (element_is_nan(a) && !element_is_nan(b));
}

FUNCTION partial fold_merge(int how, bool skip_nan, partial a, partial b) {
  if (fold_is_position(how)) {
    bool tie_won = !fold_beats(how, a.best, b.best) && b.whole < a.whole;
    bool wins = b.whole != 0 && (a.whole == 0 || fold_beats(how, b.best, a.best) || tie_won);
    return wins ? b : a;
  }
  if (fold_is_extreme(how)) {
    element further = (how == FOLD_min ? b.best < a.best : b.best > a.best) ? b.best : a.best;
    a.best = element_is_nan(skip_nan ? further : b.best) ? b.best : further;
  } else if (how == FOLD_prod) {
    a.total *= b.total;
    a.whole = ELEMENT_IS_REAL ? a.whole + b.whole : (i64)((u64)a.whole * (u64)b.whole);
    if (ELEMENT_IS_REAL) a = rescaled(a);
  } else {
    bool averages = how == FOLD_mean || how == FOLD_var;
    bool in_floats = how == FOLD_sum && ELEMENT_IS_REAL;
    if (averages || in_floats) a.total += b.total;
    if (averages ? skip_nan : !in_floats) a.whole = (i64)((u64)a.whole + (u64)b.whole);
  }
  return a;
}

// What every part of one fold shares.
typedef struct {
  int how;
  bool skip_nan;
  i64 n;
  accum ddof;
} fold_rule;

FUNCTION void fold_finish(fold_rule rule, partial all, GLOBAL u8 *target, int type, i64 at) {
  int how = rule.how;
  if (how == FOLD_mean || how == FOLD_var) {
    accum count = (accum)(rule.skip_nan ? all.whole : rule.n) - (how == FOLD_var ? rule.ddof : 0);
    store_real(target, type, at,
               count > 0       ? all.total / count
               : rule.skip_nan ? (accum)NAN
                               : all.total * (accum)INFINITY);
  } else if (how == FOLD_count_nonzero || fold_is_position(how)) {
    store_integer(target, type, at, all.whole);
  } else if (ELEMENT_IS_REAL) {
    if (how == FOLD_prod && all.whole != 0)
      all.total = ldexp(all.total, (int)element_clamp(all.whole, -4000, 4000));
    store_real(target, type, at, fold_is_extreme(how) ? (accum)all.best : all.total);
  } else {
    store_integer(target, type, at, fold_is_extreme(how) ? (i64)all.best : all.whole);
  }
}
