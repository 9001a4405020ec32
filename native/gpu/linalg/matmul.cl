// The products that BLAS lacks or is poor at: integers, tiny matrices, and few but long sums.
#include "gpu/linalg/shape.h"
#include "gpu/linalg/sums.clh"

// A thread for each of a cell's `pieces`, whose terms are interleaved so that reads coalesce.
KERNEL void multiply_cells(ARRAY(u8, product), ARRAY(const u8, a), ARRAY(const u8, b), i64 pieces,
                           stack_layout left, stack_layout right) {
  SEEK(product), SEEK(a), SEEK(b);
  FOR_EACH(at, left.batch * left.rows * right.columns * pieces) {
    i64 cell = at / pieces, line = cell / right.columns, index = line / left.rows;
    i64 row = index * left.batch_step + line % left.rows * left.row_step;
    i64 column = index * right.batch_step + cell % right.columns * right.column_step;
    product_sum sum = empty_sum();
    for (i64 k = at % pieces; k < left.columns; k += pieces)
      add_product(&sum, (int)left.type, a, row + k * left.column_step, b,
                  column + k * right.row_step);
    store_sum(product, (int)left.type, at, sum);
  }
}

// Adds each cell's `pieces` into `fewer`.
KERNEL void add_pieces(ARRAY(u8, totals), ARRAY(const u8, parts), i64 type, i64 cells, i64 pieces,
                       i64 fewer) {
  SEEK(totals), SEEK(parts);
  FOR_EACH(at, cells * fewer) {
    product_sum sum = empty_sum();
    for (i64 piece = at % fewer; piece < pieces; piece += fewer) {
      i64 from = at / fewer * pieces + piece;
      if (element_is_real(element_part((int)type))) {
        pair part = load_pair(parts, (int)type, from);
        sum.floating = pair_of(sum.floating.re + part.re, sum.floating.im + part.im);
      } else {
        sum.whole += (u64)load_integer(parts, (int)type, from);
      }
    }
    store_sum(totals, (int)type, at, sum);
  }
}

FUNCTION u64 integer_or_zero(GLOBAL const u8 *data, stack_layout stack, i64 index, i64 row,
                             i64 column) {
  if (row >= stack.rows || column >= stack.columns) return 0;
  i64 at = index * stack.batch_step + row * stack.row_step + column * stack.column_step;
  return (u64)load_integer(data, (int)stack.type, at);
}

// A group for each tile of the product, numbered along rows of `across` tiles, `down` to a matrix.
KERNEL void multiply_integer_tiles(ARRAY(u8, product), ARRAY(const u8, a), ARRAY(const u8, b),
                                   i64 down, i64 across, stack_layout left, stack_layout right) {
  SEEK(product), SEEK(a), SEEK(b);
  LOCAL_STORAGE u64 a_tile[PRODUCT_TILE][PRODUCT_TILE], b_tile[PRODUCT_TILE][PRODUCT_TILE];
  int y = thread_id() / PRODUCT_TILE, x = thread_id() % PRODUCT_TILE;
  i64 index = group_x() / (down * across);
  i64 row = group_x() / across % down * PRODUCT_TILE + y;
  i64 column = group_x() % across * PRODUCT_TILE + x;
  u64 total = 0;
  for (i64 first = 0; first < left.columns; first += PRODUCT_TILE) {
    a_tile[y][x] = integer_or_zero(a, left, index, row, first + x);
    b_tile[y][x] = integer_or_zero(b, right, index, first + y, column);
    group_barrier();
    for (int k = 0; k < PRODUCT_TILE; k++) total += a_tile[y][k] * b_tile[k][x];
    group_barrier();
  }
  if (row < left.rows && column < right.columns)
    store_wrapped(product, (int)left.type, (index * left.rows + row) * right.columns + column,
                  total);
}
