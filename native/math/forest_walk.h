// Finished trees. Their splits lie end to end, `ends` holding the running count, and so do their
// leaves, of which each tree has one more. Whatever the arrays hold, a walk ends and stays in
// bounds.
#pragma once

#include "math/portable.h"

// `next` is for a value up to the threshold, one above it, and a missing one. Each is a later
// split of the tree, from 1, or minus a leaf of the tree, from 1.
typedef struct {
  i32 column, next[3];
} tree_split;

typedef struct {
  i64 first_split, first_leaf;
  i32 splits;
} tree_extent;

FUNCTION tree_extent extent_of(GLOBAL const i64 *ends, i64 tree, i64 split_count) {
  i64 begin = tree > 0 ? ends[tree - 1] : 0, end = ends[tree];
  bool is_sound = begin >= 0 && begin <= end && end <= split_count && end - begin < 0x7fffffff;
  tree_extent extent = {is_sound ? begin : 0, is_sound ? begin + tree : 0,
                        is_sound ? (i32)(end - begin) : 0};
  return extent;
}

// From 0.
FUNCTION u32 column_of(i32 column, u32 d) {
  return (u32)column - 1 < d - 1 ? (u32)column - 1 : d - 1;
}

#define BRANCH_FOR(value, threshold) (!((value) <= (threshold)) + ((value) != (value)))

FUNCTION bool leads_on(i32 at, i32 next, i32 splits) {
  return (next > at) & (next <= splits);
}

// The leaf, from 0, at which a walk has stopped.
FUNCTION i32 leaf_of(i32 next, i32 splits) {
  return (u32)~next <= (u32)splits ? ~next : 0;
}
