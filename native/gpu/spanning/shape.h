// What a search for links is told, beside its arrays.
#pragma once

#include "gpu/distance/shape.h"
#include "math/portable.h"

// The grid's x runs over tiles of open rows from `first_query`, and its y over splits of all rows.
typedef struct {
  i64 n, d, m, metric, first_query, split_rows;
} link_plan;

// An edge's rank is four words, most telling first: its weight's two, its lower end, its higher.
enum { WEIGHT_WORDS = 2, EDGE_WORDS = 4, JUMPS = 16 };
