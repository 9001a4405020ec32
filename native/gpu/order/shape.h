#pragma once

// Keys that a group sorts or merges at once.
#define SORT_TILE 1024

// The most bins that a group counts in local memory.
#define LOCAL_BINS 4096
