// The quick way down a tree, for many rows. The tree is first copied into nodes of which a step
// reads just one, and needs no check. A pool of rows is then under way at a time, and no step is a
// branch.
#pragma once

#include "cpu/simd.h"
#include "math/forest_walk.h"

enum { POOL = 64, WALKER_GROUP = 8, STEPS_PER_ROUND = 4, LEAF_BITS = 22, USUAL_COLUMN_BITS = 8 };

// The root comes first, and the children of split s, from 1, at 2s - 1 and 2s. From its lowest bit
// a link holds a column, whether missing values go right, and the left child. A leaf links to
// itself, and its threshold is a NaN that holds its number.
typedef struct {
  union {
    real threshold;
    lane_word bits;
  };
  lane_word link;
} quick_node;

static inline bool fits_quick_nodes(i64 splits, int column_bits) {
  return splits < 1 << LEAF_BITS && (2 * splits) >> (REAL_BITS - 1 - column_bits) == 0;
}

// `nodes` has room for 2 * count + 1.
static inline void copy_tree(const tree_split *splits, const real *thresholds, i32 count, u32 d,
                             int column_bits, quick_node *nodes) {
  for (i32 place = 0; place <= 2 * count; place++) {
    i32 parent = (place + 1) / 2, next = parent ? splits[parent - 1].next[1 - place % 2] : 1;
    quick_node node = {.threshold = NAN, .link = (lane_word)place << 1 << column_bits};
    node.bits |= (lane_word)leaf_of(next, count);
    if (leads_on(parent, next, count)) {
      const tree_split *split = splits + next - 1;
      lane_word way = (lane_word)(2 * next - 1) << 1 | (split->next[2] != split->next[0]);
      node.threshold = isnan(thresholds[next - 1]) ? -(real)INFINITY : thresholds[next - 1];
      node.link = way << column_bits | column_of(split->column, d);
    }
    nodes[place] = node;
  }
}

typedef struct {
  const real *values[POOL];
  u32 rows[POOL], at[POOL];
} walker_pool;

ALWAYS_INLINE void take_steps(walker_pool *restrict pool, i64 count, const quick_node *nodes,
                              int column_bits, bool has_gaps) {
  lane_word column_mask = ((lane_word)1 << column_bits) - 1;
  for (int step = 0; step < STEPS_PER_ROUND; step++)
    for (i64 first = 0; first < count; first += WALKER_GROUP) {
      UNROLLED for (int i = 0; i < WALKER_GROUP; i++) {
        const quick_node *node = nodes + pool->at[first + i];
        lane_word link = node->link;
        real value = pool->values[first + i][link & column_mask];
        u32 at = (u32)(link >> column_bits >> 1) + (value > node->threshold);
        if (has_gaps) at += (u32)(isnan(value) != 0) & (u32)(link >> column_bits);
        pool->at[first + i] = at;
        __asm__ volatile(""); // or the compiler would emulate vector gathers, which is slower
      }
    }
}

// A link is taken apart fastest by a shift that is known.
static __attribute__((noinline)) void
take_round(walker_pool *pool, i64 count, const quick_node *nodes, int column_bits, bool has_gaps) {
  if (has_gaps)
    take_steps(pool, count, nodes, column_bits, true);
  else if (column_bits == USUAL_COLUMN_BITS)
    take_steps(pool, count, nodes, USUAL_COLUMN_BITS, false);
  else
    take_steps(pool, count, nodes, column_bits, false);
}

// Notes the leaf, from 0, of each row that is not `skipped`.
static inline void walk_quickly(const quick_node *nodes, int column_bits, const real *x, i64 rows,
                                i64 d, bool has_gaps, const u8 *skipped, i32 *restrict reached) {
  walker_pool pool;
  for (i64 count = 0, waiting = 0; count > 0 || waiting < rows;) {
    for (; count < POOL && waiting < rows; waiting++) {
      const real *later = x + accel_min(waiting + POOL / 2, rows - 1) * d;
      __builtin_prefetch(later);
      __builtin_prefetch(later + d / 2);
      pool.values[count] = x + waiting * d, pool.rows[count] = (u32)waiting, pool.at[count] = 0;
      count += !(skipped && skipped[waiting]);
    }
    i64 padded = accel_round_up(count, WALKER_GROUP), going = 0;
    for (i64 i = count; i < padded; i++) pool.values[i] = x, pool.at[i] = 0;
    take_round(&pool, padded, nodes, column_bits, has_gaps);
    u8 goes_on[POOL]; // found first, so that no store's address waits for a read of the tree
    for (i64 i = 0; i < count; i++) {
      quick_node node = nodes[pool.at[i]];
      reached[pool.rows[i]] = (i32)(node.bits & ((1 << LEAF_BITS) - 1));
      goes_on[i] = isnan(node.threshold) == 0;
    }
    for (i64 i = 0; i < count; i++) {
      const real *values = pool.values[i];
      u32 row = pool.rows[i], at = pool.at[i], step = goes_on[i];
      pool.values[going] = values, pool.rows[going] = row, pool.at[going] = at;
      going += step;
    }
    count = going;
  }
}
