// Union-find that many threads work on at once. Rows count from 1, and a row's parent is never
// after it, so a set's root is its first row whatever the order of the work.
#pragma once

#include "math/portable.h"

#if defined(__CUDACC__)
#define read_parent(place) (*(volatile i32 *)(place))
#define write_parent(place, parent) (*(volatile i32 *)(place) = (parent))
#define swap_parent atomicCAS
#elif defined(ACCEL_KERNEL)
#define read_parent(place) atomic_or(place, 0) // OpenCL 1.2 has no atomic load
#define write_parent atomic_xchg
#define swap_parent atomic_cmpxchg
#else
#define read_parent(place) __atomic_load_n(place, __ATOMIC_RELAXED)
#define write_parent(place, parent) __atomic_store_n(place, parent, __ATOMIC_RELAXED)
#define swap_parent __sync_val_compare_and_swap
#endif

// Halves the path on its way.
FUNCTION i32 root_of(GLOBAL i32 *parents, i32 row) {
  for (;;) {
    i32 parent = read_parent(parents + row - 1);
    if (parent == row) return row;
    i32 above = read_parent(parents + parent - 1);
    if (above == parent) return parent;
    write_parent(parents + row - 1, above);
    row = above;
  }
}

// Returns the root of the union.
FUNCTION i32 unite(GLOBAL i32 *parents, i32 a, i32 b) {
  for (;;) {
    a = root_of(parents, a);
    b = root_of(parents, b);
    i32 earlier = a < b ? a : b, later = a < b ? b : a;
    if (a == b || swap_parent(parents + later - 1, later, earlier) == later) return earlier;
  }
}
