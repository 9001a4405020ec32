// The best cut between the bins of a histogram.
#pragma once

#include "cpu/forest/bins.h"

// Bins of up to this many vectors are totalled in registers.
enum { HELD_VECTORS = 4 };

// Some bins of a table, in the order of their ranks.
typedef struct {
  const accum *table;
  u8 at[BINS];
  int count;
} bin_list;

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
  clear_bin((accum *)(cuts->squares + used->count), (i64)WIDE_LANES * WIDE_LANES);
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
