// Draws meshes whose sides follow the axes.
#include "core/interrupt.h"
#include "cpu/meshes/job.h"
#include "cpu/raster/band.h"

_Static_assert((int)TILE_COLUMNS <= (int)BAND_COLUMNS, "a band spans a tile");

// The hits of a tile's row of cells on a row of pixels, which are the same for all its rows.
typedef struct {
  pixel_span spans[TILE_COLUMNS], across;
  i32 pixels[SINK_QUEUE], cells[SINK_QUEUE];
  i64 hits; // may be more than are listed
  u64 line[];
} straight_scratch;

static void place_columns(const mesh_job *job, mesh_tile tile, straight_scratch *own) {
  const mesh_plan *plan = &job->plan;
  own->hits = 0, own->across = (pixel_span){INT32_MAX, 0};
  for (i32 i = 0; i < tile.columns; i++) {
    pixel_span span = own->spans[i] =
        mesh_span(plan->kind, job->arrays.x, plan->x, plan->x_axis, plan->x_even, tile.column + i);
    if (span.begin >= span.end) continue;
    own->across = (pixel_span){raster_least(own->across.begin, span.begin),
                               raster_most(own->across.end, span.end)};
    for (i32 x = span.begin; x < span.end && own->hits <= SINK_QUEUE; x++, own->hits++)
      if (own->hits < SINK_QUEUE) own->pixels[own->hits] = x, own->cells[own->hits] = i;
  }
}

static void add_row_of_hits(raster_sink *sink, i64 columns, i32 first_pixel, i64 first_cell) {
  const straight_scratch *own = sink->scratch;
  if (own->hits > SINK_QUEUE) {
    for (i64 i = 0; i < columns; i++)
      for (i32 x = own->spans[i].begin; x < own->spans[i].end; x++)
        raster_add(sink, first_pixel + x, first_cell + i, 0);
    return;
  }
  if (sink->queued + own->hits > SINK_QUEUE) raster_flush(sink);
  i64 queued = sink->queued, hits = own->hits;
  for (i64 i = 0; i < hits; i++) sink->pixels[queued + i] = first_pixel + own->pixels[i];
  for (i64 i = 0; i < hits; i++) sink->rows[queued + i] = first_cell + own->cells[i];
  memset(sink->amounts + queued, 0, (size_t)hits * sizeof(double));
  sink->queued += (int)hits;
  if (sink->queued == SINK_QUEUE) raster_flush(sink);
}

static void queue_band(raster_sink *sink, const raster_band *band) {
  for (i64 row = 0; row < band->rows; row++)
    for (i32 y = band->up.begin; y < band->up.end && (y == band->up.begin || !accel_interrupted());
         y++)
      add_row_of_hits(sink, band->columns, y * sink->width,
                      band->first_cell + row * band->row_stride);
}

static pixel_span span_of_row(const mesh_job *job, i64 row) {
  const mesh_plan *plan = &job->plan;
  return mesh_span(plan->kind, job->arrays.y, plan->y, plan->y_axis, plan->y_even, row);
}

static void draw_tile(const mesh_job *job, raster_sink *sink, mesh_tile tile) {
  straight_scratch *own = sink->scratch;
  bool is_placed = false;
  for (i64 row = tile.row, next; row < tile.end_row; row = next) {
    pixel_span up = span_of_row(job, row);
    for (next = row + 1; next < tile.end_row; next++) {
      pixel_span other = span_of_row(job, next);
      if (other.begin != up.begin || other.end != up.end) break;
    }
    if (up.begin >= up.end) continue;
    if (!is_placed) place_columns(job, tile, own);
    is_placed = true;
    if (own->hits == 0) return;
    raster_band band = {.first_cell = row * job->plan.columns + tile.column,
                        .row_stride = job->plan.columns,
                        .rows = next - row,
                        .columns = tile.columns,
                        .spans = own->spans,
                        .across = own->across,
                        .up = up,
                        .line = own->line};
    (raster_takes_bands(&job->target) ? raster_add_band : queue_band)(sink, &band);
  }
}

static void draw_straight(const void *glyph, raster_sink *sink, i64 index, i64 end) {
  const mesh_job *job = glyph;
  const mesh_plan *plan = &job->plan;
  for (; index < end; index++)
    draw_tile(job, sink, tile_at(plan->shapes / plan->columns, plan->columns, index));
}

static accel_status draw_mesh(const mesh_job *job) {
  enum { CELLS_PER_HIT = 4 };
  bool in_bands = raster_takes_bands(&job->target);
  i64 line_bytes = in_bands ? job->target.frame.x.pixels * (i64)sizeof(u64) : 0;
  return draw_tiles(job, job->plan.shapes / (in_bands ? CELLS_PER_HIT : 1),
                    (i64)sizeof(straight_scratch) + line_bytes, draw_straight);
}

CPU_OP(raster_straight_mesh) {
  mesh_job job = {.arrays = {accel_array_data(args->x), accel_array_data(args->y)}};
  ACCEL_TRY(mesh_plan_straight(args, &job.plan, &job.target));
  return draw_mesh(&job);
}

CPU_OP(raster_even_mesh) {
  mesh_job job = {0};
  ACCEL_TRY(mesh_plan_even(args, &job.plan, &job.target));
  return draw_mesh(&job);
}
