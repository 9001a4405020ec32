#include "gpu/reduce/lines.clh"

FUNCTION partial fold_stretch(int how, bool skip_nan, GLOBAL const element *x, accum center,
                              i64 inner, line_place at) {
  partial own = fold_start(how, skip_nan);
  i64 place = at.start + (at.first + at.lane) * inner, step = at.lanes * inner;
#pragma unroll 4
  for (i64 i = at.first + at.lane; i < at.end; i += at.lanes, place += step)
    own = fold_merge(how, skip_nan, own, fold_one(how, skip_nan, x[place], center, i + 1));
  return own;
}

// With `saved`, leaves each stretch's partial result there; otherwise finishes into `target`.
KERNEL void fold_lines(ARRAY(const element, x), ARRAY(const accum, centers), ARRAY(u8, saved),
                       ARRAY(u8, target), i64 type, i64 how, i64 skip_nan, accum ddof,
                       fold_shape shape) {
  SEEK(x), SEEK(centers), SEEK(saved), SEEK(target);
  LOCAL_STORAGE partial_board board;
  fold_rule rule = {(int)how, ELEMENT_IS_REAL && skip_nan, shape.n, ddof};
  line_place at = place_in(shape);
  accum center = centers && at.line < shape.lines ? centers[at.line] : 0;
  partial own = fold_start(rule.how, rule.skip_nan);
  switch (how) { // so that each loop is compiled for one fold
#define FOLD_CASE(name)                                                                            \
  case FOLD_##name:                                                                                \
    own = fold_stretch(FOLD_##name, rule.skip_nan, x, center, shape.inner, at);                    \
    break;
    FOLDS(FOLD_CASE)
  }
  merge_lanes(rule.how, rule.skip_nan, own, at, &board);
  if (at.lane != at.lanes - 1 || at.line >= shape.lines) return;
  own = posted_by(&board, at, at.lane);
  if (saved)
    save_partial((GLOBAL partial *)saved + at.line * shape.parts + group_y(), own);
  else
    fold_finish(rule, own, target, (int)type, at.line);
}

KERNEL void fold_parts(ARRAY(const u8, saved), ARRAY(u8, target), i64 type, i64 how, i64 skip_nan,
                       accum ddof, fold_shape shape) {
  SEEK(saved), SEEK(target);
  LOCAL_STORAGE partial_board board;
  fold_rule rule = {(int)how, ELEMENT_IS_REAL && skip_nan, shape.n, ddof};
  line_place at = place_in(shape);
  partial own =
      merge_saved(rule.how, rule.skip_nan, (GLOBAL const partial *)saved, shape, at, shape.parts);
  merge_lanes(rule.how, rule.skip_nan, own, at, &board);
  if (at.lane == at.lanes - 1 && at.line < shape.lines)
    fold_finish(rule, posted_by(&board, at, at.lane), target, (int)type, at.line);
}
