// Points of the map, one in each lane. `c` is a constant wherever these are used.
#pragma once

#include "cpu/simd.h"
#include "math/tsne.h"
#include "ops/tsne_checks.h"

typedef struct {
  vreal at[MAP_AXES];
} point_lanes;

ALWAYS_INLINE vreal vsimilarity(const point_lanes *gap, int c) {
  vreal spread = vsplat((real)(c - 1));
  UNROLLED for (int axis = 0; axis < c; axis++) spread += gap->at[axis] * gap->at[axis];
  if (c == 2) return 1 / spread;
  vreal base = 2 / spread, root;
  for (int lane = 0; lane < LANES; lane++) root[lane] = sqrt(base[lane]);
  return base * root;
}

ALWAYS_INLINE vint lane_numbers(void) {
  vint numbers;
  UNROLLED for (int lane = 0; lane < LANES; lane++) numbers[lane] = lane;
  return numbers;
}

// The repulsion on one vector of points, so far.
typedef struct {
  point_lanes point, push;
  vreal crowding;
} repelled;

// Two vectors share the loads of each source, and still fit the registers.
enum { REPELLED_VECTORS = 2, REPELLED_POINTS = REPELLED_VECTORS * LANES };

// Each axis of the points is `stride` past the one before.
ALWAYS_INLINE repelled start_repelled(const real *points, int stride, real crowding, int c) {
  repelled target;
  UNROLLED for (int axis = 0; axis < MAP_AXES; axis++) {
    target.point.at[axis] = axis < c ? vload(points + axis * stride) : vsplat(0);
    target.push.at[axis] = vsplat(0);
  }
  target.crowding = vsplat(crowding);
  return target;
}

ALWAYS_INLINE void repel_from(repelled *target, map_point source, vreal mass, int c) {
  point_lanes gap;
  UNROLLED for (int axis = 0; axis < c; axis++) {
    gap.at[axis] = target->point.at[axis] - source.at[axis];
  }
  vreal alike = vsimilarity(&gap, c), weighted = alike * mass;
  target->crowding += weighted;
  weighted *= alike;
  UNROLLED for (int axis = 0; axis < c; axis++) target->push.at[axis] += weighted * gap.at[axis];
}

// The sums by point. Picking lanes from the targets themselves would keep them out of registers.
typedef struct {
  real push[MAP_AXES][REPELLED_POINTS], crowding[REPELLED_POINTS];
} repelled_sums;

ALWAYS_INLINE void unpack_repelled(const repelled *targets, repelled_sums *sums, int c) {
  UNROLLED for (int v = 0; v < REPELLED_VECTORS; v++) {
    UNROLLED for (int axis = 0; axis < c; axis++) {
      vstore(&sums->push[axis][v * LANES], targets[v].push.at[axis]);
    }
    vstore(&sums->crowding[v * LANES], targets[v].crowding);
  }
}
