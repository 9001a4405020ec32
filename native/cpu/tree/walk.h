// Walks a k-d tree from one query, nearest node first. Boxes and leaves are measured a vector at a
// time, but only to rule rows out, with a margin for rounding; what counts is exact_distance.
#pragma once

#include "cpu/distance/exact.h"
#include "cpu/distance/tile.h"
#include "math/tree.h"

enum { LEAF_VECTORS = TREE_LEAF / LANES, FAN_VECTORS = TREE_FAN / LANES };

typedef struct {
  const i64 *order, *firsts;
  const real *blocks, *boxes;
  i64 n, d, leaves, first_group[TREE_MOST_LEVELS];
  int levels, metric, fold;
  accum p, bound_per_distance;
} kd_tree;

// Minkowski distances are bounded through the norm inequalities, by whichever is the tighter.
static inline kd_tree tree_ready(kd_tree tree) {
  tree.levels = tree_levels(tree.leaves);
  for (int level = 0; level < tree.levels; level++)
    tree.first_group[level] = tree_groups_below(tree.leaves, level);
  tree.fold = metric_first_fold(tree.metric);
  tree.bound_per_distance = 1;
  if (tree.metric != METRIC_MINKOWSKI || tree.p > 8) return tree;
  tree.fold = tree.p < 1.4 ? FOLD_ABSOLUTE : FOLD_SQUARES;
  accum exponent = (tree.fold == FOLD_ABSOLUTE ? 1 : 0.5) - 1 / tree.p;
  tree.bound_per_distance = pow((accum)tree.d, fmax(exponent, 0));
  return tree;
}

// From the arguments of an operation that declares TREE_OF_X, `metric` and `p`.
#define TREE_OF(args)                                                                              \
  tree_ready((kd_tree){.order = accel_array_data((args)->order),                                   \
                       .firsts = accel_array_data((args)->firsts),                                 \
                       .blocks = accel_array_data((args)->blocks),                                 \
                       .boxes = accel_array_data((args)->boxes),                                   \
                       .n = (args)->n,                                                             \
                       .d = (args)->d,                                                             \
                       .leaves = (args)->leaves,                                                   \
                       .metric = (int)(args)->metric,                                              \
                       .p = (args)->p})

typedef struct {
  const kd_tree *tree;
  const real *query;
  real *spare; // room for a row
  // A bound above `limit` is out of reach. One below `tie_floor` is not worth testing for a tie.
  real reach, limit, tie_floor;
} probe;

typedef struct {
  real bound;
  int level;
  i64 index;
} tree_node;

ALWAYS_INLINE void probe_reach(probe *at, real reach) {
  const kd_tree *tree = at->tree;
  accum error = estimate_error(tree->d), slack = estimate_slack(tree->d);
  accum bound = reach * tree->bound_per_distance;
  if (tree->metric == METRIC_HALF_SQEUCLIDEAN)
    bound *= 2;
  else if (tree->fold == FOLD_SQUARES && tree->metric != METRIC_SQEUCLIDEAN)
    bound *= bound;
  at->reach = reach;
  at->limit = (real)(bound * (1 + error) + slack);
  at->tie_floor = tree->metric == METRIC_MINKOWSKI ? 0 : (real)(bound * (1 - 4 * error) - slack);
}

ALWAYS_INLINE i64 node_place(const kd_tree *tree, tree_node node) {
  return tree->first_group[node.level] * TREE_FAN + node.index;
}

ALWAYS_INLINE vreal fold_vector(int fold, vreal total, vreal difference) {
  if (fold == FOLD_SQUARES) return total + difference * difference;
  return fold == FOLD_ABSOLUTE ? total + vabs(difference) : vmax(total, vabs(difference));
}

// Stores the bounds, and returns a bit for each that is not above the limit, as NaN is not.
ALWAYS_INLINE u32 store_bounds(const vreal *totals, int vectors, real limit, real *bounds) {
  u32 beyond = 0;
  UNROLLED for (int v = 0; v < vectors; v++) {
    vstore(bounds + (i64)v * LANES, totals[v]);
    beyond |= vbits((vint)(totals[v] > limit)) << v * LANES;
  }
  return ~beyond;
}

ALWAYS_INLINE u32 low_bits(i64 count) {
  return count >= 32 ? ~0U : (1U << count) - 1;
}

ALWAYS_INLINE u32 bound_leaf(int fold, const probe *at, i64 leaf, real *bounds) {
  i64 d = at->tree->d;
  const real *column = at->tree->blocks + leaf * d * TREE_LEAF;
  vreal totals[LEAF_VECTORS];
  UNROLLED for (int v = 0; v < LEAF_VECTORS; v++) totals[v] = (vreal){0};
  for (i64 f = 0; f < d; f++, column += TREE_LEAF) {
    vreal value = vsplat(at->query[f]);
    UNROLLED for (int v = 0; v < LEAF_VECTORS; v++) {
      totals[v] = fold_vector(fold, totals[v], value - vload(column + (i64)v * LANES));
    }
  }
  return store_bounds(totals, LEAF_VECTORS, at->limit, bounds) &
         low_bits(at->tree->n - leaf * TREE_LEAF);
}

ALWAYS_INLINE u32 bound_group(int fold, const probe *at, int level, i64 group, real *bounds) {
  const kd_tree *tree = at->tree;
  const real *lows = tree->boxes + (tree->first_group[level] + group) * tree->d * 2 * TREE_FAN;
  vreal totals[FAN_VECTORS];
  UNROLLED for (int v = 0; v < FAN_VECTORS; v++) totals[v] = (vreal){0};
  for (i64 f = 0; f < tree->d; f++, lows += (i64)2 * TREE_FAN) {
    vreal value = vsplat(at->query[f]);
    UNROLLED for (int v = 0; v < FAN_VECTORS; v++) {
      const real *low = lows + (i64)v * LANES;
      vreal nearest = vmin(vmax(value, vload(low)), vload(low + TREE_FAN));
      totals[v] = fold_vector(fold, totals[v], value - nearest);
    }
  }
  i64 nodes = tree_nodes_at(tree->leaves, level) - group * TREE_FAN;
  return store_bounds(totals, FAN_VECTORS, at->limit, bounds) &
         low_bits(accel_min(nodes, TREE_FAN));
}

static inline void copy_slot(const kd_tree *tree, i64 slot, real *row) {
  const real *column = tree->blocks + slot / TREE_LEAF * tree->d * TREE_LEAF + slot % TREE_LEAF;
  for (i64 f = 0; f < tree->d; f++) row[f] = column[f * TREE_LEAF];
}

static inline real distance_to_spare(const probe *at) {
  return exact_distance(at->tree->metric, at->tree->p, at->query, at->spare, at->tree->d);
}

static inline real distance_to_slot(const probe *at, i64 slot) {
  copy_slot(at->tree, slot, at->spare);
  return distance_to_spare(at);
}

// A distance that no row under the node is below. It is the greatest such where that could be a tie
// with the reach, and else 0. Rounding keeps distances in order, except through Minkowski's powers.
static inline real least_distance_if_tied(const probe *at, tree_node node) {
  if (at->reach == 0 || node.bound < at->tie_floor) return 0;
  const kd_tree *tree = at->tree;
  const real *low = tree->boxes + tree_box_at(node_place(tree, node), tree->d);
  for (i64 f = 0; f < tree->d; f++, low += (i64)2 * TREE_FAN) {
    real value = at->query[f], high = low[TREE_FAN];
    if (tree->metric == METRIC_MINKOWSKI && *low != high) return 0;
    at->spare[f] = value < *low ? *low : value > high ? high : value;
  }
  return distance_to_spare(at);
}

// Whether every row under a node is certainly within the reach.
static inline bool wholly_within(const probe *at, tree_node node) {
  const kd_tree *tree = at->tree;
  const real *low = tree->boxes + tree_box_at(node_place(tree, node), tree->d);
  bool one_point = true;
  accum bound = 0;
  for (i64 f = 0; f < tree->d; f++, low += (i64)2 * TREE_FAN) {
    accum value = at->query[f];
    at->spare[f] = value - *low > low[TREE_FAN] - value ? *low : low[TREE_FAN];
    one_point &= *low == low[TREE_FAN];
    bound = fold_difference(tree->fold, bound, value - at->spare[f], 0, 0);
    if (bound > at->limit) return false;
  }
  accum margin = tree->metric == METRIC_MINKOWSKI && !one_point ? 1.001 : 1;
  return distance_to_spare(at) * margin <= at->reach;
}

// `enters` may pass over a node that is in reach. `takes` gets each slot that may be. Both may
// shorten the reach, and get the probe, which can be the first member of the caller's state.
typedef struct {
  bool (*enters)(probe *at, tree_node node);
  void (*takes)(probe *at, i64 slot);
} tree_visitor;

ALWAYS_INLINE void walk_with_fold(int fold, probe *at, tree_visitor visitor) {
  tree_node stack[TREE_MOST_LEVELS * TREE_FAN];
  real bounds[TREE_LEAF];
  int top = 0;
  if (at->tree->levels > 0) stack[top++] = (tree_node){0, at->tree->levels, 0};
  while (top > 0) {
    tree_node node = stack[--top];
    if (node.bound > at->limit) continue;
    if (node.level < at->tree->levels && !visitor.enters(at, node)) continue;
    if (node.level == 0) {
      for (u32 bits = bound_leaf(fold, at, node.index, bounds); bits; bits &= bits - 1)
        if (!(bounds[__builtin_ctz(bits)] > at->limit))
          visitor.takes(at, node.index * TREE_LEAF + __builtin_ctz(bits));
      continue;
    }
    int base = top;
    for (u32 bits = bound_group(fold, at, node.level - 1, node.index, bounds); bits;
         bits &= bits - 1) {
      int child = __builtin_ctz(bits), place = top++;
      for (; place > base && stack[place - 1].bound <= bounds[child]; place--)
        stack[place] = stack[place - 1];
      stack[place] = (tree_node){bounds[child], node.level - 1, node.index * TREE_FAN + child};
    }
  }
}

ALWAYS_INLINE void walk_tree(probe *at, tree_visitor visitor) {
  if (at->tree->fold == FOLD_SQUARES)
    walk_with_fold(FOLD_SQUARES, at, visitor);
  else if (at->tree->fold == FOLD_ABSOLUTE)
    walk_with_fold(FOLD_ABSOLUTE, at, visitor);
  else
    walk_with_fold(FOLD_LARGEST, at, visitor);
}
