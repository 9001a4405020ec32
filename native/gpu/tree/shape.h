// What a walk is told, beside its arrays.
#pragma once

#include "math/portable.h"

// The launch covers queries from `first` up to `end`; with `own_rows`, those in these slots.
typedef struct {
  i64 n, d, leaves, first, end, metric, skip_self, own_rows;
  i64 goal, k; // k: the neighbours per query, or for WALK_LIST in all
} walk_plan;

enum { WALK_NEAREST, WALK_COUNT, WALK_LIST };
