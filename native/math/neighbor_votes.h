// Predictions from a query's neighbours. An index or a class that is out of range has no vote.
#pragma once

#include "math/portable.h"

typedef struct {
  GLOBAL const real *distances;
  GLOBAL const i64 *indices;
  i64 n, k;
  bool by_distance;
} neighbor_lists;

// Weights are the inverses of the distances, times this power of two, which keeps them in range and
// rounds nothing. It is 0 if there is an exact match, and then only exact matches count.
FUNCTION accum weight_scale(neighbor_lists lists, i64 query) {
  accum nearest = lists.distances[query * lists.k];
  return nearest > 0 && lists.by_distance ? ldexp((accum)1, ilogb(nearest)) : 0;
}

FUNCTION accum neighbor_weight(neighbor_lists lists, i64 at, accum scale) {
  if (!lists.by_distance) return 1;
  return scale > 0 ? scale / lists.distances[at] : lists.distances[at] == 0 ? 1 : 0;
}

// For one target, whose codes lie `width` apart. Returns the winner, from 1.
FUNCTION i64 count_votes(neighbor_lists lists, i64 query, GLOBAL const i64 *codes, i64 width,
                         i64 classes, GLOBAL real *shares) {
  accum scale = weight_scale(lists, query), total = 0;
  for (i64 c = 0; c < classes; c++) shares[c] = 0;
  for (i64 at = query * lists.k; at < (query + 1) * lists.k; at++) {
    i64 row = lists.indices[at], code = row >= 1 && row <= lists.n ? codes[(row - 1) * width] : 0;
    if (code >= 1 && code <= classes) shares[code - 1] += (real)neighbor_weight(lists, at, scale);
  }
  i64 winner = 0;
  for (i64 c = 0; c < classes; c++) {
    total += shares[c];
    if (shares[c] > shares[winner]) winner = c;
  }
  for (i64 c = 0; c < classes && total > 0; c++) shares[c] = (real)(shares[c] / total);
  return winner + 1;
}

// Of one column, whose targets lie `width` apart.
FUNCTION real mean_target(neighbor_lists lists, i64 query, GLOBAL const real *targets, i64 width) {
  accum scale = weight_scale(lists, query), sum = 0, total = 0;
  for (i64 at = query * lists.k; at < (query + 1) * lists.k; at++) {
    i64 row = lists.indices[at];
    if (row < 1 || row > lists.n) continue;
    accum weight = neighbor_weight(lists, at, scale);
    sum += weight * targets[(row - 1) * width];
    total += weight;
  }
  return total > 0 ? (real)(sum / total) : 0;
}
