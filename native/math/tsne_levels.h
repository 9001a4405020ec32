// The sizes of the tree in math/tsne_tree.h, which launch code needs without a floating type.
#pragma once

#include "math/portable.h"

#define FAN_BITS 3
#define FAN (1 << FAN_BITS)
#define REALS_PER_BLOCK (11 * FAN)

// Level 0 holds the points, and the top level is one block. The levels are stored from 0 up.
FUNCTION i64 level_blocks(i64 n, int level) {
  return ((n - 1) >> (FAN_BITS * (level + 1))) + 1;
}

FUNCTION int top_level(i64 n) {
  int level = 0;
  while (level_blocks(n, level) > 1) level++;
  return level;
}

FUNCTION i64 level_start(i64 n, int level) {
  i64 start = 0;
  for (int below = 0; below < level; below++) start += level_blocks(n, below);
  return start;
}
