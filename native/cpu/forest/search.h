// The best split of the present node. A small node is binned too, with a bin for each of its
// values.
#pragma once

#include "cpu/forest/node.h"

// The ranks of a node with no more rows are likely to be in the cache.
enum { CACHED_ROWS = 512, FETCH_AHEAD = 24 };

enum { RANK_LANES = VECTOR_BYTES / sizeof(i32), HELD_VECTORS = 4 };

typedef i32 vranks __attribute__((vector_size(VECTOR_BYTES)));

// Some bins of a table, in the order of their ranks.
typedef struct {
  const accum *table;
  u8 at[BINS];
  int count;
} bin_list;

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
  *window = window_over(lowest, highest_present);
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

ALWAYS_INLINE bool leaves_enough(const tree_grower *grower, accum count, accum weight) {
  accum least = (accum)grower->rules.min_leaf;
  return (count >= least) & (grower->totals[COUNT_LANE] - count >= least) &
         (weight >= grower->least_weight) &
         (grower->totals[WEIGHT_LANE] - weight >= grower->least_weight);
}

// For each cut, what lies to its left, and the numerator of its gain in parts.
typedef struct {
  accum counts[BINS + WIDE_LANES], weights[BINS + WIDE_LANES];
  vaccum squares[BINS + WIDE_LANES];
} cut_list;

// The sum over channels of channel_gain is a sum of squares over one divisor. `start` is the bin of
// what goes left in any case, and `left` has room for a bin.
ALWAYS_INLINE void sum_squares(const tree_grower *grower, const bin_list *used, const accum *start,
                               i64 vectors, vaccum *restrict left, cut_list *restrict cuts) {
  const accum *totals = grower->totals, *table = used->table;
  accum whole = totals[WEIGHT_LANE];
  vaccum of_channels, weight = start[WEIGHT_LANE] - (vaccum){0};
  for (int lane = 0; lane < WIDE_LANES; lane++) of_channels[lane] = lane >= FIRST_CHANNEL;
  vaccum first_totals = vload_accum(totals) * of_channels;
  of_channels *= whole;
  UNROLLED for (i64 v = 0; v < vectors; v++) left[v] = vload_accum(start + v * WIDE_LANES);
  for (int i = 0, count = used->count; i < count; i++) {
    const accum *bin = table + used->at[i] * vectors * WIDE_LANES;
    weight += bin[WEIGHT_LANE];
    left[0] += vload_accum(bin);
    vaccum gap = left[0] * of_channels - first_totals * weight, squares = gap * gap;
    UNROLLED for (i64 v = 1; v < vectors; v++) {
      left[v] += vload_accum(bin + v * WIDE_LANES);
      gap = left[v] * whole - vload_accum(totals + v * WIDE_LANES) * weight;
      squares += gap * gap;
    }
    cuts->counts[i] = left[0][COUNT_LANE], cuts->weights[i] = weight[0];
    cuts->squares[i] = squares;
  }
}

// Lane i is the sum of parts[i].
ALWAYS_INLINE vaccum sum_each(const vaccum *parts) {
#if VECTOR_BYTES == 32
  vaccum a = parts[0], b = parts[1], c = parts[2], d = parts[3];
  vaccum low = (vaccum){a[0], b[0], a[2], b[2]} + (vaccum){a[1], b[1], a[3], b[3]};
  vaccum high = (vaccum){c[0], d[0], c[2], d[2]} + (vaccum){c[1], d[1], c[3], d[3]};
  return (vaccum){low[0], low[1], high[2], high[3]} + (vaccum){low[2], low[3], high[0], high[1]};
#else
  return (vaccum){vsum_accum(parts[0]), vsum_accum(parts[1])};
#endif
}

// A score's bits and the place of its cut fit in one f64, so a vector maximum finds the best.
static inline i64 bid_by_squares(const tree_grower *grower, const bin_list *used, cut_list *cuts,
                                 i32 missing) {
  typedef float vnarrow __attribute__((vector_size(WIDE_LANES * sizeof(float))));
  typedef i64 vbids __attribute__((vector_size(VECTOR_BYTES)));
  accum whole = grower->totals[WEIGHT_LANE], all = grower->totals[COUNT_LANE];
  accum least = (accum)grower->rules.min_leaf, lightest = grower->least_weight;
  vstore_accum(cuts->counts + used->count, (vaccum){0});
  vstore_accum(cuts->weights + used->count, (vaccum){0});
  for (int i = 0; i < WIDE_LANES; i++) cuts->squares[used->count + i] = (vaccum){0};
  vbids best = {0}, places;
  for (int lane = 0; lane < WIDE_LANES; lane++) places[lane] = BINS - 1 - lane;
  for (int i = 0; i < used->count; i += WIDE_LANES, places -= WIDE_LANES) {
    vaccum count = vload_accum(cuts->counts + i), weight = vload_accum(cuts->weights + i);
    vaccum gain = sum_each(cuts->squares + i) / (whole * whole * (weight * (whole - weight)));
    vaccum score =
        __builtin_convertvector(__builtin_convertvector(gain + SCORE_FLOOR, vnarrow), vaccum);
    vbids bids = ((vbids)score | places) & (count >= least) & (all - count >= least) &
                 (weight >= lightest) & (whole - weight >= lightest);
    best ^= (best ^ bids) & ((vaccum)bids > (vaccum)best);
  }
  i64 top = 0;
  for (int lane = 0; lane < WIDE_LANES; lane++) top = accel_max(top, best[lane]);
  if (top == 0) return 0;
  accum score;
  memcpy(&score, &top, sizeof score);
  return bid_of((float)score, used->at[BINS - 1 - top % BINS], missing);
}

static i64 bid_by_logs(const tree_grower *grower, const bin_list *used, const accum *start,
                       i32 missing) {
  const accum *totals = grower->totals;
  accum *left = grower->running;
  memcpy(left, start, (size_t)grower->stride * sizeof *left);
  float best = 0;
  i32 best_bin = 0;
  for (int i = 0; i < used->count; i++) {
    const accum *bin = used->table + used->at[i] * grower->stride;
    for (i64 lane = 0; lane < grower->stride; lane++) left[lane] += bin[lane];
    accum weight = left[WEIGHT_LANE], gain = 0;
    if (!leaves_enough(grower, left[COUNT_LANE], weight)) continue;
    for (i64 lane = FIRST_CHANNEL; lane < FIRST_CHANNEL + grower->channels; lane++)
      gain += channel_gain(grower->rules.criterion, left[lane], weight, totals[lane] - left[lane],
                           totals[WEIGHT_LANE] - weight);
    if (score_of(gain) > best) best = score_of(gain), best_bin = used->at[i];
  }
  return bid_of(best, best_bin, missing);
}

static i64 best_bid(const tree_grower *grower, const bin_list *used, const accum *start,
                    i32 missing) {
  if (grower->rules.criterion != BY_SQUARES) return bid_by_logs(grower, used, start, missing);
  vaccum held[HELD_VECTORS];
  cut_list cuts;
  i64 vectors = grower->stride / WIDE_LANES;
  switch (vectors) {
  case 1: sum_squares(grower, used, start, 1, held, &cuts); break;
  case 2: sum_squares(grower, used, start, 2, held, &cuts); break;
  case 3: sum_squares(grower, used, start, 3, held, &cuts); break;
  case 4: sum_squares(grower, used, start, 4, held, &cuts); break;
  default: sum_squares(grower, used, start, vectors, (vaccum *)grower->running, &cuts);
  }
  return bid_by_squares(grower, used, &cuts, missing);
}

static inline void clear_bin(accum *bin, i64 stride) {
  for (i64 lane = 0; lane < stride; lane += WIDE_LANES) {
    vstore_accum(bin + lane, (vaccum){0});
    __asm__(""); // or the compiler would call memset for a few bytes
  }
}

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
