// Finds one row's neighbours in the tree of boxes. The walk starts at the row's own panel and works
// outwards, so a row in a dense place is soon done.
#pragma once

#include "math/density_visit.h"

// A bit for each item of a panel.
typedef struct {
  u32 near; // it may be within eps
  u32 sure; // it is, if it is a row
} panel_lanes;

// Whoever includes this file defines these two. The elements of `point` lie FAN apart.
FUNCTION panel_lanes measure_panel(const density_job *job, GLOBAL const real *point,
                                   GLOBAL const real *lows, bool of_rows, u32 lanes);
FUNCTION u32 lanes_marked_otherwise(GLOBAL const i32 *marks, i32 own); // and not with 0

#if defined(__CUDACC__)
#define last_lane(lanes) (31 - __clz(lanes))
#elif defined(ACCEL_KERNEL)
#define last_lane(lanes) (31 - (int)clz(lanes))
#else
#define last_lane(lanes) (31 - __builtin_clz(lanes))
#define popcount __builtin_popcount
#endif

FUNCTION GLOBAL const real *boxed_row(const density_job *job, i64 row) {
  return job->data + (row >> FAN_BITS) * job->plan.tree.d * FAN + (row & (FAN - 1));
}

FUNCTION void meet_lanes(const density_job *job, int goal, row_visit *visit, i64 panel,
                         panel_lanes found) {
  if (goal == FIND_CORES && !job->weights) {
    add_weight(job, visit, (accum)popcount(found.sure));
    found.near &= ~found.sure;
  }
  while (found.near != 0 && !visit->is_done) {
    int lane = last_lane(found.near);
    i64 other = panel * FAN + lane;
    found.near ^= 1U << lane;
    if (!wants_row(job, goal, visit, other)) continue;
    if (found.sure >> lane & 1 ||
        is_within(job, boxed_row(job, visit->row), boxed_row(job, other), FAN))
      meet_row(job, goal, visit, other);
  }
}

// Meets the rows among `lanes`, or returns the boxes among them that are still to be opened.
FUNCTION u32 open_panel(const density_job *job, int goal, row_visit *visit, int level, i64 panel,
                        u32 lanes) {
  i64 items = items_at(job->plan.tree.n, level) - panel * FAN;
  if (goal == FIND_CORES)
    lanes &= (1U << (items < FAN ? items : FAN)) - 1;
  else
    lanes &= lanes_marked_otherwise(marks_at(job, level) + panel * FAN, visit->mark);
  if (lanes == 0) return 0;
  GLOBAL const real *lows = job->data + panel_offset(&job->plan.tree, level, panel);
  panel_lanes found = measure_panel(job, boxed_row(job, visit->row), lows, level == 0, lanes);
  if (level > 0) return found.near;
  meet_lanes(job, goal, visit, panel, found);
  return 0;
}

// Depth first, through `lanes` of one panel and everything under them.
FUNCTION void walk_down(const density_job *job, int goal, row_visit *visit, int top, i64 panel,
                        u32 lanes) {
  u32 waiting[MOST_LEVELS];
  for (int level = top;; level--, lanes = ~0U) {
    lanes = open_panel(job, goal, visit, level, panel, lanes);
    for (;;) {
      if (visit->is_done || (lanes == 0 && level == top)) return;
      if (lanes == 0) {
        lanes = waiting[++level];
        panel >>= FAN_BITS;
        continue;
      }
      int lane = last_lane(lanes);
      i64 item = panel * FAN + lane;
      lanes ^= 1U << lane;
      if (goal != FIND_CORES && !is_wanted(job, goal, visit, marks_at(job, level)[item])) continue;
      waiting[level] = lanes;
      panel = item;
      break;
    }
  }
}

FUNCTION void walk_from_row(const density_job *job, int goal, i64 row) {
  row_visit visit = begin_visit(job, goal, row);
  int levels = job->plan.round == ROUND_NEARBY ? 2 : (int)job->plan.tree.levels;
  for (int level = 0; level < levels && !visit.is_done; level++) {
    i64 item = row >> FAN_BITS * level;
    u32 own = 1U << (item & (FAN - 1));
    u32 lanes = goal == FIND_JOINS ? own - 1 : level == 0 ? ~0U : ~own;
    walk_down(job, goal, &visit, level, item >> FAN_BITS, lanes);
  }
  end_visit(job, goal, &visit);
}
