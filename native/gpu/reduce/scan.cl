#include "gpu/reduce/lines.clh"

// `saved` holds the total of each stretch, if a line has several.
KERNEL void scan_lines(ARRAY(const element, x), ARRAY(const u8, saved), ARRAY(u8, target),
                       i64 product, i64 skip_nan, fold_shape shape) {
  SEEK(x), SEEK(saved), SEEK(target);
  LOCAL_STORAGE partial_board board;
  int how = product ? FOLD_prod : FOLD_sum, type = ELEMENT_IS_REAL ? ELEMENT_TYPE : ACCEL_I64;
  fold_rule rule = {how, skip_nan != 0, shape.n, 0};
  line_place at = place_in(shape);
  merge_lanes(how, false,
              merge_saved(how, false, (GLOBAL const partial *)saved, shape, at, group_y()), at,
              &board);
  partial before = posted_by(&board, at, at.lanes - 1);
  for (i64 done = 0; done < shape.part_length; done += at.lanes * SCAN_BATCH) {
    i64 first = at.first + done + at.lane * SCAN_BATCH;
    element batch[SCAN_BATCH];
    partial own = fold_start(how, false);
    UNROLL
    for (int k = 0; k < SCAN_BATCH; k++) {
      batch[k] = first + k < at.end ? x[at.start + (first + k) * shape.inner] : (element)product;
      own = fold_merge(how, false, own, fold_one(how, rule.skip_nan, batch[k], 0, 0));
    }
    merge_lanes(how, false, own, at, &board);
    own =
        at.lane == 0 ? before : fold_merge(how, false, before, posted_by(&board, at, at.lane - 1));
    before = fold_merge(how, false, before, posted_by(&board, at, at.lanes - 1));
    UNROLL
    for (int k = 0; k < SCAN_BATCH; k++) {
      own = fold_merge(how, false, own, fold_one(how, rule.skip_nan, batch[k], 0, 0));
      if (first + k < at.end)
        fold_finish(rule, own, target, type, at.start + (first + k) * shape.inner);
    }
  }
}
