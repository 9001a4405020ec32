// A Gram matrix that fits in cache. Rows are shifted straight into the layout that the product
// reads, and the next ones are fetched during it: BLAS would copy them twice more, and wait for
// them.
//
// A panel holds some columns of a block of rows. The column of ones comes last here.
#pragma once

#include "cpu/moments/design.h"

enum {
  PANEL_VECTORS = 3,
  PANEL_WIDTH = PANEL_VECTORS * LANES,
  PANEL_DEPTH = 128,
  TILE_HEIGHT = PANEL_WIDTH % 4 == 0 ? 4 : 3,
  FETCH_EVERY = 4,
  LINE_BYTES = 64
};

typedef struct {
  real row[PANEL_DEPTH][PANEL_WIDTH];
  char gap[3 * LINE_BYTES]; // or the same row of every panel would share a set of the cache
} panel;

typedef struct {
  const char *next, *end;
} fetch_range;

static inline bool are_in_range(const i64 *columns, i64 count, i64 d) {
  for (i64 f = 0; f < count; f++)
    if (columns[f] < 1 || columns[f] > d) return false;
  return true;
}

// Spare rows and columns are zeros.
static inline void fill_panels(design from, i64 first, i64 count, panel *restrict panels) {
  i64 whole = from.taken / LANES * LANES, all = accel_divide_up(from.width, PANEL_WIDTH);
  if (from.columns && !are_in_range(from.columns, from.taken, from.d)) whole = 0;
  for (i64 p = whole / PANEL_WIDTH; p < all; p++)
    memset(panels[p].row, 0, (size_t)count * sizeof panels[p].row[0]);
  for (i64 r = 0; r < count; r++) {
    const real *x = from.x + (first + r) * from.d;
    real scale = scale_of_row(&from, first + r);
    i64 f = 0;
    for (panel *to = panels; f < whole; to++) {
      UNROLLED for (int v = 0; v < PANEL_VECTORS; v++) {
        if (f == whole) break;
        vreal value = {0};
        if (from.columns) {
          UNROLLED for (int lane = 0; lane < LANES; lane++) value[lane] =
              x[from.columns[f + lane] - 1];
        } else {
          value = vload(x + f);
        }
        vstore(&to->row[r][(i64)v * LANES], (value - vload(from.shift + 1 + f)) * scale);
        f += LANES;
      }
    }
    for (; f < from.width; f++)
      panels[f / PANEL_WIDTH].row[r][f % PANEL_WIDTH] =
          f < from.width - 1 ? shifted_element(&from, first + r, f) * scale : scale;
  }
  for (i64 p = 0; p < all; p++)
    for (i64 r = count; r % FETCH_EVERY; r++) memset(panels[p].row[r], 0, sizeof panels[p].row[r]);
}

// Adds the products of some columns of `down` with the first vectors of `across`.
ALWAYS_INLINE void add_tile(int vectors, const real *down, const real *across, i64 depth,
                            real *product, i64 stride, fetch_range *fetch) {
  vreal sums[TILE_HEIGHT][PANEL_VECTORS] = {{{0}}};
  const char *next = fetch->next, *end = fetch->end;
  for (i64 r = 0; r < depth; r += FETCH_EVERY) {
    if (next < end) __builtin_prefetch(next, 0, 2), next += LINE_BYTES;
    UNROLLED for (int step = 0; step < FETCH_EVERY;
                  step++, down += PANEL_WIDTH, across += PANEL_WIDTH) {
      UNROLLED for (int i = 0; i < TILE_HEIGHT; i++) {
        UNROLLED for (int v = 0; v < vectors; v++) sums[i][v] +=
            vload(across + (i64)v * LANES) * down[i];
      }
    }
  }
  fetch->next = next;
  UNROLLED for (int i = 0; i < TILE_HEIGHT; i++) {
    UNROLLED for (int v = 0; v < vectors; v++) {
      real *cells = product + i * stride + (i64)v * LANES;
      vstore(cells, vload(cells) + sums[i][v]);
    }
  }
}

// Adds to the lower triangle of `product`, which is as wide and high as the panels together.
static inline void add_panels(const panel *panels, i64 width, i64 depth, real *product,
                              fetch_range fetch) {
  i64 stride = accel_round_up(width, PANEL_WIDTH);
  for (i64 left = 0; left < width; left += PANEL_WIDTH) {
    const real *across = panels[left / PANEL_WIDTH].row[0];
    for (i64 top = left; top < width; top += TILE_HEIGHT) {
      const real *down = panels[top / PANEL_WIDTH].row[0] + top % PANEL_WIDTH;
      real *cells = product + top * stride + left;
      if (top + TILE_HEIGHT - left > (i64)2 * LANES) {
        add_tile(PANEL_VECTORS, down, across, depth, cells, stride, &fetch);
      } else {
        add_tile(2, down, across, depth, cells, stride, &fetch);
      }
    }
  }
}
