// From the present node's rows to the histogram of a column.
#pragma once

#include "cpu/forest/node.h"

// The ranks of a node with no more rows are likely to be in the cache.
enum { CACHED_ROWS = 512, FETCH_AHEAD = 24 };

enum { RANK_LANES = VECTOR_BYTES / sizeof(i32) };

typedef i32 vranks __attribute__((vector_size(VECTOR_BYTES)));

ALWAYS_INLINE void fetch_with(const tree_grower *grower, const i32 *columns, int count) {
  const i32 *rows = grower->rows, *sources[COLUMNS_AT_ONCE];
  i32 *fetched[COLUMNS_AT_ONCE];
  UNROLLED for (int c = 0; c < count; c++) {
    sources[c] = grower->ranks + columns[c], fetched[c] = grower->columns[c];
  }
  i64 d = grower->rules.d, length = grower->count, i = 0;
  for (; length > CACHED_ROWS && i < length - FETCH_AHEAD; i++) {
    i64 start = rows[i] * d, later = rows[i + FETCH_AHEAD] * d;
    UNROLLED for (int c = 0; c < count; c++) {
      __builtin_prefetch(sources[c] + later);
      fetched[c][i] = sources[c][start];
    }
  }
  for (; i < length; i++) {
    i64 start = rows[i] * d;
    UNROLLED for (int c = 0; c < count; c++) fetched[c][i] = sources[c][start];
  }
}

// Each row is read from memory once for all the columns.
STAGE void fetch_columns(const tree_grower *grower, const i32 *columns, int count) {
  switch (count) {
  case 1: fetch_with(grower, columns, 1); break;
  case 2: fetch_with(grower, columns, 2); break;
  case 3: fetch_with(grower, columns, 3); break;
  case 4: fetch_with(grower, columns, 4); break;
  case 5: fetch_with(grower, columns, 5); break;
  default: fetch_with(grower, columns, COLUMNS_AT_ONCE);
  }
}

// Each row's bin is the number of rows that rank below it. Gives the total of those numbers, in
// which a missing row counts for more than all the others could.
STAGE i32 bin_exactly(const i32 *ranks, i64 count, i32 *bins) {
  vranks totals = {0}, places;
  for (int lane = 0; lane < RANK_LANES; lane++) places[lane] = lane;
  for (i64 first = 0; first < count; first += RANK_LANES, places += RANK_LANES) {
    vranks own, below = {0};
    memcpy(&own, ranks + first, sizeof own);
    for (i64 i = 0; i < count; i++) below -= own > ranks[i];
    vranks is_missing = own == MISSING_RANK;
    totals += (below + (is_missing & below * SMALL_NODE * SMALL_NODE)) & (places < (i32)count);
    below |= is_missing & MISSING_BIN;
    memcpy(bins + first, &below, sizeof below);
  }
  i32 total = 0;
  for (int lane = 0; lane < RANK_LANES; lane++) total += totals[lane];
  return total;
}

// Gives the end of the bins that are used, or 0 if the column is constant.
static inline i32 find_window(const i32 *ranks, i64 count, rank_window *window) {
  i32 lowest = MISSING_RANK, highest = 0, highest_present = 0;
  for (i64 i = 0; i < count; i++) {
    i32 present = ranks[i] == MISSING_RANK ? 0 : ranks[i];
    lowest = ranks[i] < lowest ? ranks[i] : lowest;
    highest = ranks[i] > highest ? ranks[i] : highest;
    highest_present = present > highest_present ? present : highest_present;
  }
  *window = window_over(lowest, highest_present, count);
  return lowest == highest ? 0 : bin_of(*window, highest_present) + 1;
}

static inline void bin_by_window(const i32 *restrict ranks, i64 count, rank_window window,
                                 i32 *restrict bins) {
  for (i64 i = 0; i < count; i++) bins[i] = bin_of(window, ranks[i]);
}

ALWAYS_INLINE void fill_with(const tree_grower *grower, i64 targets, bool has_classes) {
  typedef accum pair __attribute__((vector_size(2 * sizeof(accum))));
  const accum *weights = grower->weights, *terms = grower->terms;
  const i32 *bins = grower->bins, *lanes = grower->lanes;
  accum *table = grower->table;
  for (i64 i = 0, count = grower->count, stride = grower->stride; i < count; i++) {
    accum *bin = table + bins[i] * stride, weight = weights[i];
    *(pair *)bin += (pair){1, weight};
    for (i64 t = 0; t < targets; t++) {
      if (has_classes)
        bin[lanes[i * targets + t]] += weight;
      else
        bin[FIRST_CHANNEL + t] += terms[i * targets + t];
    }
  }
}

// With one sum for each row: a bin's weight is that of its classes, and any row counts as enough.
static inline void fill_by_class(const tree_grower *grower, i64 limit) {
  const accum *weights = grower->weights;
  const i32 *bins = grower->bins, *lanes = grower->lanes, stride = (i32)grower->stride;
  accum *table = grower->table;
  for (i64 i = 0, count = grower->count; i < count; i++)
    table[bins[i] * stride + lanes[i]] += weights[i];
  for (i64 at = 0; at <= limit; at++) {
    accum *bin = table + (at < limit ? at : MISSING_BIN) * stride;
    vaccum sums = {0};
    for (i64 lane = 0; lane < stride; lane += WIDE_LANES) sums += vload_accum(bin + lane);
    bin[WEIGHT_LANE] = vsum_accum(sums);
    bin[COUNT_LANE] = bin[WEIGHT_LANE] > 0;
  }
}

STAGE void fill_bins(const tree_grower *grower, i64 limit) {
  bool has_classes = grower->rules.classes > 0;
  if (has_classes && grower->rules.targets == 1 && grower->rules.min_leaf == 1 &&
      grower->count > limit * grower->stride / 2 && grower->stride < INT32_MAX / BINS)
    fill_by_class(grower, limit);
  else if (grower->rules.targets > 1)
    fill_with(grower, grower->rules.targets, has_classes);
  else if (has_classes)
    fill_with(grower, 1, true);
  else
    fill_with(grower, 1, false);
}

static inline void clear_bin(accum *bin, i64 stride) {
  for (i64 lane = 0; lane < stride; lane += WIDE_LANES) {
    vstore_accum(bin + lane, (vaccum){0});
    __asm__(""); // or the compiler would call memset for a few bytes
  }
}
