// How a node of a tree is split, which every device does alike.
//
// A column is known by its ranks: its different values, counted from 0. A small node tries every
// cut. A larger one tries the edges of bins that span its own ranks, and then looks closer at the
// best edge. A channel is a target, or a class of one. A node scales its weights and targets to
// whole numbers that total at most 2^52, so no sum depends on its order, and scores are rounded to
// f32, so that equal ones tie however they were worked out.
#pragma once

#include "math/forest_draws.h"

#define MISSING_RANK 0x7fffffff
#define MOST_FOREST_ROWS (1 << 29)
#define SMALL_NODE 64
#define ROWS_PER_BIN 8
#define FEWEST_BINS 48
#define CLOSER_LOOKS 2
#define WHOLE_BITS 52

// Added to each score before it is rounded, to drown the rounding errors in a gain of 0.
#define SCORE_FLOOR ACCUM(0x1p-20)

enum { BY_SQUARES, BY_ENTROPY, BY_POISSON };

// The first bin holds the ranks below a window, and ABOVE_BIN those above it.
enum { BINS = 256, WINDOW_BINS = BINS - 3, ABOVE_BIN = BINS - 2, MISSING_BIN = BINS - 1 };

// Where missing values go. If the node had none, that is settled when its rows are parted.
enum { MISSING_RIGHT, MISSING_LEFT, MISSING_UNSEEN };

typedef struct {
  i64 n, d, column_bits, targets, classes, criterion, max_features, max_depth, min_split, min_leaf;
} forest_rules;

// For the arguments of forest_grow.
#define FOREST_RULES(args)                                                                         \
  {                                                                                                \
    (args)->n, (args)->d, bits_for((args)->d), (args)->targets, (args)->classes,                   \
        (args)->criterion, (args)->max_features < (args)->d ? (args)->max_features : (args)->d,    \
        (args)->max_depth, (args)->min_split, (args)->min_leaf                                     \
  }

// Ranks up to `cut` go left. A score of 0 stands for no split.
typedef struct {
  float score;
  i32 turn, cut, missing, shift;
} split_choice;

typedef struct {
  i32 low, shift;
} rank_window;

// `heaviest` is a power of two above every mass, and `reach` the farthest target from its origin.
typedef struct {
  accum heaviest, units, reach;
} node_scale;

FUNCTION i64 channels_of(i64 targets, i64 classes) {
  return classes > 0 ? targets * classes : targets;
}

// Classes are held as floats, which in f32 are exact up to 2^24.
FUNCTION bool fits_a_forest(i64 n, i64 d, i64 targets, i64 classes) {
  return n <= MOST_FOREST_ROWS && d <= MOST_FOREST_ROWS && classes <= (1 << 24) / targets;
}

FUNCTION bool may_split(forest_rules rules, i64 count, i64 depth) {
  return count >= rules.min_split && count / 2 >= rules.min_leaf && depth < rules.max_depth;
}

FUNCTION i32 column_in_turn(forest_rules rules, u64 key, i32 turn) {
  return drawn_column(key, turn, (i32)rules.d, (int)rules.column_bits);
}

// A bin for each rank if they fit. Otherwise a few rows share a bin, since a cut costs more than a
// row.
FUNCTION rank_window window_over(i32 lowest, i32 highest, i64 count) {
  rank_window window = {lowest, 0};
  if (highest <= lowest || highest - lowest < WINDOW_BINS) return window;
  i64 bins = count / ROWS_PER_BIN;
  bins = bins < FEWEST_BINS ? FEWEST_BINS : bins > WINDOW_BINS ? WINDOW_BINS : bins;
  while ((highest - lowest) >> window.shift >= bins) window.shift++;
  return window;
}

// Each look, from 0, is 64 times finer, and is taken if the bins before held more than a row or so.
FUNCTION bool may_look_closer(i64 count, int look) {
  return count > (i64)BINS << 6 * look;
}

FUNCTION bool needs_closer_look(split_choice choice, i64 count, int look) {
  return choice.score > 0 && choice.shift > 0 && may_look_closer(count, look);
}

// Over the two bins that meet at the cut.
FUNCTION rank_window window_around(split_choice choice) {
  rank_window window = {choice.cut + 1 - (1 << choice.shift),
                        choice.shift > 6 ? choice.shift - 6 : 0};
  return window;
}

FUNCTION i32 bin_of(rank_window window, i32 rank) {
  u32 bin = rank < window.low ? 0 : (((u32)rank - (u32)window.low) >> window.shift) + 1;
  return rank == MISSING_RANK ? MISSING_BIN : bin < ABOVE_BIN ? (i32)bin : ABOVE_BIN;
}

FUNCTION i32 last_rank_of(rank_window window, i32 bin) {
  return bin == ABOVE_BIN ? MOST_FOREST_ROWS : window.low + (bin << window.shift) - 1;
}

FUNCTION bool goes_left(split_choice choice, i32 rank) {
  return (rank <= choice.cut) | ((rank == MISSING_RANK) & (choice.missing == MISSING_LEFT));
}

FUNCTION bool beats(split_choice a, split_choice b) {
  if (a.score != b.score) return a.score > b.score;
  if (a.turn != b.turn) return a.turn < b.turn;
  return a.cut != b.cut ? a.cut < b.cut : a.missing < b.missing;
}

// Within one column the greatest of these beats the rest.
FUNCTION i64 bid_of(float score, i32 bin, i32 missing) {
  union {
    float value;
    u32 bits;
  } pun = {score};
  return (i64)pun.bits << 32 | (4 * BINS - 1 - 4 * bin - missing);
}

FUNCTION i32 bin_of_bid(i64 bid) {
  return (4 * BINS - 1 - (i32)(bid % (4 * BINS))) / 4;
}

FUNCTION split_choice choice_of_bid(i64 bid, i32 turn, rank_window window) {
  union {
    u32 bits;
    float value;
  } pun = {(u32)(bid >> 32)};
  split_choice choice = {pun.value, turn, last_rank_of(window, bin_of_bid(bid)), 3 - (i32)(bid % 4),
                         window.shift};
  return choice;
}

FUNCTION node_scale scale_of(accum heaviest, accum reach, i64 count) {
  node_scale scale = {heaviest > 0 ? ldexp((accum)1, ilogb(heaviest) + 1) : 1,
                      (accum)((i64)1 << (WHOLE_BITS - bits_for(count))), reach};
  return scale;
}

FUNCTION i64 whole_weight(node_scale scale, accum mass) {
  i64 weight = (i64)(mass / scale.heaviest * scale.units);
  return weight > 1 ? weight : 1;
}

FUNCTION accum mass_of(node_scale scale, accum weight) {
  return weight / scale.units * scale.heaviest;
}

FUNCTION accum weight_for(node_scale scale, accum mass) {
  return mass / scale.heaviest * scale.units;
}

// `first` is the target of the node's first row, which is the origin but for Poisson's criterion.
FUNCTION accum from_origin(i64 criterion, accum target, accum first) {
  return criterion == BY_POISSON ? target : target - first;
}

FUNCTION i64 whole_term(node_scale scale, i64 weight, accum offset) {
  return (i64)(offset / scale.reach * (accum)weight);
}

// From 0.
FUNCTION i32 class_of(accum target, i64 classes) {
  return target >= 1 && target <= (accum)classes ? (i32)target - 1 : 0;
}

// What one channel adds to a score, from its sum and the weight on each side.
FUNCTION accum channel_gain(i64 criterion, accum left, accum left_weight, accum right,
                            accum right_weight) {
  accum weight = left_weight + right_weight, mean = (left + right) / weight;
  accum left_mean = left / left_weight, right_mean = right / right_weight;
  if (criterion == BY_SQUARES)
    return (left_mean - right_mean) * (left_mean - right_mean) * (left_weight / weight) *
           (right_weight / weight);
  if (criterion == BY_POISSON && !(left > 0 && right > 0)) return -(accum)INFINITY;
  return ((left > 0 ? left * log(left_mean / mean) : 0) +
          (right > 0 ? right * log(right_mean / mean) : 0)) /
         weight;
}

FUNCTION float score_of(accum gain) {
  return gain > -1 ? (float)((gain > 0 ? gain : 0) + SCORE_FLOOR) : 0;
}

// The fall in the tree's impurity, for a node with that share of the tree's mass.
FUNCTION accum gain_of(forest_rules rules, node_scale scale, float score, accum share) {
  accum unit = rules.criterion == BY_ENTROPY   ? ACCUM(1.4426950408889634)
               : rules.classes > 0             ? 1
               : rules.criterion == BY_POISSON ? scale.reach
                                               : scale.reach * scale.reach;
  return ((accum)score - SCORE_FLOOR) * share * unit / (accum)rules.targets;
}

// A gain that is short only by the rounding of its score is enough.
FUNCTION bool is_enough(accum gain, accum min_gain) {
  return gain * (1 + ACCUM(0x1p-23)) >= min_gain;
}

#ifdef REAL_BITS

// Of a place in a sorted column.
FUNCTION i32 rank_at(GLOBAL const real *sorted, GLOBAL const i64 *rises, i64 place) {
  return isnan(sorted[place]) ? MISSING_RANK : place > 0 ? (i32)rises[place - 1] : 0;
}

#endif
