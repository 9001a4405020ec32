// Kernel values between a panel of rows, one to a lane, and a block of others. A value depends on
// its two rows alone, so it has the same bits in any batch, and both ways round.
#pragma once

#include "cpu/distance/powers.h"
#include "cpu/distance/tile.h"
#include "cpu/elementwise/vector.h"
#include "math/svm_kernel.h"

// A block is whole panels, and whole tiles of either height.
enum { BLOCK_ROWS = 48, DIFFERENCE_ROWS = 3, PANEL_SUMS = PANEL_ROWS / WIDE_LANES };
enum { CHUNK_OPERATIONS = 1 << 22 };

#define FUNCTION_OF(args)                                                                          \
  ((kernel_function){(args)->form, (args)->degree, (real)(args)->gamma, (real)(args)->coef0})

ALWAYS_INLINE vreal vpower(vreal base, i64 degree) {
  vreal power = vsplat(1);
  for (; degree > 0; degree >>= 1) {
    if (degree & 1) power *= base;
    base *= base;
  }
  return power;
}

typedef struct {
  kernel_function function;
  i64 d;
  const real *rows[PANEL_ROWS];
  panel_column *columns; // the rows transposed, unless the kernel is precomputed
  panel_column *values;  // what kernel_block gave: a column for each of the others
} kernel_panel;

static inline i64 panel_bytes(i64 form, i64 d) {
  return (BLOCK_ROWS + (form == FORM_PRECOMPUTED ? 0 : d)) * (i64)sizeof(panel_column);
}

static inline kernel_panel panel_of(kernel_function function, row_list own, i64 first, i64 d,
                                    panel_column *scratch) {
  kernel_panel panel = {function, d, .columns = scratch + BLOCK_ROWS, .values = scratch};
  for (int lane = 0; lane < PANEL_ROWS; lane++)
    panel.rows[lane] = own.rows + row_at(own, first + lane) * d;
  if (function.form == FORM_PRECOMPUTED) return panel;
  if (!own.picks) {
    pack_panel(panel.rows[0], accel_min(PANEL_ROWS, own.count - first), d, NULL, panel.columns);
    return panel;
  }
  for (i64 f = 0; f < d; f++) {
    UNROLLED for (int v = 0; v < PANEL_VECTORS; v++) {
      vreal value = {0};
      UNROLLED for (int lane = 0; lane < LANES; lane++) value[lane] =
          panel.rows[v * LANES + lane][f];
      panel.columns[f].part[v] = value;
    }
  }
  return panel;
}

// Squared differences or products, `height` rows at a time. Differences leave fewer registers.
ALWAYS_INLINE void fold_block(bool differences, int height, const kernel_panel *panel,
                              const real *const *others, i64 count) {
  const panel_column *columns = panel->columns;
  for (i64 first = 0, d = panel->d; first < count; first += height) {
    tile sums = {0};
    _Pragma("GCC unroll 2") for (i64 f = 0; f < d; f++) {
      UNROLLED for (int r = 0; r < height; r++) {
        vreal other = vsplat(others[first + r][f]);
        UNROLLED for (int v = 0; v < PANEL_VECTORS; v++) {
          vreal own = columns[f].part[v], gap = own - other;
          sums.row[r].part[v] += differences ? gap * gap : own * other;
        }
      }
    }
    UNROLLED for (int r = 0; r < height; r++) {
      UNROLLED for (int v = 0; v < PANEL_VECTORS; v++) panel->values[first + r].part[v] =
          sums.row[r].part[v];
    }
  }
}

static inline void finish_block(kernel_function function, panel_column *columns, i64 height) {
  real gamma = function.gamma, coef0 = function.coef0, scale = (real)(-gamma * M_LOG2E);
  for (i64 j = 0; j < height && function.form == FORM_RBF; j++) exp2_column(columns + j, scale);
  vreal *values = (vreal *)columns;
  i64 count = height * PANEL_VECTORS;
  for (i64 i = 0; i < count && function.form == FORM_POLY; i++)
    values[i] = vpower(values[i] * gamma + coef0, function.degree);
  for (i64 i = 0; i < count && function.form == FORM_SIGMOID; i++)
    values[i] = SLEEF(tanh, u10)(values[i] * gamma + coef0);
}

// Fills the panel's values for the others from `first`, and returns how many of them that is.
__attribute__((noinline)) static i64 kernel_block(const kernel_panel *panel, row_list others,
                                                  i64 first) {
  i64 count = accel_min(BLOCK_ROWS, others.count - first);
  if (panel->function.form == FORM_PRECOMPUTED) {
    for (i64 j = 0; j < count; j++) {
      i64 column = row_at(others, first + j);
      for (int lane = 0; lane < PANEL_ROWS; lane++)
        column_values(panel->values + j)[lane] = panel->rows[lane][column];
    }
    return count;
  }
  const real *rows[BLOCK_ROWS];
  for (i64 j = 0; j < BLOCK_ROWS; j++) rows[j] = others.rows + row_at(others, first + j) * panel->d;
  if (panel->function.form == FORM_RBF)
    fold_block(true, DIFFERENCE_ROWS, panel, rows, count);
  else
    fold_block(false, TILE_ROWS, panel, rows, count);
  finish_block(panel->function, panel->values, count);
  return count;
}

// Adds the panel's first `count` values, each times its weight, to a total for each of its rows.
ALWAYS_INLINE void weigh_block(const kernel_panel *panel, i64 count, const accum *weights,
                               accum *totals) {
  vaccum sums[PANEL_SUMS];
  UNROLLED for (int v = 0; v < PANEL_SUMS; v++) sums[v] = vload_accum(totals + v * WIDE_LANES);
  for (i64 j = 0; j < count; j++) {
    const real *values = column_values(panel->values + j);
    UNROLLED for (int v = 0; v < PANEL_SUMS; v++) sums[v] +=
        vload_widened(values + v * WIDE_LANES) * weights[j];
  }
  UNROLLED for (int v = 0; v < PANEL_SUMS; v++) vstore_accum(totals + v * WIDE_LANES, sums[v]);
}

// Whole panels to a chunk, when each row meets `others` rows of d columns. A solver makes many
// passes, so a chunk is long enough that the small ones wake no thread.
static inline i64 panel_chunk(i64 others, i64 d) {
  return accel_round_up(CHUNK_OPERATIONS / (others * (d + 8) + LANES * d) + 1, PANEL_ROWS);
}
