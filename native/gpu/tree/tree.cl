// Builds a k-d tree by sorting each level's cells, and walks it with a thread for each query.
#include "gpu/tree/shape.h"
#include "math/distance.h"
#include "math/heap.h"
#include "math/tree.h"

#define SAMPLE_ROWS 32

// `rows` is absent before the first sort, when each row is in its own place.
FUNCTION i64 row_at(GLOBAL const i64 *rows, i64 slot) {
  return rows ? rows[slot] : slot;
}

// The column in which a sample of each cell is widest.
KERNEL void tree_choose_columns(ARRAY(const real, x), ARRAY(const i64, rows), ARRAY(i64, columns),
                                i64 n, i64 d, i64 span) {
  SEEK(x), SEEK(rows), SEEK(columns);
  FOR_EACH(cell, (n + span - 1) / span) {
    i64 count = smaller(span, n - cell * span), step = (count + SAMPLE_ROWS - 1) / SAMPLE_ROWS;
    i64 best = 0;
    real widest = 0;
    for (i64 f = 0; f < d; f++) {
      real low = INFINITY, high = -INFINITY;
      for (i64 i = 0; i < count; i += step) {
        real value = x[row_at(rows, cell * span + i) * d + f];
        low = fmin(low, value), high = fmax(high, value);
      }
      if (high - low > widest) widest = high - low, best = f;
    }
    columns[cell] = best;
  }
}

// Spare slots get NaN, which a stable sort leaves last.
KERNEL void tree_read_keys(ARRAY(const real, x), ARRAY(const i64, rows), ARRAY(const i64, columns),
                           ARRAY(real, keys), i64 n, i64 d, i64 span, i64 slots) {
  SEEK(x), SEEK(rows), SEEK(columns), SEEK(keys);
  FOR_EACH(slot, slots) {
    keys[slot] = slot < n ? x[row_at(rows, slot) * d + columns[slot / span]] : NAN;
  }
}

// Turns each cell's ranks into the rows that they stand for.
KERNEL void tree_follow_ranks(ARRAY(const i64, rows), ARRAY(i64, ranks), i64 n, i64 span) {
  SEEK(rows), SEEK(ranks);
  FOR_EACH(slot, n) ranks[slot] = row_at(rows, slot / span * span + ranks[slot] - 1);
}

KERNEL void tree_pack_leaves(ARRAY(const real, x), ARRAY(const i64, rows), ARRAY(i64, order),
                             ARRAY(real, blocks), i64 n, i64 d, i64 leaves) {
  SEEK(x), SEEK(rows), SEEK(order), SEEK(blocks);
  FOR_EACH(i, leaves * d * TREE_LEAF) {
    i64 f = i / TREE_LEAF % d, slot = i / TREE_LEAF / d * TREE_LEAF + i % TREE_LEAF;
    i64 row = row_at(rows, smaller(slot, n - 1));
    blocks[i] = x[row * d + f];
    if (f == 0) order[slot] = slot < n ? row + 1 : 0;
  }
}

KERNEL void tree_enclose_level(ARRAY(const i64, order), ARRAY(const real, blocks),
                               ARRAY(real, boxes), ARRAY(i64, firsts), i64 leaves, i64 d,
                               i64 level) {
  SEEK(order), SEEK(blocks), SEEK(boxes), SEEK(firsts);
  FOR_EACH(i, tree_nodes_at(leaves, (int)level + 1) * TREE_FAN * d) {
    tree_enclose(order, blocks, boxes, firsts, leaves, d, (int)level, i / d, i % d);
  }
}

typedef struct {
  GLOBAL const i64 *order, *firsts;
  GLOBAL const real *blocks, *boxes, *query;
  i64 n, d, leaves;
  int metric;
} walker;

FUNCTION real distance_to(walker at, GLOBAL const real *row, i64 stride) {
  real total = 0;
  for (i64 f = 0; f < at.d; f++)
    total =
        fold_difference(metric_first_fold(at.metric), total, at.query[f] - row[f * stride], 0, 1);
  return finish_distance(at.metric, total, 2, 1);
}

// To a box's nearest or farthest point. It rounds as a row's distance does, so it needs no margin.
FUNCTION real distance_to_box(walker at, i64 place, bool farthest) {
  GLOBAL const real *low = at.boxes + tree_box_at(place, at.d);
  real total = 0;
  for (i64 f = 0; f < at.d; f++, low += (i64)2 * TREE_FAN) {
    real below = *low - at.query[f], above = at.query[f] - low[TREE_FAN];
    real gap = farthest ? fmin(below, above) : fmax(fmax(below, above), (real)0);
    total = fold_difference(metric_first_fold(at.metric), total, gap, 0, 1);
  }
  return finish_distance(at.metric, total, 2, 1);
}

FUNCTION i64 home_leaf(walker at, int levels) {
  i64 node = 0;
  for (int level = levels - 1; level >= 0; level--) {
    i64 first = node * TREE_FAN, end = smaller(first + TREE_FAN, tree_nodes_at(at.leaves, level));
    i64 places = tree_groups_below(at.leaves, level) * TREE_FAN;
    real least = INFINITY;
    node = first;
    for (i64 child = first; child < end; child++) {
      real distance = distance_to_box(at, places + child, false);
      if (distance < least) least = distance, node = child;
    }
  }
  return node;
}

typedef struct {
  neighbor_heap list;
  i64 goal, self, count;
  real reach;
} findings;

FUNCTION bool enters(walker at, findings *found, int level, i64 node) {
  if (node >= tree_nodes_at(at.leaves, level)) return false;
  i64 place = tree_groups_below(at.leaves, level) * TREE_FAN + node;
  real nearest = distance_to_box(at, place, false);
  if (found->goal == WALK_NEAREST)
    return ranks_before(nearest, at.firsts[place] - 1, found->reach, found->list.indices[0]);
  if (nearest > found->reach) return false;
  if (found->goal == WALK_LIST || !(distance_to_box(at, place, true) <= found->reach)) return true;
  found->count += tree_rows_under(at.n, level, node);
  return false;
}

FUNCTION void take_leaf(walker at, findings *found, i64 leaf) {
  for (i64 i = 0; i < tree_rows_under(at.n, 0, leaf); i++) {
    real distance = distance_to(at, at.blocks + leaf * at.d * TREE_LEAF + i, TREE_LEAF);
    if (!(distance <= found->reach)) continue;
    i64 row = at.order[leaf * TREE_LEAF + i] - 1;
    if (found->goal == WALK_COUNT) {
      found->count++;
    } else if (row != found->self && found->goal == WALK_NEAREST) {
      heap_offer(found->list, distance, row);
      found->reach = found->list.distances[0];
    } else if (row != found->self && found->count < found->list.size) {
      found->list.distances[found->count] = distance;
      found->list.indices[found->count++] = row;
    }
  }
}

// Needs no stack: leaf `step ^ home` comes at each step, so cells near home come first.
FUNCTION void walk(walker at, findings *found) {
  int levels = tree_levels(at.leaves), level = 0;
  i64 home = found->goal == WALK_NEAREST ? home_leaf(at, levels) : 0;
  for (i64 step = 0; levels > 0 && step >> TREE_FAN_BITS * levels == 0;) {
    i64 node = (step ^ home) >> TREE_FAN_BITS * level;
    bool entered = enters(at, found, level, node);
    if (entered && level > 0) {
      level--;
      continue;
    }
    if (entered) take_leaf(at, found, node);
    step += (i64)1 << TREE_FAN_BITS * level;
    while ((step >> TREE_FAN_BITS * level) % TREE_FAN == 0) level++;
  }
}

// For WALK_COUNT, the counts go in `indices`.
ROOMY_KERNEL void tree_walk(ARRAY(const i64, order), ARRAY(const real, blocks),
                            ARRAY(const real, boxes), ARRAY(const i64, firsts),
                            ARRAY(const real, x), ARRAY(const real, queries),
                            ARRAY(real, distances), ARRAY(i64, indices), ARRAY(const i64, ends),
                            walk_plan plan, real radius) {
  SEEK(order), SEEK(blocks), SEEK(boxes), SEEK(firsts), SEEK(x), SEEK(queries);
  SEEK(distances), SEEK(indices), SEEK(ends);
  FOR_EACH(i, plan.end - plan.first) {
    i64 query = plan.own_rows ? order[plan.first + i] - 1 : plan.first + i;
    if (plan.own_rows && (query < 0 || query >= plan.n)) continue;
    int metric = (int)smaller(plan.metric, METRIC_CHEBYSHEV);
    walker at = {order,  firsts, blocks,      boxes, queries + query * plan.d,
                 plan.n, plan.d, plan.leaves, metric};
    neighbor_heap list = heap_at(distances, indices, 0, 0);
    if (plan.goal == WALK_NEAREST) list = heap_at(distances, indices, query * plan.k, plan.k);
    if (plan.goal == WALK_LIST) list = heap_of_query(distances, indices, ends, plan.k, query);
    heap_clear(list);
    findings found = {list, plan.goal, plan.skip_self ? query : -1, 0, radius};
    walk(at, &found);
    if (plan.goal == WALK_LIST) heap_build(list);
    heap_finish(list);
    if (plan.goal != WALK_COUNT) continue;
    if (plan.skip_self && query < plan.n && distance_to(at, x + query * plan.d, 1) <= radius)
      found.count--;
    indices[query] = found.count;
  }
}
