// What the forest's kernels and their launch code agree on.
#pragma once

#define NODE_WORDS 9   // of 8 bytes, which hold an open_node
#define CHOICE_WORDS 5 // of 4 bytes, which hold a split_choice

// What is counted for each level: its nodes of each size, and the rows of the small ones.
enum { LARGE_NODES, SMALL_NODES, SMALL_ROWS, LEVEL_COUNTS };

// As SEEK, for records that are rows of an i32 array, and so may start at any of its elements.
#define SEEK_RECORDS(type, name)                                                                   \
  name = (GLOBAL type *)((GLOBAL const i32 *)(name) + name##_offset / (i64)sizeof(i32))
