// The nearest centre of each row of a panel. Estimates settle nearly all rows; where a second
// centre comes within their error, exact distances decide.
#pragma once

#include "cpu/distance/exact.h"
#include "cpu/distance/tile.h"

typedef struct {
  const real *centers;
  real *origin, *packed, *lengths;
  i64 k, d;
  real longest; // of `lengths`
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
  for (i64 c = 0; c < k; c++) set->longest = fmax(set->longest, set->lengths[c]);
  return ACCEL_OK;
}

static inline i64 nearest_scratch_bytes(const center_set *set) {
  return (set->d + accel_round_up(set->k, TILE_ROWS)) * (i64)sizeof(panel_column);
}

// Stores an estimate for every centre, and the least of them. `ahead` is fetched meanwhile. A tile
// takes every register, so this is not inlined, and `least` stays in memory.
static __attribute__((noinline)) void estimate_all(const center_set *set, const panel_column *panel,
                                                   tile *estimates, panel_column *least,
                                                   const char *ahead) {
  const real *packed = set->packed, *lengths = set->lengths;
  i64 d = set->d, k = set->k, bytes = d * (i64)sizeof(panel_column);
  i64 fetched = 0, fetch_per_tile = bytes * TILE_ROWS / k;
  UNROLLED for (int v = 0; v < PANEL_VECTORS; v++) least->part[v] = vsplat((real)INFINITY);
  for (i64 c = 0, due = 0; c < k; c += TILE_ROWS) {
    for (due = accel_min(due + fetch_per_tile, bytes); fetched < due; fetched += 64)
      __builtin_prefetch(ahead + fetched);
    tile sums = tile_estimates(panel, packed + c * d, lengths + c, d);
    panel_column lowest = tile_least(&sums);
    UNROLLED for (int v = 0; v < PANEL_VECTORS; v++) {
      UNROLLED for (int r = 0; r < TILE_ROWS; r++) estimates->row[r].part[v] = sums.row[r].part[v];
      least->part[v] = vmin(least->part[v], lowest.part[v]);
    }
    estimates++;
  }
}

// The same for wide rows, whose squared lengths it gives. A stretch of them is packed and used in
// the first-level cache, while the next is fetched.
static __attribute__((noinline)) panel_column estimate_wide(const center_set *set, const real *x,
                                                            i64 rows, panel_column *panel,
                                                            tile *estimates, panel_column *least) {
  i64 d = set->d, tiles = accel_divide_up(set->k, TILE_ROWS), count = accel_min(rows, PANEL_ROWS);
  panel_column lengths = {{{0}}};
  for (i64 t = 0; t < tiles; t++) estimates[t] = tile_of_lengths(set->lengths + t * TILE_ROWS);
  for (i64 f = 0; f < d; f += STRETCH_COLUMNS) {
    i64 columns = accel_min(STRETCH_COLUMNS, d - f), fetched = 0;
    panel_column part = pack_columns(x + f, count, columns, d, set->origin + f, panel);
    UNROLLED for (int v = 0; v < PANEL_VECTORS; v++) lengths.part[v] += part.part[v];
    const real *ahead = f + columns < d     ? x + f + columns
                        : rows > PANEL_ROWS ? x + PANEL_ROWS * d
                                            : x;
    for (i64 t = 0; t < tiles; t++) {
      for (; fetched * tiles < (t + 1) * count; fetched++)
        for (size_t byte = 0; byte < STRETCH_COLUMNS * sizeof(real); byte += 64)
          __builtin_prefetch((const char *)(ahead + fetched * d) + byte, 0, 2);
      add_stretch(&estimates[t], panel, set->packed + t * TILE_ROWS * d + f, columns, d);
    }
  }
  *least = tile_least(estimates);
  for (i64 t = 1; t < tiles; t++) {
    panel_column lowest = tile_least(&estimates[t]);
    UNROLLED for (int v = 0; v < PANEL_VECTORS; v++) least->part[v] =
        vmin(least->part[v], lowest.part[v]);
  }
  return lengths;
}

// Each centre within a row's limit adds TALLY plus its index, so that a lone one can be read back.
enum { TALLY = 1 << 15 };

static __attribute__((noinline)) void tally_candidates(const panel_column *estimates, i64 k,
                                                       const panel_column *limits,
                                                       lane_int tallies[PANEL_ROWS]) {
  vint totals[PANEL_VECTORS] = {{0}}, mark = TALLY + (vint){0};
  i64 counted = k < TALLY ? k : 0; // with more, every row goes to the exact distances
#pragma GCC unroll 4
  for (i64 c = 0; c < counted; c++, mark += 1) {
    UNROLLED for (int v = 0; v < PANEL_VECTORS; v++) {
      totals[v] += (vint)(estimates[c].part[v] <= limits->part[v]) & mark;
    }
  }
  UNROLLED for (int v = 0; v < PANEL_VECTORS; v++) vstore_int(tallies + v * LANES, totals[v]);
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
  panel_column lengths, limits;
  if (d > WIDE_COLUMNS) {
    lengths = estimate_wide(set, x, rows, panel, (tile *)estimates, &limits);
  } else {
    lengths = pack_panel(x, count, d, set->origin, panel);
    const real *ahead = rows >= 2 * PANEL_ROWS ? x + PANEL_ROWS * d : x;
    estimate_all(set, panel, (tile *)estimates, &limits, (const char *)ahead);
  }
  // The best estimate may be low by its error. |centre|^2 <= 2 |row|^2 + 2 distance^2 bounds that
  // error without knowing which centre it is, and so does the longest centre.
  UNROLLED for (int v = 0; v < PANEL_VECTORS; v++) {
    vreal sizes = vmin(12 * lengths.part[v] + 5 * limits.part[v],
                       (real)2.5 * (lengths.part[v] + set->longest));
    limits.part[v] += estimate_error(d) * sizes + estimate_slack(d);
  }
  lane_int found[PANEL_ROWS];
  tally_candidates(estimates, set->k, &limits, found);
  for (i64 lane = 0; lane < count; lane++) {
    bool alone = found[lane] >= TALLY && found[lane] < 2 * TALLY;
    nearest[lane] =
        alone ? found[lane] - TALLY
              : nearest_exactly(set, x + lane * d, estimates, lane, column_values(&limits)[lane]);
  }
}
