// How strongly a row belongs to a cluster, and where a new row joins a condensed tree.
#pragma once

#include "math/spanning.h"

typedef struct {
  GLOBAL const real *cores, *lambdas, *births, *peaks;
  GLOBAL const i64 *homes, *parents, *labels;
  i64 n, clusters, k, core_rank;
  real alpha, least_lambda;
} fitted_hierarchy;

typedef struct {
  i64 label;
  real strength;
} membership;

FUNCTION real lambda_of(real distance) {
  return distance > 0 ? 1 / distance : (real)INFINITY;
}

FUNCTION real strength_of(real lambda, real peak) {
  return lambda < peak ? lambda / peak : 1;
}

// The new row hangs from the neighbour that it can reach most easily, the nearest on a tie.
FUNCTION membership place_row(fitted_hierarchy fit, GLOBAL const real *distances,
                              GLOBAL const i64 *nearest) {
  membership found = {0, 0};
  row_link least = link_of((real)INFINITY, 0);
  for (i64 i = 0; i < fit.k; i++) {
    if (!is_row(nearest[i], fit.n)) continue;
    real weight = mutual_reach(distances[fit.core_rank - 1], fit.cores[nearest[i] - 1],
                               distances[i], fit.alpha);
    if (weight < least.weight) least = link_of(weight, nearest[i]);
  }
  if (least.to == 0 || !is_row(fit.homes[least.to - 1], fit.clusters)) return found;
  real lambda = lambda_of(least.weight), neighbors_lambda = fit.lambdas[least.to - 1];
  if (lambda < fit.least_lambda || neighbors_lambda < fit.least_lambda) return found;
  i64 cluster = fit.homes[least.to - 1];
  while (neighbors_lambda > lambda && fit.births[cluster - 1] >= lambda &&
         is_row(fit.parents[cluster - 1], cluster - 1))
    cluster = fit.parents[cluster - 1];
  found.label = fit.labels[cluster - 1];
  if (found.label != 0) found.strength = strength_of(lambda, fit.peaks[cluster - 1]);
  return found;
}
