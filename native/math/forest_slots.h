// A tree while it grows. Its rows are listed in `order`, where each node has a stretch, and each
// split has a slot. A node of m rows owns m - 1 slots: its own, its left child's, and then its
// right child's. So splits can be made in any order, and those in use still come parents first.
// Rows and places count from 0 here.
#pragma once

#include "math/forest_split.h"
#include "math/forest_walk.h"

// `column` is from 1, and 0 in a slot that is not in use; but the first slot always has its `end`.
// The cut lies between the rows `below` and `above`, or above every value if the second is -1.
typedef struct {
  i32 column, missing_left, begin, middle, end, below, above;
} split_slot;

// The rows of one leaf, of which `begin` counts through the whole batch.
typedef struct {
  i64 begin, count;
} leaf_span;

// The two rows nearest to a cut, as the greatest of these marks on each side. 0 is no row.
FUNCTION i64 mark_of(i32 rank, i32 row, bool is_left) {
  i64 nearness = is_left ? (i64)rank + 1 : (i64)MISSING_RANK - rank;
  return rank == MISSING_RANK ? 0 : nearness << 32 | row;
}

// Missing values that the node never met go with the greater number of rows.
FUNCTION split_slot slot_of(split_choice choice, i32 column, i32 begin, i32 left, i32 count,
                            i64 below, i64 above) {
  bool missing_left =
      choice.missing == MISSING_UNSEEN ? left > count - left : choice.missing == MISSING_LEFT;
  split_slot slot = {column + 1, missing_left,           begin, begin + left, begin + count,
                     (i32)below, above ? (i32)above : -1};
  return slot;
}

// The slot of a child, `side` being 1 on the right, or 0 if that child is a leaf.
FUNCTION i64 child_slot(GLOBAL const split_slot *slots, i64 at, int side) {
  i64 left = slots[at].middle - slots[at].begin, child = at + (side ? left : 1);
  return (side ? slots[at].end - slots[at].middle : left) > 1 && slots[child].column ? child : 0;
}

#ifdef REAL_BITS

FUNCTION bool comes_first(GLOBAL const real *gains, i32 a, i32 b) {
  return gains[a] > gains[b] || (gains[a] == gains[b] && a < b);
}

// Negates the column of each split that is kept. `heap` has room for min(max_leaves, n).
FUNCTION void mark_best_splits(GLOBAL split_slot *slots, GLOBAL const real *gains, i64 max_leaves,
                               GLOBAL i32 *heap) {
  i64 size = slots[0].column != 0;
  heap[0] = 0;
  for (i64 leaves = 1; leaves < max_leaves && size > 0; leaves++) {
    i32 best = heap[0], last = heap[--size];
    i64 hole = 0;
    for (i64 next = 1; next < size; hole = next, next = 2 * next + 1) {
      next += next + 1 < size && comes_first(gains, heap[next + 1], heap[next]);
      if (comes_first(gains, last, heap[next])) break;
      heap[hole] = heap[next];
    }
    heap[hole] = last;
    slots[best].column = -slots[best].column;
    for (int side = 0; side < 2; side++) {
      i32 child = (i32)child_slot(slots, best, side);
      if (!child) continue;
      for (hole = size++; hole > 0 && comes_first(gains, child, heap[(hole - 1) / 2]);
           hole = (hole - 1) / 2)
        heap[hole] = heap[(hole - 1) / 2];
      heap[hole] = child;
    }
  }
}

FUNCTION void keep_if_marked(GLOBAL split_slot *slot) {
  slot->column = slot->column < 0 ? -slot->column : 0;
}

FUNCTION real threshold_of(GLOBAL const real *x, i64 d, split_slot slot) {
  if (slot.above < 0) return 1 / REAL_TINY;
  real below = x[slot.below * d + slot.column - 1], above = x[slot.above * d + slot.column - 1];
  real middle = below / 2 + above / 2;
  return middle >= below && middle < above ? middle : below;
}

// Writes the split in one slot of a batch, and the spans of those of its children that are leaves.
FUNCTION void pack_slot(GLOBAL const real *x, i64 n, i64 d, GLOBAL const split_slot *slots,
                        GLOBAL const i64 *places, i64 tree, i64 at, GLOBAL tree_split *splits,
                        GLOBAL real *thresholds, GLOBAL leaf_span *spans) {
  i64 first = tree * n, before = tree > 0 ? places[first - 1] : 0;
  split_slot slot = slots[first + at];
  if (!slot.column) {
    leaf_span all = {first, slot.end};
    if (at == 0) spans[before + tree] = all;
    return;
  }
  tree_split split;
  split.column = slot.column;
  UNROLL
  for (int side = 0; side < 2; side++) {
    i64 child = child_slot(slots + first, at, side), left = slot.middle - slot.begin;
    // Each split before the child has a leaf before it, but for those that it lies to the left of.
    i64 leaf = (side ? places[first + at + left - 1] : places[first + at] - 1) - before -
               (at - slot.begin);
    leaf_span span = {first + slot.begin + side * left, side ? slot.end - slot.middle : left};
    if (!child) spans[before + tree + leaf] = span;
    split.next[side] = (i32)(child ? places[first + child] - before : -(leaf + 1));
  }
  split.next[2] = slot.missing_left ? split.next[0] : split.next[1];
  splits[places[first + at] - 1] = split;
  thresholds[places[first + at] - 1] = threshold_of(x, d, slot);
}

#endif
