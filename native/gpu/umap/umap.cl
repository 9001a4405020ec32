#include "math/umap.h"

#define HELD 4 // coordinates that stay in registers; the rest are worked on where they lie

KERNEL void umap_memberships(ARRAY(const real, distances), ARRAY(real, weights), i64 n, i64 k,
                             real connectivity, i64 from_outside) {
  SEEK(distances), SEEK(weights);
  FOR_EACH(row, n) {
    find_memberships(distances + row * k, k, connectivity, from_outside, weights + row * k);
  }
}

typedef struct {
  real held[HELD];
  GLOBAL real *rest;
  i64 c, stride;
} moving_point;

FUNCTION real clipped(real force) {
  return fmin(fmax(force, -FORCE_LIMIT), FORCE_LIMIT);
}

FUNCTION void apply_force(moving_point *own, force_law law, bool pulls, GLOBAL const real *from,
                          i64 stride) {
  real gaps[HELD], square = 0;
  UNROLL
  for (int f = 0; f < HELD; f++) {
    gaps[f] = f < own->c ? own->held[f] - from[f * stride] : 0;
    square += gaps[f] * gaps[f];
  }
  for (i64 f = HELD; f < own->c; f++) {
    real gap = own->rest[f * own->stride] - from[f * stride];
    square += gap * gap;
  }
  if (!(square > REAL_TINY)) return;
  real power = exp2(fmin(law.b * log2(square) + law.log2_a, POWER_LIMIT));
  real softened = pulls ? square : square + PUSH_SOFTENING;
  real strength = (pulls ? law.pull * power : law.push) / (softened * (power + 1));
  UNROLL
  for (int f = 0; f < HELD; f++) own->held[f] += law.step * clipped(strength * gaps[f]);
  for (i64 f = HELD; f < own->c; f++) {
    GLOBAL real *coordinate = own->rest + f * own->stride;
    *coordinate += law.step * clipped(strength * (*coordinate - from[f * stride]));
  }
}

// By bisection, so that a row with very many edges does not hold up its warp.
FUNCTION i64 edge_of_draw(GLOBAL const i32 *reaches, entry_span span, i64 phase, i64 draw) {
  i64 low = span.first, high = span.end - 1, goal = (draw + 1) * UMAP_UNIT - phase;
  while (low < high) {
    i64 middle = (low + high) / 2;
    if (reaches[middle] < goal)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

// A thread has one point, and writes no other, so there are no atomics. The threads of a warp are
// pushed from adjacent points, so only the pulls read at random.
KERNEL void umap_epoch(ARRAY(const real, points), ARRAY(const real, others),
                       ARRAY(const i64, starts), ARRAY(const i32, columns),
                       ARRAY(const i32, reaches), ARRAY(const i64, shifts), ARRAY(real, moved),
                       i64 c, i64 n, i64 m, i64 e, i64 most_draws, i64 pushes, i64 mutual,
                       i64 phase, real a, real b, real repulsion, real step) {
  SEEK(points), SEEK(others), SEEK(starts), SEEK(columns), SEEK(reaches), SEEK(shifts), SEEK(moved);
  force_law law = law_of(a, b, repulsion, step);
  FOR_EACH(row, n) {
    moving_point own;
    own.rest = moved + row, own.c = c, own.stride = n;
    UNROLL
    for (int f = 0; f < HELD; f++) own.held[f] = f < c ? points[f * n + row] : 0;
    for (i64 f = HELD; f < c; f++) own.rest[f * n] = points[f * n + row];
    entry_span span = entries_of(starts, row, e);
    i64 draws = span.first < span.end ? draws_within(reaches[span.end - 1], phase, most_draws) : 0;
    for (i64 draw = 0; draw < draws; draw++) {
      i64 neighbor = column_of(columns[edge_of_draw(reaches, span, phase, draw)], m);
      for (i64 push = -1; push < pushes + mutual; push++) {
        bool pulls = push < 0 || push == pushes;
        i64 other =
            pulls ? neighbor : shifted_place(mutual ? row : 0, shifts[draw * pushes + push], m);
        apply_force(&own, law, pulls, others + other, m);
      }
    }
    UNROLL
    for (int f = 0; f < HELD; f++)
      if (f < c) own.rest[f * n] = own.held[f];
  }
}
