#include "cpu/matrix.h"

#include "core/integers.h"

#include <string.h>

// A transposing copy reads this many rows side by side, which stay in the first cache.
enum { TILE_COLUMNS = 16, TILE_ROWS = 256 };

// Called with a constant size, so that each gets a loop of its own.
static inline __attribute__((always_inline)) void copy_tiles(host_matrix target, host_matrix source,
                                                             i64 size) {
  for (i64 top = 0; top < target.rows; top += TILE_ROWS) {
    i64 bottom = accel_min(top + TILE_ROWS, target.rows);
    for (i64 left = 0; left < target.columns; left += TILE_COLUMNS) {
      i64 right = accel_min(left + TILE_COLUMNS, target.columns);
      for (i64 i = top; i < bottom; i++)
        for (i64 j = left; j < right; j++)
          memcpy(target.data + (i * target.row_step + j * target.column_step) * size,
                 source.data + (i * source.row_step + j * source.column_step) * size, (size_t)size);
    }
  }
}

static bool lies_by_columns(host_matrix a) {
  return a.row_step == 1 && (a.column_step != 1 || a.columns == 1);
}

void matrix_copy(host_matrix target, host_matrix source) {
  target.rows = accel_min(target.rows, source.rows);
  target.columns = accel_min(target.columns, source.columns);
  if (lies_by_columns(target)) {
    target = matrix_transposed(target);
    source = matrix_transposed(source);
  }
  i64 size = element_size(target.type);
  if (target.column_step == 1 && source.column_step == 1)
    for (i64 i = 0; i < target.rows; i++)
      memcpy(matrix_cell(target, i, 0), matrix_cell(source, i, 0), (size_t)(target.columns * size));
  else if (size == 4)
    copy_tiles(target, source, 4);
  else if (size == 8)
    copy_tiles(target, source, 8);
  else if (size == 16)
    copy_tiles(target, source, 16);
  else
    copy_tiles(target, source, 1);
}

static host_matrix by_rows(host_matrix a) {
  return lies_by_columns(a) ? matrix_transposed(a) : a;
}

static void clear_run(host_matrix a, i64 row, i64 begin, i64 end) {
  if (begin < end)
    memset(matrix_cell(a, row, begin), 0, (size_t)((end - begin) * element_size(a.type)));
}

void matrix_clear(host_matrix a) {
  a = by_rows(a);
  for (i64 i = 0; i < a.rows; i++) clear_run(a, i, 0, a.columns);
}

void matrix_keep_triangle(host_matrix a, bool lower) {
  lower ^= lies_by_columns(a);
  a = by_rows(a);
  for (i64 i = 0; i < a.rows; i++)
    clear_run(a, i, lower ? i + 1 : 0, lower ? a.columns : accel_min(i, a.columns));
}

void matrix_set_identity(host_matrix a) {
  matrix_clear(a);
  for (i64 i = 0; i < accel_min(a.rows, a.columns); i++)
    store_real(matrix_cell(a, i, i), element_part(a.type), 0, 1);
}

// With integers, which vectorise: the highest word of NaN and infinity has a full exponent.
static inline bool has_full_exponent(const u8 *values, i64 count, i64 size, u32 exponent) {
  i64 highest_word = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? size - 4 : 0;
  u32 found = 0;
  for (i64 i = 0; i < count; i++) {
    u32 word;
    memcpy(&word, values + i * size + highest_word, sizeof word);
    found |= (word & exponent) == exponent;
  }
  return found;
}

bool matrix_is_finite(host_matrix a) {
  a = by_rows(a);
  i64 count = a.columns * (element_is_complex(a.type) ? 2 : 1);
  for (i64 i = 0; i < a.rows; i++)
    if (element_part(a.type) == ACCEL_F32
            ? has_full_exponent(matrix_cell(a, i, 0), count, 4, 0x7f800000)
            : has_full_exponent(matrix_cell(a, i, 0), count, 8, 0x7ff00000))
      return false;
  return true;
}
