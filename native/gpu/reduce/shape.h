// How the threads of a group cover an outer x n x inner array that is folded along n.
#pragma once

#include "math/portable.h"

// Elements that a thread scans by itself between two steps of its group.
#define SCAN_BATCH 8

// No smaller than a `partial` of any type.
#define PARTIAL_BYTES 24

// A group takes one of `parts` stretches of several lines, with `lanes` threads to each line.
typedef struct {
  i64 lines, n, inner, lanes, parts, part_length;
} fold_shape;
