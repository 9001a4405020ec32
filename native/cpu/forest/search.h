// The best split of the present node. A small node is binned too, with a bin for each of its
// values.
#pragma once

#include "cpu/forest/node.h"

enum { FETCH_ROWS = 128, RANK_LANES = VECTOR_BYTES / sizeof(i32), HELD_VECTORS = 4 };

typedef i32 vranks __attribute__((vector_size(VECTOR_BYTES)));

typedef struct {
  u8 at[BINS];
  int count;
} bin_list;

// Rows are taken a few at a time, so that each is read from memory once for all the columns.
static inline void fetch_columns(const tree_grower *grower, const i32 *columns, int count) {
  const i32 *rows = grower->rows;
  i64 d = grower->rules.d;
  for (i64 first = 0; first < grower->count; first += FETCH_ROWS) {
    i64 end = accel_min(first + FETCH_ROWS, grower->count);
    for (int c = 0; c < count; c++) {
      const i32 *ranks = grower->ranks + columns[c];
      i32 *restrict fetched = grower->columns[c];
      for (i64 i = first; i < end; i++) fetched[i] = ranks[rows[i] * d];
    }
  }
}

// Each row's bin is the number of rows that rank below it. False if the column is constant.
static inline bool bin_exactly(const i32 *ranks, i64 count, i32 *bins) {
  vranks any = {0}, places;
  for (int lane = 0; lane < RANK_LANES; lane++) places[lane] = lane;
  for (i64 first = 0; first < count; first += RANK_LANES, places += RANK_LANES) {
    vranks own, below = {0};
    memcpy(&own, ranks + first, sizeof own);
    for (i64 i = 0; i < count; i++) below -= own > ranks[i];
    any |= below & (places < (i32)count);
    below |= (own == MISSING_RANK) & MISSING_BIN;
    memcpy(bins + first, &below, sizeof below);
  }
  i32 found = 0;
  for (int lane = 0; lane < RANK_LANES; lane++) found |= any[lane];
  return found;
}

// False if the column is constant.
static inline bool find_window(const i32 *ranks, i64 count, rank_window *window) {
  i32 lowest = MISSING_RANK, highest = 0, highest_present = 0;
  for (i64 i = 0; i < count; i++) {
    i32 present = ranks[i] == MISSING_RANK ? 0 : ranks[i];
    lowest = ranks[i] < lowest ? ranks[i] : lowest;
    highest = ranks[i] > highest ? ranks[i] : highest;
    highest_present = present > highest_present ? present : highest_present;
  }
  *window = window_over(lowest, highest_present);
  return lowest != highest;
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

static inline void fill_bins(const tree_grower *grower) {
  bool has_classes = grower->rules.classes > 0;
  if (grower->rules.targets > 1)
    fill_with(grower, grower->rules.targets, has_classes);
  else if (has_classes)
    fill_with(grower, 1, true);
  else
    fill_with(grower, 1, false);
}

ALWAYS_INLINE bool leaves_enough(const tree_grower *grower, accum count, accum weight) {
  accum least = (accum)grower->rules.min_leaf;
  return (count >= least) & (grower->totals[COUNT_LANE] - count >= least) &
         (weight >= grower->least_weight) &
         (grower->totals[WEIGHT_LANE] - weight >= grower->least_weight);
}

// The sum over channels of channel_gain is here a sum of squares over one divisor. `start` is the
// bin of what goes left in any case, and `left` has room for a bin.
ALWAYS_INLINE i64 bid_by_squares(const tree_grower *grower, const bin_list *used,
                                 const accum *start, i32 missing, i64 vectors,
                                 vaccum *restrict left) {
  const accum *totals = grower->totals;
  accum whole = totals[WEIGHT_LANE], count = start[COUNT_LANE], weight = start[WEIGHT_LANE];
  vaccum is_channel;
  for (int lane = 0; lane < WIDE_LANES; lane++) is_channel[lane] = lane >= FIRST_CHANNEL;
  UNROLLED for (i64 v = 0; v < vectors; v++) left[v] = vload_accum(start + v * WIDE_LANES);
  i64 best = 0;
  for (int i = 0; i < used->count; i++) {
    const accum *bin = grower->table + used->at[i] * vectors * WIDE_LANES;
    count += bin[COUNT_LANE], weight += bin[WEIGHT_LANE];
    vaccum squares = {0};
    UNROLLED for (i64 v = 0; v < vectors; v++) {
      left[v] += vload_accum(bin + v * WIDE_LANES);
      vaccum gap = left[v] * whole - vload_accum(totals + v * WIDE_LANES) * weight;
      squares = v == 0 ? gap * gap * is_channel : squares + gap * gap;
    }
    accum gain = vsum_accum(squares) / (whole * whole * (weight * (whole - weight)));
    i64 bid = bid_of((float)(gain + SCORE_FLOOR), used->at[i], missing);
    best = accel_max(best, bid & -(i64)leaves_enough(grower, count, weight));
  }
  return best;
}

static i64 bid_by_logs(const tree_grower *grower, const bin_list *used, const accum *start,
                       i32 missing) {
  const accum *totals = grower->totals;
  accum *left = grower->running;
  memcpy(left, start, (size_t)grower->stride * sizeof *left);
  i64 best = 0;
  for (int i = 0; i < used->count; i++) {
    const accum *bin = grower->table + used->at[i] * grower->stride;
    for (i64 lane = 0; lane < grower->stride; lane++) left[lane] += bin[lane];
    accum weight = left[WEIGHT_LANE], gain = 0;
    if (!leaves_enough(grower, left[COUNT_LANE], weight)) continue;
    for (i64 lane = FIRST_CHANNEL; lane < FIRST_CHANNEL + grower->channels; lane++)
      gain += channel_gain(grower->rules.criterion, left[lane], weight, totals[lane] - left[lane],
                           totals[WEIGHT_LANE] - weight);
    best = accel_max(best, bid_of(score_of(gain), used->at[i], missing));
  }
  return best;
}

static i64 best_bid(const tree_grower *grower, const bin_list *used, const accum *start,
                    i32 missing) {
  if (grower->rules.criterion != BY_SQUARES) return bid_by_logs(grower, used, start, missing);
  vaccum held[HELD_VECTORS];
  i64 vectors = grower->stride / WIDE_LANES;
  switch (vectors) {
  case 1: return bid_by_squares(grower, used, start, missing, 1, held);
  case 2: return bid_by_squares(grower, used, start, missing, 2, held);
  case 3: return bid_by_squares(grower, used, start, missing, 3, held);
  case 4: return bid_by_squares(grower, used, start, missing, 4, held);
  default: return bid_by_squares(grower, used, start, missing, vectors, (vaccum *)grower->running);
  }
}

static inline void clear_bin(accum *bin, i64 stride) {
  for (i64 lane = 0; lane < stride; lane += WIDE_LANES) {
    vstore_accum(bin + lane, (vaccum){0});
    __asm__(""); // or the compiler would call memset for a few bytes
  }
}

// For rows that have their bins, of which those that are not missing lie below `limit`.
static i64 bid_for_bins(const tree_grower *grower, i64 limit) {
  fill_bins(grower);
  i64 stride = grower->stride;
  accum *table = grower->table, *missing = table + MISSING_BIN * stride;
  bin_list used;
  int count = 0;
  for (i64 bin = 0; bin < limit; bin++) {
    used.at[count] = (u8)bin;
    count += table[bin * stride + COUNT_LANE] > 0;
  }
  used.count = count - 1;
  bool has_missing = missing[COUNT_LANE] > 0;
  i64 bid = best_bid(grower, &used, missing, has_missing ? MISSING_LEFT : MISSING_UNSEEN);
  if (has_missing) {
    clear_bin(missing, stride);
    used.count = count;
    bid = accel_max(bid, best_bid(grower, &used, missing, MISSING_RIGHT));
  }
  for (int i = 0; i < count; i++) clear_bin(table + used.at[i] * stride, stride);
  return bid;
}

static inline split_choice choose_in_window(const tree_grower *grower, const i32 *ranks, i32 turn,
                                            rank_window window) {
  bin_by_window(ranks, grower->count, window, grower->bins);
  return choice_of_bid(bid_for_bins(grower, MISSING_BIN), turn, window);
}

// Replaces `best` if this column beats it. False if the column is constant.
static inline bool try_column(const tree_grower *grower, const i32 *ranks, i32 turn,
                              split_choice *best) {
  rank_window window = {0, 0};
  if (grower->count > SMALL_NODE) {
    if (!find_window(ranks, grower->count, &window)) return false;
    split_choice choice = choose_in_window(grower, ranks, turn, window);
    if (choice.score > best->score) *best = choice;
    return true;
  }
  if (!bin_exactly(ranks, grower->count, grower->bins)) return false;
  i64 bid = bid_for_bins(grower, grower->count);
  split_choice choice = choice_of_bid(bid, turn, window);
  if (choice.score <= best->score) return true;
  choice.cut = 0;
  for (i64 i = 0; i < grower->count; i++)
    choice.cut |= grower->bins[i] == bin_of_bid(bid) ? ranks[i] : 0;
  *best = choice;
  return true;
}

// Tries max_features columns, and more until one is not constant. Leaves the ranks of the winner in
// `best_column`.
static inline split_choice choose_split(tree_grower *grower, u64 key) {
  forest_rules rules = grower->rules;
  split_choice best = {0};
  bool has_varied = false;
  for (i32 turn = 0; turn < (has_varied ? rules.max_features : rules.d);) {
    i32 columns[COLUMNS_AT_ONCE];
    int count = (int)accel_clamp(rules.max_features - turn, 1, COLUMNS_AT_ONCE);
    for (int c = 0; c < count; c++) columns[c] = column_in_turn(rules, key, turn + c);
    fetch_columns(grower, columns, count);
    for (int c = 0; c < count; c++, turn++) {
      i32 *ranks = grower->columns[c];
      has_varied |= try_column(grower, ranks, turn, &best);
      if (best.score == 0 || best.turn != turn) continue;
      grower->columns[c] = grower->best_column;
      grower->best_column = ranks;
    }
  }
  for (int look = 0; look < CLOSER_LOOKS && needs_closer_look(best, grower->count, look); look++)
    best = choose_in_window(grower, grower->best_column, best.turn, window_around(best));
  return best;
}
