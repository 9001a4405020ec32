#define FOR_MINKOWSKI false
#include "gpu/spanning/sweep.clh"

// The matrix is symmetric, so a thread reads down its column, beside its neighbours' reads.
KERNEL void spanning_scan(ARRAY(const real, distances), ARRAY(const i64, open),
                          ARRAY(const real, cores), ARRAY(const i64, components),
                          ARRAY(i64, split_links), ARRAY(real, split_weights), link_plan plan) {
  SEEK(distances), SEEK(open), SEEK(cores), SEEK(components);
  SEEK(split_links), SEEK(split_weights);
  i64 end = smaller((group_y() + 1) * plan.split_rows, plan.n);
  FOR_EACH(query, plan.m) {
    i64 row = is_row(open[query], plan.n) ? open[query] - 1 : 0;
    row_link least = link_of(INFINITY, 0);
    for (i64 other = group_y() * plan.split_rows; other < end; other++) {
      real weight = mutual_reach(cores[row], cores[other], distances[other * plan.n + row], 1);
      if (weight < least.weight && components[other] != components[row])
        least = link_of(weight, other + 1);
    }
    split_links[group_y() * plan.m + query] = least.to;
    split_weights[group_y() * plan.m + query] = least.weight;
  }
}

KERNEL void spanning_settle(ARRAY(const i64, split_links), ARRAY(const real, split_weights),
                            ARRAY(const i64, open), ARRAY(i64, links), ARRAY(real, weights),
                            ARRAY(real, floors), link_plan plan, i64 splits) {
  SEEK(split_links), SEEK(split_weights), SEEK(open), SEEK(links), SEEK(weights), SEEK(floors);
  spanning_state state = {0, 0, links, weights, floors, plan.n, 1};
  FOR_EACH(query, plan.m) {
    row_link least = link_of(INFINITY, 0);
    for (i64 at = query; at < splits * plan.m; at += plan.m) {
      row_link found = link_of(split_weights[at], split_links[at]);
      if (link_precedes(found, least)) least = found;
    }
    if (is_row(open[query], plan.n)) settle_row(state, open[query] - 1, least);
  }
}

KERNEL void spanning_review(ARRAY(const real, near_distances), ARRAY(const i64, near_rows),
                            ARRAY(const real, cores), ARRAY(const i64, components),
                            ARRAY(i64, links), ARRAY(real, weights), ARRAY(real, floors), i64 n,
                            i64 k, real alpha) {
  SEEK(near_distances), SEEK(near_rows), SEEK(cores), SEEK(components);
  SEEK(links), SEEK(weights), SEEK(floors);
  spanning_state state = {cores, components, links, weights, floors, n, alpha};
  FOR_EACH(row, n) review_row(state, row, near_distances + row * k, near_rows + row * k, k);
}

typedef union {
  real value;
#if REAL_BITS == 32
  u32 bits;
#else
  u64 bits;
#endif
} real_bits;

// Words are inverted, so that the least is found by atomic_max, and 0 is no edge at all.
FUNCTION u32 edge_word(i64 row, i64 to, real weight, i64 word) {
  real_bits size;
  size.value = fabs(weight);
  if (word < WEIGHT_WORDS) return ~(u32)((u64)size.bits >> (word == 0 ? 32 : 0));
  return ~(u32)((word == WEIGHT_WORDS) == (row < to) ? row : to);
}

// Settles one word of each component's least link, among the rows that match the earlier words.
KERNEL void spanning_rank(ARRAY(const i64, components), ARRAY(const i64, links),
                          ARRAY(const real, weights), ARRAY(u32, least), i64 n, i64 word) {
  SEEK(components), SEEK(links), SEEK(weights), SEEK(least);
  FOR_EACH(row, n) {
    bool leads = is_row(links[row], n) && is_row(components[row], n);
    i64 root = components[row] - 1;
    for (i64 earlier = 0; earlier < word && leads; earlier++)
      leads = least[earlier * n + root] == edge_word(row + 1, links[row], weights[row], earlier);
    if (leads)
      atomic_max(least + word * n + root, edge_word(row + 1, links[row], weights[row], word));
  }
}

FUNCTION real least_weight(GLOBAL const u32 *least, i64 n, i64 root) {
  real_bits size;
  size.bits = (u64)~least[root] << 32 | ~least[n + root];
  return least[root] == 0 ? (real)INFINITY : size.value;
}

KERNEL void spanning_open(ARRAY(const i64, components), ARRAY(real, floors),
                          ARRAY(const u32, least), ARRAY(u8, open), i64 n) {
  SEEK(components), SEEK(floors), SEEK(least), SEEK(open);
  spanning_state state = {0, components, 0, 0, floors, n, 1};
  FOR_EACH(row, n) {
    open[row] = is_row(components[row], n) &&
                row_is_open(state, row, least_weight(least, n, components[row] - 1));
  }
}

// Points each component, from 0, at the one that it joins.
KERNEL void spanning_hook(ARRAY(const i64, components), ARRAY(const u32, least),
                          ARRAY(i32, parents), ARRAY(i64, ends), ARRAY(real, lengths),
                          ARRAY(i32, joined), i64 n) {
  SEEK(components), SEEK(least), SEEK(parents), SEEK(ends), SEEK(lengths), SEEK(joined);
  GLOBAL const u32 *lows = least + WEIGHT_WORDS * n, *highs = lows + n;
  FOR_EACH(root, n) {
    parents[root] = (i32)root;
    if (least[root] == 0) continue;
    i64 low = ~lows[root], high = ~highs[root];
    i64 other = components[components[low - 1] == root + 1 ? high - 1 : low - 1] - 1;
    if (!is_row(other + 1, n)) continue;
    if (lows[other] == lows[root] && highs[other] == highs[root] && root <= other) continue;
    parents[root] = (i32)other;
    ends[2 * root] = low, ends[2 * root + 1] = high;
    lengths[root] = least_weight(least, n, root);
    atomic_add(joined, 1);
  }
}

// Makes every chain JUMPS times shorter. With `components`, the last pass also relabels them.
KERNEL void spanning_jump(ARRAY(const i32, parents), ARRAY(i32, ancestors), ARRAY(i64, components),
                          i64 n) {
  SEEK(parents), SEEK(ancestors), SEEK(components);
  FOR_EACH(row, n) {
    i64 node = components && is_row(components[row], n) ? components[row] - 1 : row;
    for (int jump = 0; jump < JUMPS; jump++) node = parents[node];
    ancestors[row] = (i32)node;
    if (components) components[row] = node + 1;
  }
}
