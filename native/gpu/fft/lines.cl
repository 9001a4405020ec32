// Moves lines to and from the layout that a library transforms.
#include "gpu/fft/shape.h"
#include "gpu/linalg/pairs.clh"

// Points beyond the source are 0. With `is_symmetric`, a line is the spectrum of n real points, and
// only its first half is read.
KERNEL void move_lines(ARRAY(u8, target), ARRAY(const u8, source), i64 n, i64 is_symmetric,
                       i64 divisor, line_layout to, line_layout from) {
  SEEK(target), SEEK(source);
  accum scale = 1 / (divisor == DIVIDE_BY_N      ? (accum)n
                     : divisor == DIVIDE_BY_ROOT ? sqrt((accum)n)
                                                 : 1);
  i64 points = to.length * to.inner;
  FOR_EACH(at, to.outer * points) {
    i64 outer = at / points, rest = at % points; // in the target's order
    i64 point = to.step == 1 ? rest % to.length : rest / to.inner;
    i64 inner = to.step == 1 ? rest / to.length : rest % to.inner;
    i64 read = is_symmetric && 2 * point > n ? n - point : point;
    pair value = pair_of(0, 0);
    if (read < from.length)
      value = load_pair(source, (int)from.type,
                        outer * from.outer_step + read * from.step + inner * from.inner_step);
    if (read != point) value.im = -value.im;
    if (is_symmetric && (point == 0 || 2 * point == n)) value.im = 0;
    store_pair(target, (int)to.type,
               outer * to.outer_step + point * to.step + inner * to.inner_step,
               pair_of(value.re * scale, value.im * scale));
  }
}
