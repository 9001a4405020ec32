// A block of points moves together, one to a lane. Each force waits for the last, so it goes in
// short stages over the whole block, within which the vectors are independent.
#include "cpu/distance/powers.h"
#include "math/umap.h"

enum { BLOCK_PANELS = 3, BLOCK_VECTORS = BLOCK_PANELS * PANEL_VECTORS };
enum { BLOCK_POINTS = BLOCK_VECTORS * LANES, CHUNK_POINTS = 4 * BLOCK_POINTS };

typedef union {
  vreal part[BLOCK_VECTORS];
  panel_column panel[BLOCK_PANELS];
  real lane[BLOCK_POINTS];
} block_values;

typedef struct {
  block_values steps, draws; // a point whose draws are used up has a step of 0
  const accel_umap_epoch_args *args;
  const real *others;
  force_law law;
  i64 first, count;
  block_values *own, *neighbors, *strangers; // each coordinate in turn
  i32 (*drawn)[BLOCK_POINTS];                // the columns, by draw
} point_block;

// Each edge claims the draw in which it begins, and the last claim stands, so no branch depends on
// a weight. Returns the most draws of any point.
static i64 draw_edges(point_block *block) {
  const accel_umap_epoch_args *args = block->args;
  const i32 *columns = accel_array_data(args->columns), *reaches = accel_array_data(args->reaches);
  const i64 *starts = accel_array_data(args->starts);
  i64 most = 0, phase = args->phase, limit = args->draws;
  i32(*drawn)[BLOCK_POINTS] = block->drawn;
  memset(&block->draws, 0, sizeof block->draws);
  for (i64 lane = 0; lane < block->count; lane++) {
    entry_span span = entries_of(starts, block->first + lane, args->e);
    i64 draw = 0;
    for (i64 at = span.first; at < span.end; at++) {
      drawn[draw][lane] = columns[at];
      draw = draws_within(reaches[at], phase, limit);
    }
    block->draws.lane[lane] = (real)draw;
    most = accel_max(most, draw);
  }
  return most;
}

ALWAYS_INLINE void fetch_neighbors(point_block *block, i64 c, i64 draw) {
  const real *others = block->others;
  const i32 *columns = block->drawn[draw];
  block_values *neighbors = block->neighbors;
  i64 m = block->args->m;
  for (i64 lane = 0; lane < BLOCK_POINTS; lane++) {
    i64 place = column_of(columns[lane], m);
    for (i64 f = 0; f < c; f++) neighbors[f].lane[lane] = others[f * m + place];
  }
}

// Adjacent points are pushed from adjacent others, which can mostly be read where they lie. Returns
// them, and the distance between their coordinates.
ALWAYS_INLINE const real *find_strangers(point_block *block, i64 c, i64 shift, i64 *stride) {
  const real *others = block->others;
  bool mutual = block->args->mutual;
  i64 m = block->args->m, place = shifted_place(mutual ? block->first : 0, shift, m);
  *stride = m;
  if (mutual && place + BLOCK_POINTS <= m) return others + place;
  for (i64 f = 0; f < c && !mutual; f++)
    for (i64 v = 0; v < BLOCK_VECTORS; v++)
      block->strangers[f].part[v] = vsplat(others[f * m + place]);
  for (i64 lane = 0; lane < BLOCK_POINTS && mutual; lane++) {
    for (i64 f = 0; f < c; f++) block->strangers[f].lane[lane] = others[f * m + place];
    place = place + 1 < m ? place + 1 : 0;
  }
  *stride = BLOCK_POINTS;
  return (const real *)block->strangers;
}

ALWAYS_INLINE void apply_force(point_block *block, i64 c, bool pulls, const real *from,
                               i64 stride) {
  force_law law = block->law;
  block_values *restrict own = block->own, squares, powers;
  for (i64 v = 0; v < BLOCK_VECTORS; v++) {
    vreal sum = {0};
    for (i64 f = 0; f < c; f++) {
      vreal gap = own[f].part[v] - vload(from + f * stride + v * LANES);
      sum += gap * gap;
    }
    squares.part[v] = sum;
  }
  for (i64 v = 0; v < BLOCK_VECTORS; v++) {
    vreal logarithm = vlog(vmax(squares.part[v], vsplat(REAL_TINY)));
    powers.part[v] = vmin(logarithm * (law.b * (real)M_LOG2E) + law.log2_a, vsplat(POWER_LIMIT));
  }
  for (i64 p = 0; p < BLOCK_PANELS; p++) exp2_column(powers.panel + p, 1);
  for (i64 v = 0; v < BLOCK_VECTORS; v++) {
    vreal square = squares.part[v], power = powers.part[v];
    vreal strength = pulls ? law.pull * power / (square * (power + 1))
                           : law.push / ((square + PUSH_SOFTENING) * (power + 1));
    vreal step = (vreal)((vint)(square > REAL_TINY) & (vint)block->steps.part[v]);
    for (i64 f = 0; f < c; f++) {
      vreal force = strength * (own[f].part[v] - vload(from + f * stride + v * LANES));
      own[f].part[v] += step * vmin(vmax(force, vsplat(-FORCE_LIMIT)), vsplat(FORCE_LIMIT));
    }
  }
}

ALWAYS_INLINE void move_block(point_block *block, i64 c) {
  const accel_umap_epoch_args *args = block->args;
  const i64 *shifts = accel_array_data(args->shifts);
  const real *neighbors = (const real *)block->neighbors;
  i64 most = draw_edges(block);
  for (i64 draw = 0; draw < most; draw++) {
    for (i64 v = 0; v < BLOCK_VECTORS; v++)
      block->steps.part[v] =
          (vreal)((vint)(block->draws.part[v] > (real)draw) & (vint)vsplat(block->law.step));
    fetch_neighbors(block, c, draw);
    apply_force(block, c, true, neighbors, BLOCK_POINTS);
    for (i64 push = 0; push < args->pushes; push++) {
      i64 stride;
      const real *from = find_strangers(block, c, shifts[draw * args->pushes + push], &stride);
      apply_force(block, c, false, from, stride);
    }
    if (args->mutual) apply_force(block, c, true, neighbors, BLOCK_POINTS);
  }
}

static i64 scratch_bytes(const accel_umap_epoch_args *args) {
  return 3 * args->c * (i64)sizeof(block_values) +
         (args->draws + 1) * (i64)sizeof(i32[BLOCK_POINTS]);
}

static void epoch_chunk(const void *job, accel_chunk chunk) {
  const accel_umap_epoch_args *args = job;
  const real *points = accel_array_data(args->points);
  real *moved = accel_array_data(args->moved);
  i64 c = args->c;
  block_values *scratch = memset(chunk.scratch, 0, (size_t)scratch_bytes(args));
  point_block block = {
      .args = args,
      .others = accel_array_data(args->others),
      .law = law_of((real)args->a, (real)args->b, (real)args->repulsion, (real)args->step),
      .own = scratch,
      .neighbors = scratch + c,
      .strangers = scratch + 2 * c,
      .drawn = (void *)(scratch + 3 * c)};
  for (block.first = chunk.begin; block.first < chunk.end; block.first += BLOCK_POINTS) {
    block.count = accel_min(BLOCK_POINTS, chunk.end - block.first);
    size_t bytes = (size_t)block.count * sizeof(real);
    for (i64 f = 0; f < c; f++) memcpy(block.own + f, points + f * args->n + block.first, bytes);
    if (c == 2)
      move_block(&block, 2);
    else
      move_block(&block, c);
    for (i64 f = 0; f < c; f++) memcpy(moved + f * args->n + block.first, block.own + f, bytes);
  }
}

CPU_OP(umap_epoch) {
  if (!epoch_fits(args->n, args->m, args->bounds, args->mutual, args->phase))
    return accel_fail(ACCEL_INVALID, "umap_epoch: its arguments do not go together");
  return accel_parallel_for(args->n, CHUNK_POINTS, scratch_bytes(args), epoch_chunk, args);
}
