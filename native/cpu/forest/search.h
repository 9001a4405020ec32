// The best split of the present node. A small node is binned too, with a bin for each of its
// values.
#pragma once

#include "cpu/forest/cuts.h"

// For rows that have their bins, of which those that are not missing lie below `limit`.
static i64 bid_for_bins(const tree_grower *grower, i64 limit) {
  fill_bins(grower, limit);
  i64 stride = grower->stride;
  accum *table = grower->table, *missing = table + MISSING_BIN * stride;
  bin_list used;
  used.table = table;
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
  // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): count rises by 1 at most
  for (int i = 0; i < count; i++) clear_bin(table + used.at[i] * stride, stride);
  return bid;
}

// The same for a small node whose rows all differ in the column, and so are bins themselves. Those
// are made once for all its columns.
static inline i64 bid_for_rows(tree_grower *grower) {
  i64 count = grower->count, stride = grower->stride, targets = grower->rules.targets;
  for (i64 i = 0; i < count && !grower->has_row_bins; i++) {
    accum *bin = grower->row_bins + i * stride;
    clear_bin(bin, stride);
    bin[COUNT_LANE] = 1, bin[WEIGHT_LANE] = grower->weights[i];
    for (i64 t = 0, at = i * targets; t < targets; t++, at++) {
      if (grower->rules.classes)
        bin[grower->lanes[at]] = grower->weights[i];
      else
        bin[FIRST_CHANNEL + t] = grower->terms[at];
    }
  }
  grower->has_row_bins = true;
  bin_list used;
  used.table = grower->row_bins, used.count = (int)count - 1;
  const i32 *bins = grower->bins;
  for (i64 i = 0; i < count; i++) used.at[bins[i]] = (u8)i;
  return best_bid(grower, &used, grower->table + MISSING_BIN * stride, MISSING_UNSEEN);
}

static inline split_choice choose_in_window(const tree_grower *grower, const i32 *ranks, i32 turn,
                                            rank_window window, i64 limit) {
  bin_by_window(ranks, grower->count, window, grower->bins);
  return choice_of_bid(bid_for_bins(grower, limit), turn, window);
}

static inline i32 rank_of_bin(const tree_grower *grower, const i32 *ranks, i32 bin) {
  i32 rank = 0;
  for (i64 i = 0; i < grower->count; i++) rank |= ranks[i] & -(grower->bins[i] == bin);
  return rank;
}

// Replaces `best` if this column beats it. False if the column is constant.
static inline bool try_column(tree_grower *grower, const i32 *ranks, i32 turn, split_choice *best) {
  rank_window window = {0, 0};
  if (grower->count > SMALL_NODE) {
    i32 limit = find_window(ranks, grower->count, &window);
    if (limit == 0) return false;
    split_choice choice = choose_in_window(grower, ranks, turn, window, limit);
    if (choice.score > best->score) *best = choice;
    return true;
  }
  i64 count = grower->count, ordered_pairs = bin_exactly(ranks, count, grower->bins);
  if (ordered_pairs == 0) return false;
  bool all_differ = ordered_pairs == count * (count - 1) / 2;
  i64 bid = all_differ ? bid_for_rows(grower) : bid_for_bins(grower, count);
  split_choice choice = choice_of_bid(bid, turn, window);
  if (choice.score <= best->score) return true;
  choice.cut = all_differ ? ranks[bin_of_bid(bid)] : rank_of_bin(grower, ranks, bin_of_bid(bid));
  *best = choice;
  return true;
}

// Tries max_features columns, and more until one is not constant. Leaves the ranks of the winner in
// `best_column`.
static inline split_choice choose_split(tree_grower *grower, u64 key) {
  forest_rules rules = grower->rules;
  // Every column that parts two rows gains the same, and the first would win.
  if (grower->count == 2) rules.max_features = 1;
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
    best =
        choose_in_window(grower, grower->best_column, best.turn, window_around(best), MISSING_BIN);
  return best;
}
