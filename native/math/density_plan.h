// What one of DBSCAN's passes is told, and the shape of its tree.
//
// The items of level 0 are the rows. FAN items in a run make a panel, and each panel is an item of
// the level above. A panel holds FAN values for each column: its rows, or else its items' least
// values and then their greatest. Spare lanes repeat the last item.
#pragma once

#include "math/distance.h"

enum { LAYOUT_BOXES, LAYOUT_ROWS, LAYOUT_MATRIX };
enum { FIND_CORES, FIND_JOINS, FIND_BORDERS };

// Joins come in rounds, from the last of these to the first. The cheap ones make large sets, which
// let the full one skip most rows. They seek one neighbour close by, and then all of a few rows'.
enum { ROUND_FULL, ROUND_SAMPLE, ROUND_NEARBY };

enum { FAN_BITS = 4, FAN = 1 << FAN_BITS, MOST_LEVELS = 8 };

typedef struct {
  i64 n, d, levels;
  i64 starts[MOST_LEVELS + 1]; // the panels below each level
} box_tree;

typedef struct {
  box_tree tree;
  i64 layout, goal, metric, fold, first, end;
  i64 marked; // the rows that marks are needed for
  i64 round;
} density_plan;

FUNCTION i64 items_at(i64 rows, i64 level) {
  return (rows + ((i64)1 << FAN_BITS * level) - 1) >> FAN_BITS * level;
}

// Between the rows that a walk starts from.
FUNCTION i64 row_step(const density_plan *plan) {
  return plan->round == ROUND_SAMPLE ? FAN : 1;
}

FUNCTION i64 walk_count(const density_plan *plan) {
  return items_at(plan->end - plan->first, plan->round == ROUND_SAMPLE);
}

// A card works it out, since a variable index would push the whole plan out of its registers.
FUNCTION i64 panels_below(const box_tree *tree, i64 level) {
#ifdef ACCEL_KERNEL
  i64 panels = 0;
  for (; level > 0; level--) panels += items_at(tree->n, level);
  return panels;
#else
  return tree->starts[level];
#endif
}

FUNCTION i64 panel_offset(const box_tree *tree, i64 level, i64 panel) {
  i64 slab = level == 0 ? panel : 2 * (panels_below(tree, level) + panel) - tree->starts[1];
  return slab * tree->d * FAN;
}
