// Fast estimates of many distances at once. A panel holds PANEL_ROWS rows transposed, one to a
// lane; a tile compares it with TILE_ROWS other rows, entirely in registers.
//
// The Euclidean estimate is |a|^2 - 2 a.b + |b|^2, about an origin near the data. It can cancel
// badly, so it only ever rules pairs out, by a margin that covers its worst rounding error.
#pragma once

#include "cpu/simd.h"
#include "math/distance.h"

enum { PANEL_VECTORS = 3, PANEL_ROWS = PANEL_VECTORS * LANES, TILE_ROWS = 4 };

typedef struct {
  vreal part[PANEL_VECTORS];
} panel_column; // one value for each row of a panel

typedef struct {
  panel_column row[TILE_ROWS];
} tile;

ALWAYS_INLINE real *column_values(panel_column *column) {
  return (real *)column->part;
}

// An estimate is off by at most this share of |a|^2 + |b|^2, and this much for underflow. Rows so
// long that the bound fails get infinite slack, which sends every pair to the exact distance.
static inline real estimate_error(i64 d) {
  return (real)(2 * d + 8) * REAL_EPSILON;
}

static inline real estimate_slack(i64 d) {
  return estimate_error(d) < (real)0.05 ? (real)(4 * d) * REAL_TINY : (real)INFINITY;
}

// The mean of some rows, as an origin.
static inline void find_origin(const real *x, i64 rows, i64 d, real *origin) {
  real share = 1 / (real)rows;
  memset(origin, 0, (size_t)d * sizeof(real));
  for (i64 row = 0; row < rows; row++)
    for (i64 f = 0; f < d; f++) origin[f] += x[row * d + f] * share;
}

// Fills panel[0..count) with `rows` rows of `d` less `origin`, which may be NULL, repeating the
// last row in spare lanes. Returns their squared lengths.
ALWAYS_INLINE panel_column pack_columns(const real *x, i64 rows, i64 count, i64 d,
                                        const real *origin, panel_column *panel) {
  panel_column lengths = {{{0}}};
  i64 f = 0;
  for (; rows == PANEL_ROWS && f + COLUMN_GROUP <= count; f += COLUMN_GROUP) {
    UNROLLED for (int v = 0; v < PANEL_VECTORS; v++) {
      vreal columns[COLUMN_GROUP];
      vload_columns(x + v * d * LANES + f, d, columns);
      UNROLLED for (int c = 0; c < COLUMN_GROUP; c++) {
        vreal value = origin ? columns[c] - origin[f + c] : columns[c];
        panel[f + c].part[v] = value;
        lengths.part[v] += value * value;
      }
    }
  }
  for (; f < count; f++) {
    UNROLLED for (int v = 0; v < PANEL_VECTORS; v++) {
      vreal value = {0};
      UNROLLED for (int lane = 0; lane < LANES; lane++) {
        value[lane] = x[accel_min(v * LANES + lane, rows - 1) * d + f];
      }
      if (origin) value -= origin[f];
      panel[f].part[v] = value;
      lengths.part[v] += value * value;
    }
  }
  return lengths;
}

ALWAYS_INLINE panel_column pack_panel(const real *x, i64 rows, i64 d, const real *origin,
                                      panel_column *panel) {
  return pack_columns(x, rows, d, d, origin, panel);
}

// Prepares `rows` rows for tile_estimates, padded to whole tiles by repeating the last. `lengths`
// are reduced by their share of the error, so that an estimate errs low.
static inline void pack_rows(const real *x, i64 rows, i64 d, const real *origin, real *packed,
                             real *lengths) {
  for (i64 row = 0; row < accel_round_up(rows, TILE_ROWS); row++, packed += d) {
    const real *from = x + accel_min(row, rows - 1) * d;
    vreal squares = {0};
    i64 f = 0;
    for (; f + LANES <= d; f += LANES) {
      vreal value = vload(from + f) - vload(origin + f);
      vstore(packed + f, value * -2);
      squares += value * value;
    }
    real length = 0;
    for (int lane = 0; lane < LANES; lane++) length += squares[lane];
    for (; f < d; f++) {
      real value = from[f] - origin[f];
      packed[f] = value * -2;
      length += value * value;
    }
    lengths[row] = length * (1 - estimate_error(d));
  }
}

ALWAYS_INLINE tile tile_of_lengths(const real *lengths) {
  tile sums;
  UNROLLED for (int r = 0; r < TILE_ROWS; r++) {
    UNROLLED for (int v = 0; v < PANEL_VECTORS; v++) sums.row[r].part[v] = vsplat(lengths[r]);
  }
  return sums;
}

// Adds the products of the first `count` of `d` columns.
ALWAYS_INLINE tile tile_add(tile sums, const panel_column *panel, const real *packed, i64 count,
                            i64 d) {
  for (i64 f = 0; f < count; f++) {
    UNROLLED for (int r = 0; r < TILE_ROWS; r++) {
      vreal b = vsplat(packed[r * d + f]);
      UNROLLED for (int v = 0; v < PANEL_VECTORS; v++) sums.row[r].part[v] += panel[f].part[v] * b;
    }
  }
  return sums;
}

// |b|^2 - 2 a.b for the panel's rows a and TILE_ROWS packed rows b.
ALWAYS_INLINE tile tile_estimates(const panel_column *panel, const real *packed,
                                  const real *lengths, i64 d) {
  return tile_add(tile_of_lengths(lengths), panel, packed, d, d);
}

// A stretch of a panel fits in the first-level cache.
enum { STRETCH_COLUMNS = 192, WIDE_COLUMNS = 2 * STRETCH_COLUMNS };

static __attribute__((noinline, unused)) void add_stretch(tile *sums, const panel_column *panel,
                                                          const real *packed, i64 count, i64 d) {
  tile own;
  UNROLLED for (int r = 0; r < TILE_ROWS; r++) {
    UNROLLED for (int v = 0; v < PANEL_VECTORS; v++) own.row[r].part[v] = sums->row[r].part[v];
  }
  own = tile_add(own, panel, packed, count, d);
  UNROLLED for (int r = 0; r < TILE_ROWS; r++) {
    UNROLLED for (int v = 0; v < PANEL_VECTORS; v++) sums->row[r].part[v] = own.row[r].part[v];
  }
}

// The same estimates for several tiles of wide rows, which all use one stretch before the next.
static inline void wide_estimates(const panel_column *panel, const real *packed,
                                  const real *lengths, i64 rows, i64 d, tile *sums) {
  for (i64 r = 0; r < rows; r += TILE_ROWS) sums[r / TILE_ROWS] = tile_of_lengths(lengths + r);
  for (i64 f = 0; f < d; f += STRETCH_COLUMNS)
    for (i64 r = 0; r < rows; r += TILE_ROWS)
      add_stretch(&sums[r / TILE_ROWS], panel + f, packed + r * d + f,
                  accel_min(STRETCH_COLUMNS, d - f), d);
}

// For each of the panel's rows, the least of its estimates in the tile.
ALWAYS_INLINE panel_column tile_least(const tile *sums) {
  panel_column least = sums->row[0];
  UNROLLED for (int r = 1; r < TILE_ROWS; r++) {
    UNROLLED for (int v = 0; v < PANEL_VECTORS; v++) least.part[v] =
        vmin(least.part[v], sums->row[r].part[v]);
  }
  return least;
}

// The folded differences between the panel's rows, packed with no origin, and one other row.
ALWAYS_INLINE panel_column fold_panel(int fold, const panel_column *panel, const real *row, i64 d) {
  panel_column totals = {{{0}}};
  for (i64 f = 0; f < d; f++) {
    UNROLLED for (int v = 0; v < PANEL_VECTORS; v++) {
      vreal difference = panel[f].part[v] - row[f], *total = &totals.part[v];
      if (fold == FOLD_SQUARES) *total += difference * difference;
      if (fold == FOLD_ABSOLUTE) *total += vabs(difference);
      if (fold == FOLD_LARGEST) *total = vmax(*total, vabs(difference));
    }
  }
  return totals;
}
