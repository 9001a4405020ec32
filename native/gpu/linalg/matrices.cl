// What surrounds a call of the card's solver: changes of layout, triangles and diagonals.
#include "gpu/linalg/pairs.clh"
#include "gpu/linalg/shape.h"

// Whatever is outside `part`, or beyond the source, becomes 0. No source stands for the identity.
// A matrix's flaw, if those are wanted, is set when it has NaN or infinity.
KERNEL void copy_matrices(ARRAY(u8, target), ARRAY(const u8, source), ARRAY(i32, flaws), i64 part,
                          stack_layout to, stack_layout from) {
  SEEK(target), SEEK(source), SEEK(flaws);
  i64 cells = to.rows * to.columns;
  bool by_rows = to.column_step == 1;
  FOR_EACH(at, to.batch * cells) {
    i64 index = at / cells, cell = at % cells;
    i64 i = by_rows ? cell / to.columns : cell % to.rows;
    i64 j = by_rows ? cell % to.columns : cell / to.rows;
    bool kept = part == WHOLE_MATRIX || (part == LOWER_TRIANGLE ? i >= j : i <= j);
    pair value = pair_of(!source && i == j ? 1 : 0, 0);
    if (source && kept && i < from.rows && j < from.columns)
      value = load_pair(source, (int)from.type,
                        index * from.batch_step + i * from.row_step + j * from.column_step);
    if (flaws && !(isfinite(value.re) && isfinite(value.im))) atomic_or(flaws + index, 1);
    store_pair(target, (int)to.type, index * to.batch_step + i * to.row_step + j * to.column_step,
               value);
  }
}

// Either output may be absent. An element is negated where `swaps` names another row, and a
// matrix's flaw is set when its diagonal has a 0.
KERNEL void read_diagonals(ARRAY(const u8, matrices), ARRAY(const i64, swaps), ARRAY(u8, diagonals),
                           ARRAY(i32, flaws), stack_layout from) {
  SEEK(matrices), SEEK(swaps), SEEK(diagonals), SEEK(flaws);
  FOR_EACH(at, from.batch * from.rows) {
    i64 index = at / from.rows, i = at % from.rows;
    pair value = load_pair(matrices, (int)from.type,
                           index * from.batch_step + i * (from.row_step + from.column_step));
    if (swaps && swaps[at] != i + 1) value = pair_of(-value.re, -value.im);
    if (diagonals) store_pair(diagonals, (int)from.type, at, value);
    if (flaws && value.re == 0 && value.im == 0) atomic_or(flaws + index, 1);
  }
}

// Conjugates a row-major matrix, and divides each column by its divisor, if there are any.
KERNEL void conjugate_columns(ARRAY(u8, matrix), ARRAY(const u8, divisors), i64 type, i64 columns,
                              i64 count) {
  SEEK(matrix), SEEK(divisors);
  FOR_EACH(at, count) {
    pair value = load_pair(matrix, (int)type, at);
    accum divisor = divisors ? load_pair(divisors, (int)type, at % columns).re : 1;
    if (divisor > 0)
      store_pair(matrix, (int)type, at, pair_of(value.re / divisor, -value.im / divisor));
  }
}
