// The rounds of one of DBSCAN's passes.
#include "cpu/density/boxes.h"
#include "cpu/density/tiles.h"
#include "ops/density_plans.h"

static void read_matrix_rows(const void *data, accel_chunk chunk) {
  density_job job = *(const density_job *)data;
  int goal = (int)job.plan.goal;
  for (i64 row = job.plan.first + chunk.begin; row < job.plan.first + chunk.end; row++) {
    row_visit visit = begin_visit(&job, goal, row);
    const real *distances = job.data + row * job.plan.tree.n;
    i64 end = goal == FIND_JOINS ? row : job.plan.tree.n;
    for (i64 other = 0; other < end && !visit.is_done; other++)
      if (distances[other] <= job.never && wants_row(&job, goal, &visit, other))
        meet_row(&job, goal, &visit, other);
    end_visit(&job, goal, &visit);
  }
}

typedef struct {
  const density_job *job;
  i64 level;
} marking;

static void mark_items(const void *data, accel_chunk chunk) {
  const marking *at = data;
  density_job job = *at->job;
  for (i64 item = chunk.begin; item < chunk.end; item++) mark_item(&job, at->level, item);
}

static accel_status mark_levels(const density_job *job, i64 levels) {
  for (marking at = {job, 0}; at.level < levels; at.level++)
    ACCEL_TRY(accel_parallel_for(items_at(job->plan.marked, at.level + 1) * FAN, STREAM_CHUNK / FAN,
                                 0, mark_items, &at));
  return ACCEL_OK;
}

static accel_status run_round(const density_job *job) {
  const density_plan *plan = &job->plan;
  if (plan->goal != FIND_CORES)
    ACCEL_TRY(mark_levels(job, plan->layout == LAYOUT_BOXES ? plan->tree.levels : 1));
  if (plan->layout == LAYOUT_BOXES) return sweep_boxes(job);
  if (plan->layout == LAYOUT_ROWS) return sweep_tiles(job);
  return accel_parallel_for(plan->end - plan->first, rows_per_chunk(plan->tree.n), 0,
                            read_matrix_rows, job);
}

CPU_OP(density_sweep) {
  density_reach reach = plan_reach(args);
  density_job job = {.data = accel_array_data(args->data),
                     .weights = accel_optional_data(args->weights),
                     .labels = accel_array_data(args->labels),
                     .surely = (real)reach.surely,
                     .never = (real)reach.never,
                     .limit = reach.limit,
                     .scale = reach.scale,
                     .p = args->p,
                     .least = args->least,
                     .enough = args->enough};
  ACCEL_TRY(plan_sweep(args, &job.plan));
  ACCEL_SCOPED_ARRAY(marks);
  i64 panels = args->goal == FIND_CORES ? 0 : job.plan.tree.starts[job.plan.tree.levels];
  ACCEL_TRY(accel_vector_new(accel_cpu(), ACCEL_I32, panels * FAN, &marks));
  job.marks = accel_array_data(&marks);
  if (args->goal != FIND_JOINS) return run_round(&job);
  if (args->layout == LAYOUT_BOXES) job.plan.round = ROUND_NEARBY;
  for (; job.plan.round >= ROUND_FULL; job.plan.round--) ACCEL_TRY(run_round(&job));
  ACCEL_TRY(mark_levels(&job, 1));
  memcpy(job.labels, job.marks, (size_t)job.plan.end * sizeof(i32));
  return ACCEL_OK;
}
