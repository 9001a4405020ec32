// Products by plain loops: for integers, which BLAS lacks, and for matrices too small to repay a
// call of it. Integers are worked on unsigned, so that they wrap.
#pragma once

#include "cpu/kernel.h"
#include "cpu/matrix.h"

// The part of b that is swept by every row of a stays in the second cache.
enum { LOOP_DEPTH = 64, NARROW_COLUMNS = 8 };

#define ADD_PRODUCT(total, x, y) ((total) + (x) * (y))
#define ADD_EITHER(total, x, y) ((total) | ((x) & (y)))

// NOLINTBEGIN(bugprone-macro-parentheses): `type` is a type
#define DEFINE_BY_CELLS(name, type, ADD)                                                           \
  ALWAYS_INLINE void name(host_matrix product, host_matrix a, host_matrix b) {                     \
    const type *x = (type *)a.data, *y = (type *)b.data;                                           \
    for (i64 i = 0; i < a.rows; i++)                                                               \
      for (i64 j = 0; j < b.columns; j++) {                                                        \
        type total = 0;                                                                            \
        for (i64 k = 0; k < a.columns; k++)                                                        \
          total = (type)ADD(total, x[i * a.row_step + k * a.column_step],                          \
                            y[k * b.row_step + j * b.column_step]);                                \
        ((type *)product.data)[i * product.row_step + j] = total;                                  \
      }                                                                                            \
  }

// For a b that lies by rows, along which the innermost loop is vectorised.
#define DEFINE_BY_ROWS(name, type, ADD)                                                            \
  static inline void name(host_matrix product, host_matrix a, host_matrix b) {                     \
    matrix_clear(product);                                                                         \
    for (i64 first = 0; first < a.columns; first += LOOP_DEPTH)                                    \
      for (i64 i = 0; i < a.rows; i++)                                                             \
        for (i64 k = first; k < accel_min(first + LOOP_DEPTH, a.columns); k++) {                   \
          type x = ((type *)a.data)[i * a.row_step + k * a.column_step];                           \
          type *restrict totals = (type *)product.data + i * product.row_step;                     \
          const type *restrict y = (type *)b.data + k * b.row_step;                                \
          for (i64 j = 0; j < b.columns; j++) totals[j] = (type)ADD(totals[j], x, y[j]);           \
        }                                                                                          \
  }

DEFINE_BY_CELLS(f32_by_cells, float, ADD_PRODUCT)
DEFINE_BY_CELLS(f64_by_cells, double, ADD_PRODUCT)
DEFINE_BY_CELLS(i32_by_cells, u32, ADD_PRODUCT)
DEFINE_BY_CELLS(i64_by_cells, u64, ADD_PRODUCT)
DEFINE_BY_CELLS(u8_by_cells, u8, ADD_PRODUCT)
DEFINE_BY_CELLS(bool_by_cells, u8, ADD_EITHER)
DEFINE_BY_ROWS(i32_by_rows, u32, ADD_PRODUCT)
DEFINE_BY_ROWS(i64_by_rows, u64, ADD_PRODUCT)
DEFINE_BY_ROWS(u8_by_rows, u8, ADD_PRODUCT)
DEFINE_BY_ROWS(bool_by_rows, u8, ADD_EITHER)
// NOLINTEND(bugprone-macro-parentheses)

ALWAYS_INLINE void multiply_by_loops(host_matrix product, host_matrix a, host_matrix b) {
  bool wide = b.columns > NARROW_COLUMNS && b.column_step == 1;
  switch (a.type) {
  case ACCEL_F32: f32_by_cells(product, a, b); break;
  case ACCEL_F64: f64_by_cells(product, a, b); break;
  case ACCEL_I32: wide ? i32_by_rows(product, a, b) : i32_by_cells(product, a, b); break;
  case ACCEL_I64: wide ? i64_by_rows(product, a, b) : i64_by_cells(product, a, b); break;
  case ACCEL_U8: wide ? u8_by_rows(product, a, b) : u8_by_cells(product, a, b); break;
  default: wide ? bool_by_rows(product, a, b) : bool_by_cells(product, a, b);
  }
}
