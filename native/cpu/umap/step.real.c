// A block of points moves together, one to a lane. A force is a long chain of arithmetic, so it
// goes in short stages over the whole block, within which the vectors are independent.
#include "cpu/distance/powers.h"
#include "math/umap.h"

enum { BLOCK_PANELS = 4, BLOCK_VECTORS = BLOCK_PANELS * PANEL_VECTORS };
enum { BLOCK_POINTS = BLOCK_VECTORS * LANES, CHUNK_POINTS = 16 * BLOCK_POINTS };

typedef union {
  vreal part[BLOCK_VECTORS];
  panel_column panel[BLOCK_PANELS];
  real lane[BLOCK_POINTS];
} block_values;

typedef struct {
  const accel_umap_step_args *args;
  const real *others;
  force_law law;
  i64 first, count;
  block_values *own, *gaps, *forces; // each coordinate in turn
} point_block;

// Adds the forces across the block's gaps. A gap of 0 or NaN has none.
ALWAYS_INLINE void add_forces(const point_block *block, i64 c, bool pulls) {
  force_law law = block->law;
  block_values *restrict gaps = block->gaps, *restrict forces = block->forces, squares, powers;
  for (i64 v = 0; v < BLOCK_VECTORS; v++) {
    vreal square = {0};
    for (i64 f = 0; f < c; f++) square += gaps[f].part[v] * gaps[f].part[v];
    squares.part[v] = square;
    vreal logarithm = vlog(vmax(square, vsplat(REAL_TINY)));
    powers.part[v] = vmin(logarithm * (law.b * (real)M_LOG2E) + law.log2_a, vsplat(POWER_LIMIT));
  }
  for (i64 p = 0; p < BLOCK_PANELS; p++) exp2_column(powers.panel + p, 1);
  for (i64 v = 0; v < BLOCK_VECTORS; v++) {
    vreal square = squares.part[v], power = powers.part[v];
    vreal strength = pulls ? law.pull * power / (square * (power + 1))
                           : law.push / ((square + PUSH_SOFTENING) * (power + 1));
    if (pulls) strength = vmax(strength, vsplat(law.strongest_pull));
    for (i64 f = 0; f < c; f++) {
      vreal force =
          vmin(vmax(strength * gaps[f].part[v], vsplat(-FORCE_LIMIT)), vsplat(FORCE_LIMIT));
      forces[f].part[v] += (vreal)((vint)(square > REAL_TINY) & (vint)force);
    }
  }
}

ALWAYS_INLINE void subtract_from_own(const point_block *block, i64 f, const real *from) {
  const block_values *own = block->own + f;
  block_values *gaps = block->gaps + f;
  for (i64 v = 0; v < BLOCK_VECTORS; v++) gaps->part[v] = own->part[v] - vload(from + v * LANES);
}

ALWAYS_INLINE void measure_to_neighbors(const point_block *block, i64 c, const i32 *neighbors) {
  const real *others = block->others;
  block_values *gaps = block->gaps;
  i64 m = block->args->m, count = block->count;
  for (i64 lane = 0; lane < count; lane++) {
    i64 place = column_of(neighbors[lane], m);
    for (i64 f = 0; f < c; f++) gaps[f].lane[lane] = others[f * m + place];
  }
  for (i64 f = 0; f < c; f++) subtract_from_own(block, f, gaps[f].lane);
}

// Adjacent points are pushed from adjacent others, which can mostly be read where they lie.
ALWAYS_INLINE void measure_to_strangers(const point_block *block, i64 c, i64 shift) {
  bool mutual = block->args->mutual;
  i64 m = block->args->m, place = shifted_place(mutual ? block->first : 0, shift, m);
  for (i64 f = 0; f < c; f++) {
    const real *line = block->others + f * m;
    block_values *gaps = block->gaps + f;
    if (!mutual) {
      for (i64 v = 0; v < BLOCK_VECTORS; v++) gaps->part[v] = block->own[f].part[v] - line[place];
    } else if (place + BLOCK_POINTS <= m) {
      subtract_from_own(block, f, line + place);
    } else {
      for (i64 lane = 0; lane < block->count; lane++)
        gaps->lane[lane] = line[shifted_place(place, lane, m)];
      subtract_from_own(block, f, gaps->lane);
    }
  }
}

ALWAYS_INLINE void move_block(const point_block *block, i64 c) {
  const accel_umap_step_args *args = block->args;
  const i32 *neighbors = (const i32 *)accel_array_data(args->neighbors) + block->first;
  const real *points = (const real *)accel_array_data(args->points) + block->first;
  const i64 *shifts = accel_array_data(args->shifts);
  i64 count = block->count;
  if (count < BLOCK_POINTS) memset(block->own, 0, 2 * (size_t)c * sizeof(block_values));
  memset(block->forces, 0, (size_t)c * sizeof(block_values));
  for (i64 f = 0; f < c; f++)
    memcpy(block->own + f, points + f * args->n, (size_t)count * sizeof(real));
  measure_to_neighbors(block, c, neighbors);
  add_forces(block, c, true);
  for (i64 push = 0; push < args->pushes; push++) {
    measure_to_strangers(block, c, shifts[push]);
    add_forces(block, c, false);
  }
  real step = block->law.step;
  for (i64 f = 0; f < c; f++) {
    real *restrict moved = (real *)accel_array_data(args->moved) + f * args->n + block->first;
    const real *own = block->own[f].lane, *force = block->forces[f].lane;
    for (i64 lane = 0; lane < count; lane++)
      moved[lane] = own[lane] + (neighbors[lane] == 0 ? 0 : step) * force[lane];
  }
}

static void step_chunk(const void *job, accel_chunk chunk) {
  const accel_umap_step_args *args = job;
  block_values *scratch = chunk.scratch;
  point_block block = {
      .args = args,
      .others = accel_array_data(args->others),
      .law = law_of((real)args->a, (real)args->b, (real)args->repulsion, (real)args->step),
      .own = scratch,
      .gaps = scratch + args->c,
      .forces = scratch + 2 * args->c};
  for (block.first = chunk.begin; block.first < chunk.end; block.first += BLOCK_POINTS) {
    block.count = accel_min(BLOCK_POINTS, chunk.end - block.first);
    if (args->c == 2)
      move_block(&block, 2);
    else
      move_block(&block, args->c);
  }
}

CPU_OP(umap_step) {
  if (args->mutual && args->m != args->n)
    return accel_fail(ACCEL_INVALID, "umap_step: its arrays do not go together");
  i64 scratch = 3 * args->c * (i64)sizeof(block_values);
  return accel_parallel_for(args->n, CHUNK_POINTS, scratch, step_chunk, args);
}
