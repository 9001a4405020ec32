// The layout of a k-d tree, which needs no pointers. Rows are put in an order in which each aligned
// run of 2^j leaves is one cell, and three levels of cells make one node of TREE_FAN children.
//
//   order   the row in each slot of each leaf, from 1; spare slots of the last leaf hold 0
//   blocks  each leaf's rows, transposed; spare slots repeat the last row
//   boxes   for each group of TREE_FAN sibling nodes and each column: their lows, then their highs
//   firsts  the lowest row under each node, from 1; spare places hold 0, as their boxes do
//
// Level 0 is the leaves, whose groups come first. The last level has one group.
#pragma once

#include "math/portable.h"

enum { TREE_LEAF = 32, TREE_FAN = 8, TREE_FAN_BITS = 3, TREE_MOST_LEVELS = 20 };

// Of a tree that has leaves.
FUNCTION i64 tree_nodes_at(i64 leaves, int level) {
  return ((leaves - 1) >> TREE_FAN_BITS * level) + 1;
}

FUNCTION int tree_levels(i64 leaves) {
  int levels = leaves > 0 ? 1 : 0;
  while (levels > 0 && tree_nodes_at(leaves, levels) > 1) levels++;
  return levels;
}

FUNCTION i64 tree_groups_below(i64 leaves, int level) {
  i64 groups = 0;
  for (int above = 1; above <= level; above++) groups += tree_nodes_at(leaves, above);
  return groups;
}

FUNCTION bool tree_sizes_fit(i64 n, i64 leaves, i64 groups) {
  return leaves == (n + TREE_LEAF - 1) / TREE_LEAF &&
         groups == tree_groups_below(leaves, tree_levels(leaves));
}

FUNCTION i64 tree_rows_under(i64 n, int level, i64 node) {
  i64 span = (i64)TREE_LEAF << TREE_FAN_BITS * level, left = n - node * span;
  return left < span ? left : span;
}

// Where a node's low in column 0 is. Its `place` is its index in `firsts`.
FUNCTION i64 tree_box_at(i64 place, i64 d) {
  return place / TREE_FAN * d * 2 * TREE_FAN + place % TREE_FAN;
}

#ifdef REAL_BITS

// Sets one column of a node's box, and with column 0 its first row, from the level below.
FUNCTION void tree_enclose(GLOBAL const i64 *order, GLOBAL const real *blocks, GLOBAL real *boxes,
                           GLOBAL i64 *firsts, i64 leaves, i64 d, int level, i64 node, i64 f) {
  real low = 0, high = 0;
  i64 first = 0;
  if (node < tree_nodes_at(leaves, level)) {
    i64 group = level > 0 ? tree_groups_below(leaves, level - 1) + node : 0;
    GLOBAL const i64 *rows = level > 0 ? firsts + group * TREE_FAN : order + node * TREE_LEAF;
    GLOBAL const real *lows =
        level > 0 ? boxes + (group * d + f) * 2 * TREE_FAN : blocks + (node * d + f) * TREE_LEAF;
    GLOBAL const real *highs = level > 0 ? lows + TREE_FAN : lows;
    low = lows[0], high = highs[0], first = rows[0];
    for (int i = 1; i < (level > 0 ? (int)TREE_FAN : (int)TREE_LEAF) && rows[i] > 0; i++) {
      low = lows[i] < low ? lows[i] : low;
      high = highs[i] > high ? highs[i] : high;
      first = rows[i] < first ? rows[i] : first;
    }
  }
  i64 place = tree_groups_below(leaves, level) * TREE_FAN + node;
  boxes[tree_box_at(place, d) + f * 2 * TREE_FAN] = low;
  boxes[tree_box_at(place, d) + f * 2 * TREE_FAN + TREE_FAN] = high;
  if (f == 0) firsts[place] = first;
}

#endif

#define TREE_CHECK_SIZES(args)                                                                     \
  (tree_sizes_fit((args)->n, (args)->leaves, (args)->groups)                                       \
       ? ACCEL_OK                                                                                  \
       : accel_fail(ACCEL_INVALID, "the tree has the wrong size for x"))
