// What the drawing of any mesh works from.
#pragma once

#include "cpu/meshes/corners.h"
#include "cpu/raster/sink.h"
#include "ops/raster_mesh_plans.h"

typedef struct {
  mesh_plan plan;
  mesh_arrays arrays;
  raster_target target;
} mesh_job;

// The cells take as long as `hits` hits.
static inline accel_status draw_tiles(const mesh_job *job, i64 hits, i64 scratch_bytes,
                                      void (*draw)(const void *, raster_sink *, i64, i64)) {
  const mesh_plan *plan = &job->plan;
  return raster_run(&job->target,
                    (raster_job){.items = tile_count(plan->shapes / plan->columns, plan->columns),
                                 .block = 1,
                                 .hits = hits + job->target.pixels,
                                 .scratch_bytes = scratch_bytes,
                                 .draw = draw,
                                 .glyph = job});
}
