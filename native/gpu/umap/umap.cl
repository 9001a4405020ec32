#include "math/umap.h"

#define HELD 4 // coordinates that stay in registers; the rest are summed where they lie

KERNEL void umap_memberships(ARRAY(const real, distances), ARRAY(real, weights), i64 n, i64 k,
                             real connectivity, i64 from_outside) {
  SEEK(distances), SEEK(weights);
  FOR_EACH(row, n) {
    find_memberships(distances + row * k, k, connectivity, from_outside, weights + row * k);
  }
}

KERNEL void umap_draws(ARRAY(const i64, starts), ARRAY(const i32, columns),
                       ARRAY(const real, weights), ARRAY(i32, drawn), i64 n, i64 e, i64 count,
                       real phase) {
  SEEK(starts), SEEK(columns), SEEK(weights), SEEK(drawn);
  FOR_EACH(row, n) {
    entry_span span = entries_of(starts, row, e);
    real total = total_of(weights, span), passed = 0;
    i64 at = span.first, covered = 0;
    i32 column = 0;
    // A warp goes draw by draw, so that its writes are coalesced.
    for (i64 draw = 0; draw < count; draw++) {
      for (; covered <= draw && at < span.end; at++) {
        column = columns[at], passed += weights[at];
        covered = draws_within(passed, total, count, phase);
      }
      drawn[draw * n + row] = column;
    }
  }
}

FUNCTION real strength_at(force_law law, bool pulls, real square) {
  real power = exp2(fmin(law.b * log2(square) + law.log2_a, POWER_LIMIT));
  real softened = pulls ? square : square + PUSH_SOFTENING;
  return fmax((pulls ? law.pull * power : law.push) / (softened * (power + 1)), law.strongest_pull);
}

FUNCTION real clipped(real force) {
  return fmin(fmax(force, -FORCE_LIMIT), FORCE_LIMIT);
}

// A thread writes only its own point, and all have the same work. Those of a warp are pushed from
// adjacent points, so the pull is the one read that is not coalesced.
KERNEL void umap_step(ARRAY(const real, points), ARRAY(const real, others),
                      ARRAY(const i32, neighbors), ARRAY(const i64, shifts), ARRAY(real, moved),
                      i64 c, i64 n, i64 m, i64 pushes, i64 mutual, real a, real b, real repulsion,
                      real step) {
  SEEK(points), SEEK(others), SEEK(neighbors), SEEK(shifts), SEEK(moved);
  force_law law = law_of(a, b, repulsion, step);
  FOR_EACH(row, n) {
    real own[HELD], forces[HELD];
    UNROLL
    for (int f = 0; f < HELD; f++) own[f] = f < c ? points[f * n + row] : 0, forces[f] = 0;
    for (i64 f = HELD; f < c; f++) moved[f * n + row] = 0;
    i32 neighbor = neighbors[row];
    for (i64 push = -1; push < pushes && neighbor != 0; push++) {
      i64 other =
          push < 0 ? column_of(neighbor, m) : shifted_place(mutual ? row : 0, shifts[push], m);
      real gaps[HELD], square = 0;
      UNROLL
      for (int f = 0; f < HELD; f++) {
        gaps[f] = f < c ? own[f] - others[f * m + other] : 0;
        square += gaps[f] * gaps[f];
      }
      for (i64 f = HELD; f < c; f++) {
        real gap = points[f * n + row] - others[f * m + other];
        square += gap * gap;
      }
      if (!(square > REAL_TINY)) continue;
      real strength = strength_at(law, push < 0, square);
      UNROLL
      for (int f = 0; f < HELD; f++) forces[f] += clipped(strength * gaps[f]);
      for (i64 f = HELD; f < c; f++)
        moved[f * n + row] += clipped(strength * (points[f * n + row] - others[f * m + other]));
    }
    UNROLL
    for (int f = 0; f < HELD; f++)
      if (f < c) moved[f * n + row] = own[f] + law.step * forces[f];
    for (i64 f = HELD; f < c; f++)
      moved[f * n + row] = points[f * n + row] + law.step * moved[f * n + row];
  }
}
