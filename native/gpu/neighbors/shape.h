// What a search kernel is told, beside its arrays.
#pragma once

#include "gpu/distance/shape.h"
#include "math/portable.h"

// The grid's x runs over tiles of queries from `first_query`, and its y over splits of the rows.
typedef struct {
  i64 n, d, m, metric, skip_self, first_query, split_rows;
  i64 goal, k; // k: the neighbours per query, or for GOAL_LIST in all
} search_plan;

enum { GOAL_NEAREST, GOAL_COUNT, GOAL_LIST };
