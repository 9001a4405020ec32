// Draws curvilinear meshes and triangles.
#include "core/interrupt.h"
#include "cpu/meshes/job.h"
#include "math/raster_fill.h"

// A shape of this many pixels is worth a check for an interrupt.
enum { LARGE_SHAPE = 2048 };

ALWAYS_INLINE void fill_as(raster_sink *sink, const raster_shape *shape, int kind) {
  for (i32 y = shape->box.bottom; y < shape->box.top; y++)
    shape_draw_row(sink, sink->width, shape, kind, y, 0, 1);
}

// `kind` is what the shape is unless it is a box.
ALWAYS_INLINE void fill(raster_sink *sink, const raster_shape *shape, int kind) {
  i64 area = box_area(shape->box);
  if (area == 0 || (area > LARGE_SHAPE && accel_interrupted())) return;
  if (shape->kind == SHAPE_BOX)
    fill_as(sink, shape, SHAPE_BOX);
  else
    fill_as(sink, shape, kind);
}

// Curvilinear meshes

// One coordinate of a row of corners, and the pixels that they snap to: -1 to `pixels` + 1.
typedef struct {
  double corners[TILE_ROOM];
  i32 pixels[TILE_ROOM];
} corner_row;

typedef struct {
  corner_reader x_reader, y_reader;
  corner_row x[2], y[2];
  i32 only_pixels[TILE_ROOM];
} curved_scratch;

enum { NO_PIXEL = -1, NEEDS_FILLING = -2 };

static void snap_corners(quad_axis axis, i64 count, corner_row *restrict row) {
  i32 beyond = (i32)axis.pixels + 1;
  for (i64 i = 0; i < count; i++)
    row->pixels[i] = raster_clamp(quad_place(axis, row->corners[i]), -1, beyond);
}

// The corners of quad `i`, in order around it, counted from the least.
typedef struct {
  i32 at[4], least, most;
} snapped_quad;

ALWAYS_INLINE snapped_quad snapped_at(const corner_row rows[2], i64 i) {
  i32 a = rows[0].pixels[i], b = rows[0].pixels[i + 1];
  i32 c = rows[1].pixels[i + 1], d = rows[1].pixels[i];
  i32 least = raster_least(raster_least(a, b), raster_least(c, d));
  return (snapped_quad){{a - least, b - least, c - least, d - least},
                        least,
                        raster_most(raster_most(a, b), raster_most(c, d))};
}

// The short path: a quad of a fine mesh has a box of one pixel, so it needs no loops. Returns
// whether any of them is larger.
static bool find_only_pixels(curved_scratch *own, i64 count, i32 width, i32 height) {
  i32 least = 0;
  for (i64 i = 0; i < count; i++) {
    snapped_quad x = snapped_at(own->x, i), y = snapped_at(own->y, i);
    i32 across = x.most - x.least, up = y.most - y.least;
    bool is_hidden = ((x.most | y.most) < 0) | (x.least >= width) | (y.least >= height);
    bool is_small = ((across | up) <= 1) & ((x.least | y.least) >= 0);
    i32 pixel = quad_has_only_pixel(x.at, y.at, across, up) ? y.least * width + x.least : NO_PIXEL;
    own->only_pixels[i] = is_hidden ? NO_PIXEL : is_small ? pixel : NEEDS_FILLING;
    least = raster_least(least, own->only_pixels[i]);
  }
  return least == NEEDS_FILLING;
}

// A row of numbers that will soon be read. The stride is in bytes.
typedef struct {
  const u8 *start;
  i64 stride;
} upcoming;

static upcoming upcoming_row(const u8 *data, mesh_coordinate of, i64 row, i64 column) {
  i64 size = element_size((int)of.layout.type);
  i64 at = accel_min(row, of.rows - 1) * of.layout.row_stride + column * of.layout.column_stride;
  return (upcoming){data + at * size, of.layout.column_stride * size};
}

// This loop waits for no memory, so it fetches the next row's coordinates meanwhile.
static void add_only_pixels(raster_sink *sink, const i32 *pixels, i64 first_cell, i64 count,
                            upcoming x, upcoming y) {
  enum { LINE = 8, RUN = SINK_QUEUE / 2 };
  for (i64 begin = 0; begin < count; begin += RUN) {
    i64 end = accel_min(begin + RUN, count);
    if (sink->queued + RUN >= SINK_QUEUE) raster_flush(sink);
    i64 queued = sink->queued;
    for (i64 line = begin; line < end; line += LINE) {
      __builtin_prefetch(x.start + line * x.stride, 0, 2);
      __builtin_prefetch(y.start + line * y.stride, 0, 2);
      for (i64 i = line; i < accel_min(line + LINE, end); i++) {
        sink->pixels[queued] = pixels[i], sink->rows[queued] = first_cell + i;
        queued += pixels[i] >= 0;
      }
    }
    memset(sink->amounts + sink->queued, 0, (size_t)(queued - sink->queued) * sizeof(double));
    sink->queued = (int)queued;
  }
}

static void fill_quad(const mesh_plan *plan, raster_sink *sink, int high, i64 i, i64 cell) {
  const curved_scratch *own = sink->scratch;
  const double *x0 = own->x[!high].corners + i, *x1 = own->x[high].corners + i;
  const double *y0 = own->y[!high].corners + i, *y1 = own->y[high].corners + i;
  raster_shape quad; // an initialiser would clear all of it, which is slow
  quad.row = cell, quad.value = 0;
  quad.x[0] = x0[0], quad.x[1] = x0[1], quad.x[2] = x1[1], quad.x[3] = x1[0];
  quad.y[0] = y0[0], quad.y[1] = y0[1], quad.y[2] = y1[1], quad.y[3] = y1[0];
  quad_prepare(&quad, plan->x_axis, plan->y_axis);
  fill(sink, &quad, SHAPE_QUAD);
}

static void draw_curved(const void *glyph, raster_sink *sink, i64 index, i64 end) {
  const mesh_job *job = glyph;
  const mesh_plan *plan = &job->plan;
  curved_scratch *own = sink->scratch;
  for (; index < end; index++) {
    mesh_tile tile = tile_at(plan->x.rows, plan->columns, index);
    for (i64 row = tile.row; row <= tile.end_row; row++) {
      int high = (int)(row & 1);
      read_corners(&own->x_reader, job->arrays.x, plan->x, tile, row, own->x[high].corners);
      read_corners(&own->y_reader, job->arrays.y, plan->y, tile, row, own->y[high].corners);
      snap_corners(plan->x_axis, tile.columns + 1, &own->x[high]);
      snap_corners(plan->y_axis, tile.columns + 1, &own->y[high]);
      if (row == tile.row) continue;
      bool has_larger = find_only_pixels(own, tile.columns, sink->width, sink->height);
      i64 first_cell = (row - 1) * plan->columns + tile.column;
      add_only_pixels(sink, own->only_pixels, first_cell, tile.columns,
                      upcoming_row(job->arrays.x, plan->x, row + 1, tile.column),
                      upcoming_row(job->arrays.y, plan->y, row + 1, tile.column));
      for (i64 i = 0; has_larger && i < tile.columns; i++)
        if (own->only_pixels[i] == NEEDS_FILLING) fill_quad(plan, sink, high, i, first_cell + i);
    }
  }
}

CPU_OP(raster_curved_mesh) {
  mesh_job job = {.arrays = {accel_array_data(args->x), accel_array_data(args->y)}};
  ACCEL_TRY(mesh_plan_curved(args, &job.plan, &job.target));
  return draw_tiles(&job, job.plan.shapes, sizeof(curved_scratch), draw_curved);
}

// Triangles

enum { SMALL_TRIANGLE = 64 };

// Which of a few pixels are inside cannot be predicted, so all are queued and only those are kept.
static void fill_small_triangle(raster_sink *sink, const raster_shape *triangle, i64 area) {
  if (sink->queued + area >= SINK_QUEUE) raster_flush(sink);
  const raster_shape own = *triangle;
  triangle_side facing[3];
  triangle_sides(&own, facing);
  i32 queued = sink->queued, width = sink->width, x = own.box.left, y = own.box.bottom;
  for (i64 left = area; left > 0; left--) {
    sink->pixels[queued] = y * width + x, sink->rows[queued] = own.row;
    queued += triangle_holds(&own, facing, x, y, &sink->amounts[queued]);
    bool wraps = ++x == own.box.right;
    x = wraps ? own.box.left : x, y += wraps;
  }
  sink->queued = queued;
}

// Vertices are gathered apart from the drawing, so that many cache misses overlap.
static void draw_triangles(const void *glyph, raster_sink *sink, i64 first, i64 end) {
  enum { GATHERED = 64 };
  const mesh_job *job = glyph;
  triangle_corners corners[GATHERED];
  raster_shape triangle = {0};
  for (; first < end; first += GATHERED) {
    i64 count = accel_min(GATHERED, end - first);
    for (i64 i = 0; i < count; i++) corners[i] = mesh_triangle(&job->plan, &job->arrays, first + i);
    for (i64 i = 0; i < count; i++) {
      triangle.row = first + i;
      triangle_prepare(&triangle, job->target.frame, &corners[i], job->plan.blend == BLEND_LINEAR);
      i64 area = box_area(triangle.box);
      if (area > 1 && area <= SMALL_TRIANGLE)
        fill_small_triangle(sink, &triangle, area);
      else
        fill(sink, &triangle, SHAPE_TRIANGLE);
    }
  }
}

CPU_OP(raster_triangles) {
  mesh_job job = {.arrays = {accel_array_data(args->x),
                             accel_array_data(args->y),
                             accel_array_data(args->values),
                             {accel_array_data(args->a), accel_array_data(args->b),
                              accel_array_data(args->c)}}};
  ACCEL_TRY(mesh_plan_triangles(args, &job.plan, &job.target));
  // Preparing a triangle takes as long as many hits.
  return raster_run(&job.target, (raster_job){.items = args->n,
                                              .block = accel_clamp(args->n / 256, 1, 4096),
                                              .hits = 16 * args->n + 10 * job.target.pixels,
                                              .draw = draw_triangles,
                                              .glyph = &job});
}
