#include "gpu/runtime/group.clh"
#include "math/loss.h"

// Each of these turns a row's scores, which lie `n` apart, into the slopes of its loss.

FUNCTION real softmax_row(GLOBAL real *scores, GLOBAL const real *intercepts, i64 n, i64 k, real y,
                          real weight) {
  real top = -INFINITY, own = 0, total = 0;
  for (i64 c = 0; c < k; c++) top = fmax(top, scores[c * n] + intercepts[c]);
  for (i64 c = 0; c < k; c++) {
    real below = scores[c * n] + intercepts[c] - top, odds = exp(below);
    own = y == (real)(c + 1) ? below : own;
    total += odds;
    scores[c * n] = odds;
  }
  for (i64 c = 0; c < k; c++)
    scores[c * n] = scores[c * n] * (weight / total) - (y == (real)(c + 1) ? weight : 0);
  return weight * (log(total) - own);
}

FUNCTION real logistic_row(GLOBAL real *score, real intercept, real y, real weight) {
  real lead = (*score + intercept) * y, odds = exp(-fabs(lead));
  *score = -y * weight * (lead > 0 ? odds : 1) / (1 + odds);
  return weight * (log1p(odds) - fmin(lead, (real)0));
}

// `scores` has a row for each score. Adds each group's loss to its partial.
KERNEL void row_losses(ARRAY(real, scores), ARRAY(const real, intercepts), ARRAY(const real, y),
                       ARRAY(const real, weights), ARRAY(accum, partials), i64 first, i64 n, i64 k,
                       i64 loss, real margin) {
  SEEK(scores), SEEK(intercepts), SEEK(y), SEEK(weights), SEEK(partials);
  LOCAL_STORAGE accum scratch[GROUP_SIZE];
  accum total = 0;
  FOR_EACH(i, n) {
    real target = y[first + i], weight = weights ? weights[first + i] : 1;
    if (loss == LOSS_SOFTMAX) {
      total += softmax_row(scores + i, intercepts, n, k, target, weight);
    } else if (loss == LOSS_LOGISTIC) {
      total += logistic_row(scores + i, intercepts[0], target, weight);
    } else {
      real slope = shortfall((int)loss, scores[i] + intercepts[0], target, margin);
      scores[i] = weight * slope;
      total += weight * slope * slope / 2;
    }
  }
  total = group_reduce(REDUCE_SUM, total, scratch);
  if (thread_id() == 0) partials[group_x()] += total;
}

// Adds each group's share of each row of `values` to its partial. The grid's y runs over the rows.
KERNEL void row_totals(ARRAY(const real, values), ARRAY(accum, partials), i64 n) {
  SEEK(values), SEEK(partials);
  LOCAL_STORAGE accum scratch[GROUP_SIZE];
  accum total = 0;
  FOR_EACH(i, n) total += values[group_y() * n + i];
  total = group_reduce(REDUCE_SUM, total, scratch);
  if (thread_id() == 0) partials[(1 + group_y()) * groups_x() + group_x()] += total;
}

// Group 0 totals the loss, and each other one an intercept's slope.
KERNEL void finish_totals(ARRAY(const accum, partials), ARRAY(accum, loss), ARRAY(accum, slopes),
                          i64 parts, i64 width) {
  SEEK(partials), SEEK(loss), SEEK(slopes);
  LOCAL_STORAGE accum scratch[GROUP_SIZE];
  accum total = 0;
  for (i64 i = thread_id(); i < parts; i += GROUP_SIZE) total += partials[group_x() * parts + i];
  total = group_reduce(REDUCE_SUM, total, scratch);
  if (thread_id() == 0 && group_x() == 0) *loss = total;
  if (thread_id() == 0 && group_x() > 0) slopes[(group_x() - 1) * width] = total;
}

// One group. A thread alone reads and writes the coordinates whose number is its own modulo the
// size.
KERNEL void coordinate_descent(ARRAY(real, w), ARRAY(real, slopes), ARRAY(const real, gram),
                               ARRAY(const real, l1), ARRAY(accum, outcome), i64 d, i64 positive,
                               real least_gain, i64 most_sweeps) {
  SEEK(w), SEEK(slopes), SEEK(gram), SEEK(l1), SEEK(outcome);
  LOCAL_STORAGE real shared_step[1];
  bool settled = false;
  for (i64 sweep = 0; sweep < most_sweeps && !settled; sweep++) {
    settled = true;
    for (i64 j = 0; j < d; j++) {
      real curvature = gram[j * d + j];
      if (j % GROUP_SIZE == thread_id()) {
        real best = coordinate_minimum(w[j], slopes[j], curvature, l1[j], positive != 0);
        shared_step[0] = best - w[j];
        w[j] = best;
      }
      group_barrier();
      // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): another thread wrote it
      real step = shared_step[0];
      for (i64 f = thread_id(); f < d && step != 0; f += GROUP_SIZE)
        slopes[f] += step * gram[j * d + f];
      if (curvature * step * step / 2 > least_gain) settled = false;
      group_barrier();
    }
  }
  if (thread_id() == 0) *outcome = settled ? 1 : 0;
}
