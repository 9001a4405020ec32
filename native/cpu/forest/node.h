// One thread's memory for growing a tree, and the node that it is working on.
#pragma once

#include "cpu/simd.h"
#include "math/forest_slots.h"

// Not inlined, so that its loops have the registers to themselves.
#define STAGE static __attribute__((noinline))

// A bin has a lane for its count of rows, one for their weight, and then one for each channel.
enum { COUNT_LANE, WEIGHT_LANE, FIRST_CHANNEL };

// Columns whose ranks are fetched in one pass over a node's rows.
enum { COLUMNS_AT_ONCE = 6 };

// With more channels than this, a node gives lanes only to the classes that it has.
enum { FEW_CHANNELS = 6 };

typedef struct {
  forest_rules rules;
  const i32 *ranks, *lanes_of_rows; // the second is for classes
  const real *y, *masses;

  // For each row of the node. Sums of whole numbers below 2^52 are exact in f64.
  accum *weights, *terms;
  i32 *lanes, *columns[COLUMNS_AT_ONCE], *best_column, *bins;

  accum *table, *totals, *running; // the bins, which are left at 0 after use; and two single bins
  accum *row_bins;
  i32 *lane_of_channel;

  const i32 *rows;
  i64 count, channels, stride;
  node_scale scale;
  accum least_weight;
  bool has_row_bins;
} tree_grower;

static inline void *carve(char *memory, i64 *used, i64 bytes) {
  i64 at = *used;
  *used += accel_round_up(bytes + VECTOR_BYTES, 64) + 64; // so that few lists share a cache set
  return memory ? memory + at : NULL;
}

static inline i64 stride_for(i64 channels) {
  return accel_round_up(FIRST_CHANNEL + channels, WIDE_LANES);
}

// Shares out `memory`, unless that is NULL, and gives the bytes needed.
static inline i64 lay_out(tree_grower *grower, char *memory) {
  forest_rules rules = grower->rules;
  i64 used = 0, n = rules.n, channels = channels_of(rules.targets, rules.classes);
  i64 bin_bytes = stride_for(channels) * 8;
  grower->weights = carve(memory, &used, 8 * n);
  grower->terms = carve(memory, &used, rules.classes ? 0 : 8 * n * rules.targets);
  grower->lanes = carve(memory, &used, rules.classes ? 4 * n * rules.targets : 0);
  for (int i = 0; i < COLUMNS_AT_ONCE; i++) grower->columns[i] = carve(memory, &used, 4 * n);
  grower->best_column = carve(memory, &used, 4 * n);
  grower->bins = carve(memory, &used, 4 * n);
  grower->row_bins = carve(memory, &used, SMALL_NODE * bin_bytes);
  grower->table = carve(memory, &used, BINS * bin_bytes);
  grower->totals = carve(memory, &used, bin_bytes);
  grower->running = carve(memory, &used, bin_bytes);
  grower->lane_of_channel = carve(memory, &used, 4 * channels);
  if (memory) memset(grower->table, 0, (size_t)(BINS * bin_bytes));
  return used;
}

// Fetches the classes of the rows. False if they all have the same classes.
ALWAYS_INLINE bool fetch_classes(tree_grower *grower, i64 targets) {
  const i32 *rows = grower->rows;
  i64 classes = grower->rules.classes, count = grower->count;
  i32 *restrict lanes = grower->lanes, differences = 0;
  for (i64 t = 0; t < targets; t++) {
    const i32 *of_rows = grower->lanes_of_rows + t, first = of_rows[rows[0] * targets];
    for (i64 i = 0; i < count; i++) {
      lanes[i * targets + t] = of_rows[rows[i] * targets];
      differences |= lanes[i * targets + t] ^ first;
    }
  }
  grower->channels = targets * classes;
  if (!differences || grower->channels <= FEW_CHANNELS) return differences;
  memset(grower->lane_of_channel, 0, (size_t)grower->channels * sizeof(i32));
  i32 next = FIRST_CHANNEL;
  for (i64 i = 0; i < count * targets; i++) {
    i32 *known = &grower->lane_of_channel[lanes[i] - FIRST_CHANNEL];
    if (!*known) *known = next++;
    lanes[i] = *known;
  }
  grower->channels = next - FIRST_CHANNEL;
  return true;
}

// The same for targets, as offsets from their origin. Gives their reach, or 0 if all are the same.
ALWAYS_INLINE accum fetch_targets(tree_grower *grower, i64 targets) {
  const real *first = grower->y + grower->rows[0] * targets;
  accum reach = 0;
  bool differ = false;
  for (i64 i = 0; i < grower->count; i++)
    for (i64 t = 0; t < targets; t++) {
      real target = grower->y[grower->rows[i] * targets + t];
      accum offset = from_origin(grower->rules.criterion, target, first[t]);
      grower->terms[i * targets + t] = offset;
      reach = fabs(offset) > reach ? fabs(offset) : reach;
      differ |= target != first[t];
    }
  grower->channels = targets;
  return differ ? reach : 0;
}

ALWAYS_INLINE bool survey_with(tree_grower *grower, i64 targets) {
  bool has_classes = grower->rules.classes > 0;
  accum reach = has_classes ? fetch_classes(grower, targets) : fetch_targets(grower, targets);
  if (reach == 0) return false;
  i64 count = grower->count, total = 0;
  accum *restrict weights = grower->weights, *restrict totals = grower->totals;
  real heaviest = 0;
  for (i64 i = 0; i < count; i++) {
    real mass = grower->masses[grower->rows[i]];
    heaviest = mass > heaviest ? mass : heaviest;
    weights[i] = mass;
  }
  node_scale scale = grower->scale = scale_of(heaviest, reach, count);
  grower->stride = stride_for(grower->channels);
  for (i64 lane = 0; lane < grower->stride; lane += WIDE_LANES)
    vstore_accum(totals + lane, (vaccum){0});
  accum unit = weight_for(scale, 1); // a power of two, so multiplying by it is exact
  for (i64 i = 0; i < count; i++) {
    i64 weight =
        isinf(unit) ? whole_weight(scale, weights[i]) : accel_max((i64)(weights[i] * unit), 1);
    weights[i] = (accum)weight;
    total += weight;
    for (i64 t = 0, at = i * targets; t < targets; t++, at++) {
      if (has_classes) {
        totals[grower->lanes[at]] += weights[i];
      } else {
        grower->terms[at] = (accum)whole_term(scale, weight, grower->terms[at]);
        totals[FIRST_CHANNEL + t] += grower->terms[at];
      }
    }
  }
  totals[COUNT_LANE] = (accum)count, totals[WEIGHT_LANE] = (accum)total;
  return true;
}

// Makes the node of those rows the present one. False if it is pure.
STAGE bool survey(tree_grower *grower, const i32 *rows, i64 count) {
  grower->rows = rows, grower->count = count, grower->has_row_bins = false;
  i64 targets = grower->rules.targets;
  return targets == 1 ? survey_with(grower, 1) : survey_with(grower, targets);
}
