#include "math/neighbor_votes.h"

KERNEL void neighbors_vote(ARRAY(const real, distances), ARRAY(const i64, indices), i64 n, i64 m,
                           i64 k, i64 by_distance, ARRAY(const i64, codes), i64 width, i64 classes,
                           ARRAY(real, shares), ARRAY(i64, winners)) {
  SEEK(distances), SEEK(indices), SEEK(codes), SEEK(shares), SEEK(winners);
  neighbor_lists lists = {distances, indices, n, k, by_distance != 0};
  FOR_EACH(i, m * width) {
    winners[i] =
        count_votes(lists, i / width, codes + i % width, width, classes, shares + i * classes);
  }
}

KERNEL void neighbors_average(ARRAY(const real, distances), ARRAY(const i64, indices), i64 n, i64 m,
                              i64 k, i64 by_distance, ARRAY(const real, targets), i64 width,
                              ARRAY(real, means)) {
  SEEK(distances), SEEK(indices), SEEK(targets), SEEK(means);
  neighbor_lists lists = {distances, indices, n, k, by_distance != 0};
  FOR_EACH(i, m * width) means[i] = mean_target(lists, i / width, targets + i % width, width);
}
