// The walk through the tree of boxes, with a panel's items in the lanes of vectors.
#pragma once

#include "cpu/simd.h"
#include "math/density_walk.h"

enum { FAN_VECTORS = FAN / LANES };

ALWAYS_INLINE panel_lanes measure_by_fold(const density_job *job, int fold, const real *point,
                                          const real *lows, bool of_rows) {
  i64 d = job->plan.tree.d;
  vreal totals[FAN_VECTORS] = {0};
  for (i64 at = 0; at < d * FAN; at += FAN) {
    UNROLLED for (int v = 0; v < FAN_VECTORS; v++) {
      vreal gap = vload(lows + at + v * LANES) - point[at];
      if (!of_rows)
        gap = vmax(vmax(gap, point[at] - vload(lows + d * FAN + at + v * LANES)), vsplat(0));
      if (fold == FOLD_SQUARES) totals[v] += gap * gap;
      if (fold == FOLD_ABSOLUTE) totals[v] += vabs(gap);
      if (fold == FOLD_LARGEST) totals[v] = vmax(totals[v], vabs(gap));
    }
  }
  panel_lanes found = {0, 0};
  UNROLLED for (int v = 0; v < FAN_VECTORS; v++) {
    found.near |= vbits((vint)(totals[v] <= job->never)) << v * LANES;
    if (of_rows) found.sure |= vbits((vint)(totals[v] <= job->surely)) << v * LANES;
  }
  return found;
}

ALWAYS_INLINE panel_lanes measure_items(const density_job *job, const real *point, const real *lows,
                                        bool of_rows) {
  i64 fold = job->plan.fold;
  if (fold == FOLD_SQUARES) return measure_by_fold(job, FOLD_SQUARES, point, lows, of_rows);
  if (fold == FOLD_ABSOLUTE) return measure_by_fold(job, FOLD_ABSOLUTE, point, lows, of_rows);
  return measure_by_fold(job, FOLD_LARGEST, point, lows, of_rows);
}

FUNCTION panel_lanes measure_panel(const density_job *job, const real *point, const real *lows,
                                   bool of_rows, u32 lanes) {
  panel_lanes found =
      of_rows ? measure_items(job, point, lows, true) : measure_items(job, point, lows, false);
  return (panel_lanes){found.near & lanes, found.sure & lanes};
}

ALWAYS_INLINE vint vload_marks(const i32 *marks) {
  i32 narrow __attribute__((vector_size(LANES * sizeof(i32))));
  memcpy(&narrow, marks, sizeof narrow);
  return __builtin_convertvector(narrow, vint);
}

FUNCTION u32 lanes_marked_otherwise(const i32 *marks, i32 own) {
  u32 same = 0;
  UNROLLED for (int v = 0; v < FAN_VECTORS; v++) {
    vint some = vload_marks(marks + v * LANES);
    same |= vbits((vint)(some == 0) | (vint)(some == own)) << v * LANES;
  }
  return same ^ ((1U << FAN) - 1);
}

static void walk_rows(const void *data, accel_chunk chunk) {
  density_job job = *(const density_job *)data;
  for (i64 i = chunk.begin; i < chunk.end; i++) {
    i64 row = job.plan.first + i * row_step(&job.plan);
    if (job.plan.goal == FIND_CORES) walk_from_row(&job, FIND_CORES, row);
    if (job.plan.goal == FIND_JOINS) walk_from_row(&job, FIND_JOINS, row);
    if (job.plan.goal == FIND_BORDERS) walk_from_row(&job, FIND_BORDERS, row);
  }
}

static inline accel_status sweep_boxes(const density_job *job) {
  return accel_parallel_for(walk_count(&job->plan), 2 * FAN * FAN, 0, walk_rows, job);
}
