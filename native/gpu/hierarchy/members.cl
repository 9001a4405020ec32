// What is worked out for each row once the clusters are known.
#include "math/distance.h"
#include "math/hierarchy.h"

KERNEL void hierarchy_place(ARRAY(const real, near_distances), ARRAY(const i64, near_rows),
                            ARRAY(const real, cores), ARRAY(const i64, homes),
                            ARRAY(const real, lambdas), ARRAY(const i64, parents),
                            ARRAY(const real, births), ARRAY(const i64, cluster_labels),
                            ARRAY(const real, peaks), ARRAY(i64, labels), ARRAY(real, strengths),
                            i64 m, i64 k, i64 n, i64 clusters, i64 core_rank, real alpha,
                            real least_lambda) {
  SEEK(near_distances), SEEK(near_rows), SEEK(cores), SEEK(homes), SEEK(lambdas), SEEK(parents);
  SEEK(births), SEEK(cluster_labels), SEEK(peaks), SEEK(labels), SEEK(strengths);
  fitted_hierarchy fit = {cores, lambdas,  births, peaks,     homes, parents,     cluster_labels,
                          n,     clusters, k,      core_rank, alpha, least_lambda};
  FOR_EACH(row, m) {
    membership found = place_row(fit, near_distances + row * k, near_rows + row * k);
    labels[row] = found.label;
    strengths[row] = found.strength;
  }
}

FUNCTION real fold_rows(int fold, GLOBAL const real *a, GLOBAL const real *b, i64 d, real p,
                        real scale) {
  real total = 0;
  for (i64 f = 0; f < d; f++) total = fold_difference(fold, total, a[f] - b[f], p, scale);
  return total;
}

// Neighbouring threads are in one cluster, so they read the same other row at each step.
KERNEL void medoid_costs(ARRAY(const real, x), ARRAY(const real, weights), ARRAY(const i64, firsts),
                         ARRAY(const i64, ends), ARRAY(real, costs), i64 n, i64 d, i64 first,
                         i64 count, i64 metric, real p) {
  SEEK(x), SEEK(weights), SEEK(firsts), SEEK(ends), SEEK(costs);
  FOR_EACH(i, count) {
    i64 row = first + i, end = smaller(ends[row], n + 1);
    accum cost = 0;
    for (i64 other = firsts[row] > 1 ? firsts[row] : 1; other < end; other++) {
      GLOBAL const real *a = x + row * d, *b = x + (other - 1) * d;
      real total = fold_rows(metric_first_fold((int)metric), a, b, d, p, 1), scale = 1;
      if (metric == METRIC_MINKOWSKI) {
        scale = minkowski_scale(total, p);
        total = fold_rows(FOLD_POWERS, a, b, d, p, scale);
      }
      cost += (accum)weights[other - 1] * (accum)finish_distance((int)metric, total, p, scale);
    }
    costs[row] = (real)cost;
  }
}
