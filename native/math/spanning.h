// One row's part in Boruvka's rounds; ops/spanning.def explains the arrays.
#pragma once

#include "math/portable.h"

typedef struct {
  GLOBAL const real *cores;
  GLOBAL const i64 *components;
  GLOBAL i64 *links;
  GLOBAL real *weights, *floors;
  i64 n;
  real alpha;
} spanning_state;

// An edge from some row. `to` counts from 1, and is 0 for none.
typedef struct {
  real weight;
  i64 to;
} row_link;

FUNCTION row_link link_of(real weight, i64 to) {
  row_link made = {weight, to};
  return made;
}

FUNCTION bool is_row(i64 index, i64 n) {
  return index >= 1 && index <= n;
}

FUNCTION real greater(real a, real b) {
  return a > b ? a : b;
}

// A card's division may be inexact even by 1, which would undo the ties with core distances.
FUNCTION real mutual_reach(real core, real other_core, real distance, real alpha) {
  return greater(greater(core, other_core), alpha == 1 ? distance : distance / alpha);
}

// Of two links from one row.
FUNCTION bool link_precedes(row_link a, row_link b) {
  return a.weight < b.weight || (a.weight == b.weight && (u64)(a.to - 1) < (u64)(b.to - 1));
}

FUNCTION void settle_row(spanning_state state, i64 row, row_link least) {
  state.links[row] = least.to;
  state.weights[row] = least.weight;
  state.floors[row] = (real)INFINITY;
}

FUNCTION bool leaves_component(spanning_state state, i64 row, i64 to) {
  return is_row(to, state.n) && state.components[to - 1] != state.components[row];
}

FUNCTION void review_row(spanning_state state, i64 row, GLOBAL const real *distances,
                         GLOBAL const i64 *nearest, i64 k) {
  i64 to = state.links[row];
  if (leaves_component(state, row, to)) return;
  real lowest = state.floors[row], core = state.cores[row];
  if (to == 0 && lowest > 0) return; // an earlier round found all its nearest in its component
  if (isinf(lowest)) lowest = state.weights[row];
  row_link least = link_of((real)INFINITY, 0);
  for (i64 i = 0; i < k; i++) {
    if (!leaves_component(state, row, nearest[i])) continue;
    real weight = mutual_reach(core, state.cores[nearest[i] - 1], distances[i], state.alpha);
    if (link_precedes(link_of(weight, nearest[i]), least)) least = link_of(weight, nearest[i]);
  }
  state.links[row] = least.to;
  state.weights[row] = least.weight;
  state.floors[row] = greater(lowest, mutual_reach(core, 0, distances[k - 1], state.alpha));
}

// `ceiling` is the weight of the least link that the row's component knows.
FUNCTION bool row_is_open(spanning_state state, i64 row, real ceiling) {
  return state.floors[row] <= ceiling && !isinf(state.floors[row]);
}
