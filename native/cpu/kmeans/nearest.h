// The nearest centre of each row of a panel. Estimates settle nearly all rows; where a second
// centre comes within their error, exact distances decide.
#pragma once

#include "cpu/distance/exact.h"
#include "cpu/distance/tile.h"

typedef struct {
  const real *centers;
  real *origin, *packed, *lengths;
  i64 k, d;
} center_set;

// `storage` backs the set, and must outlive it.
static inline accel_status prepare_centers(const accel_array *centers, accel_array *storage,
                                           center_set *set) {
  i64 k = centers->shape[0], d = centers->shape[1], padded = accel_round_up(k, TILE_ROWS);
  ACCEL_TRY(accel_vector_new(accel_cpu(), centers->dtype, d + padded * (d + 1), storage));
  real *memory = accel_array_data(storage);
  *set = (center_set){accel_array_data(centers), memory, memory + d, memory + d + padded * d, k, d};
  find_origin(set->centers, k, d, set->origin);
  pack_rows(set->centers, k, d, set->origin, set->packed, set->lengths);
  return ACCEL_OK;
}

static inline i64 nearest_scratch_bytes(const center_set *set) {
  return (set->d + accel_round_up(set->k, TILE_ROWS)) * (i64)sizeof(panel_column);
}

// Stores an estimate for every centre, and returns the least. `ahead` is fetched meanwhile.
ALWAYS_INLINE panel_column estimate_all(const center_set *set, const panel_column *panel,
                                        panel_column *estimates, const char *ahead) {
  i64 d = set->d, line = 0, lines = d * (i64)sizeof(panel_column) / 64;
  i64 lines_per_tile = lines * TILE_ROWS / set->k + 1;
  panel_column least;
  UNROLLED for (int v = 0; v < PANEL_VECTORS; v++) least.part[v] = vsplat((real)INFINITY);
  for (i64 c = 0; c < set->k; c += TILE_ROWS) {
    for (i64 end = accel_min(line + lines_per_tile, lines); line < end; line++)
      __builtin_prefetch(ahead + line * 64);
    tile sums = tile_estimates(panel, set->packed + c * d, set->lengths + c, d);
    UNROLLED for (int r = 0; r < TILE_ROWS; r++) {
      UNROLLED for (int v = 0; v < PANEL_VECTORS; v++) {
        estimates[c + r].part[v] = sums.row[r].part[v];
        least.part[v] = vmin(least.part[v], sums.row[r].part[v]);
      }
    }
  }
  return least;
}

static inline i64 nearest_exactly(const center_set *set, const real *row, panel_column *estimates,
                                  i64 lane, real limit) {
  i64 nearest = 0;
  accum least = (accum)INFINITY;
  for (i64 c = 0; c < set->k; c++) {
    if (column_values(&estimates[c])[lane] > limit) continue;
    accum distance = squared_distance(row, set->centers + c * set->d, set->d);
    if (distance < least) least = distance, nearest = c;
  }
  return nearest;
}

// Finds the nearest centre, from 0, of the first PANEL_ROWS of the `rows` rows at `x`.
ALWAYS_INLINE void find_nearest(const center_set *set, const real *x, i64 rows, void *scratch,
                                i64 nearest[PANEL_ROWS]) {
  i64 d = set->d, count = accel_min(rows, PANEL_ROWS);
  panel_column *panel = scratch, *estimates = panel + d;
  panel_column lengths = pack_panel(x, count, d, set->origin, panel);
  const real *ahead = rows >= 2 * PANEL_ROWS ? x + PANEL_ROWS * d : x;
  panel_column limits = estimate_all(set, panel, estimates, (const char *)ahead);
  // The best estimate may be low by its error. |centre|^2 <= 2 |row|^2 + 2 distance^2 bounds that
  // error without knowing which centre it is.
  UNROLLED for (int v = 0; v < PANEL_VECTORS; v++) {
    vreal sizes = 12 * lengths.part[v] + 5 * limits.part[v];
    limits.part[v] += estimate_error(d) * sizes + estimate_slack(d);
  }

  // Each centre within the limit adds `tally` plus its index, so a lone one can be read back.
  lane_int tally = (lane_int)1 << 15;
  vint totals[PANEL_VECTORS] = {{0}}, mark = tally + (vint){0};
  bool countable = set->k < tally;
  for (i64 c = 0; c < set->k && countable; c++, mark += 1) {
    UNROLLED for (int v = 0; v < PANEL_VECTORS; v++) {
      totals[v] += (vint)(estimates[c].part[v] <= limits.part[v]) & mark;
    }
  }
  lane_int found[PANEL_ROWS];
  memcpy(found, totals, sizeof found);
  for (i64 lane = 0; lane < count; lane++) {
    bool alone = found[lane] >= tally && found[lane] < 2 * tally;
    nearest[lane] =
        alone ? found[lane] - tally
              : nearest_exactly(set, x + lane * d, estimates, lane, column_values(&limits)[lane]);
  }
}
