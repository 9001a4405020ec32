// Barnes-Hut. A group of near points goes down the tree together, testing a block of siblings at a
// time, and then takes the masses that it listed with a point in each lane.
#include "cpu/tsne/map.h"
#include "math/tsne_tree.h"

#include <stddef.h>

_Static_assert(sizeof(tree_block) == REALS_PER_BLOCK * sizeof(real), "cards allocate by this");

enum { GROUP_BLOCKS = 2, GROUP_POINTS = GROUP_BLOCKS * FAN };
enum { GROUPS_PER_CHUNK = 16, NODES_PER_CHUNK = 1 << 11 };

ALWAYS_INLINE void place_rows(const accel_tsne_curve_places_args *args, accel_chunk chunk, int c) {
  const real *y = accel_array_data(args->y), *lowest = accel_array_data(args->lowest);
  i32 *restrict places = accel_array_data(args->places);
  real span = box_span(lowest, accel_array_data(args->highest), c);
  map_point corner = point_of(lowest, 0, c);
  for (i64 row = chunk.begin; row < chunk.end; row++)
    places[row] = curve_place(point_of(y, row, c), corner, span, c);
}

static void place_chunk(const void *data, accel_chunk chunk) {
  const accel_tsne_curve_places_args *args = data;
  args->c == 2 ? place_rows(args, chunk, 2) : place_rows(args, chunk, 3);
}

CPU_OP(tsne_curve_places) {
  ACCEL_TRY(tsne_check_axes(args->c));
  return accel_parallel_for(args->n, NODES_PER_CHUNK, 0, place_chunk, args);
}

typedef struct {
  const accel_tsne_repel_by_tree_args *args;
  tree_block *tree;
  int level; // the one being built, and then the top
} tree_job;

static void build_chunk(const void *data, accel_chunk chunk) {
  const tree_job *job = data;
  const real *y = accel_array_data(job->args->y);
  const i64 *order = accel_array_data(job->args->order);
  i64 n = job->args->n, below = job->level ? level_blocks(n, job->level - 1) : 0;
  tree_block *level = job->tree + level_start(n, job->level);
  for (i64 node = chunk.begin; node < chunk.end; node++) {
    if (job->level)
      set_branch(level, node, level - below, below);
    else
      set_leaf(level, node, y, order, n, (int)job->args->c);
  }
}

typedef struct {
  map_point low, high;
} map_box;

// A bit for each sibling that is too wide as seen from the nearest spot in the box.
ALWAYS_INLINE unsigned siblings_to_open(const tree_block *block, const map_box *box,
                                        real square_angle, int c) {
  unsigned open = 0;
  UNROLLED for (int slot = 0; slot < FAN; slot += LANES) {
    vreal square = {0};
    UNROLLED for (int axis = 0; axis < c; axis++) {
      vreal center = vload(&block->center[axis][slot]);
      vreal gap = vmax(vmax(box->low.at[axis] - center, center - box->high.at[axis]), vsplat(0));
      square += gap * gap;
    }
    open |= vbits(MUST_OPEN(vload(&block->square_width[slot]), square, square_angle)) << slot;
  }
  return open;
}

// What acts on a group: nodes as single masses, each by its first coordinate, and blocks of points.
typedef struct {
  const real **nodes;
  i64 *blocks;
  i64 node_count, block_count;
} source_lists;

// No list outgrows the blocks of points, with a block's worth to spare.
static i64 list_length(i64 n) {
  return level_blocks(n, 0) + 2 * FAN;
}

ALWAYS_INLINE source_lists list_sources(const tree_job *job, const map_box *box, void *scratch,
                                        int c) {
  i64 n = job->args->n, length = list_length(n), *next = scratch;
  real square_angle = (real)(job->args->angle * job->args->angle);
  source_lists lists = {(const real **)(next + 2 * length), next + length, 0, 1};
  const tree_block *level = job->tree + level_start(n, job->level);
  lists.blocks[0] = 0;
  for (int height = job->level; height > 0; height--) {
    i64 opened = 0, below = level_blocks(n, height - 1);
    for (i64 i = 0; i < lists.block_count; i++) {
      i64 index = lists.blocks[i], count = accel_min(FAN, below - index * FAN);
      unsigned open = siblings_to_open(level + index, box, square_angle, c);
      unsigned whole = ~open & ((1U << count) - 1);
      UNROLLED for (int slot = 0; slot < FAN; slot++) { // writing both saves a branch
        next[opened] = index * FAN + slot;
        lists.nodes[lists.node_count] = &level[index].center[0][slot];
        opened += open >> slot & 1, lists.node_count += whole >> slot & 1;
      }
    }
    i64 *done = lists.blocks;
    lists.blocks = next, lists.block_count = opened, next = done;
    level -= below;
  }
  return lists;
}

ALWAYS_INLINE void repel_from_node(repelled *targets, const real *node, int c) {
  map_point center = {{node[0], node[FAN], node[2 * FAN]}};
  UNROLLED for (int v = 0; v < REPELLED_VECTORS; v++) {
    repel_from(targets + v, center, vsplat(node[offsetof(tree_block, mass) / sizeof(real)]), c);
  }
}

// For the points that fill the registers, from the `first` in order.
ALWAYS_INLINE void repel_points(const tree_job *job, const source_lists *lists, i64 first, int c) {
  const i64 *order = accel_array_data(job->args->order);
  real *pushes = accel_array_data(job->args->pushes);
  real *crowding = accel_array_data(job->args->crowding);
  i64 n = job->args->n;
  repelled targets[REPELLED_VECTORS];
  UNROLLED for (int v = 0; v < REPELLED_VECTORS; v++) {
    i64 node = first + v * LANES < n ? first + v * LANES : first;
    // The crowding starts at -1, since each point is among its own sources.
    targets[v] = start_repelled(&job->tree[node / FAN].center[0][node % FAN], FAN, -1, c);
  }
  for (i64 i = 0; i < lists->node_count; i++) repel_from_node(targets, lists->nodes[i], c);
  for (i64 i = 0; i < lists->block_count; i++) {
    const real *points = job->tree[lists->blocks[i]].center[0];
    _Pragma("GCC unroll 1") for (int slot = 0; slot < FAN; slot++) {
      repel_from_node(targets, points + slot, c);
    }
  }
  repelled_sums sums;
  unpack_repelled(targets, &sums, c);
  for (i64 i = 0; i < accel_min(REPELLED_POINTS, n - first); i++) {
    i64 row = order[first + i] - 1;
    for (int axis = 0; axis < c; axis++) pushes[row * c + axis] = sums.push[axis][i];
    crowding[row] = sums.crowding[i];
  }
}

ALWAYS_INLINE void repel_group(const tree_job *job, i64 first, void *scratch, int c) {
  i64 end = accel_min(first + GROUP_POINTS, job->args->n);
  map_box box;
  for (int axis = 0; axis < c; axis++) {
    real low = (real)INFINITY, high = -low;
    for (i64 node = first; node < end; node++) {
      real at = job->tree[node / FAN].center[axis][node % FAN];
      low = at < low ? at : low, high = at > high ? at : high;
    }
    box.low.at[axis] = low, box.high.at[axis] = high;
  }
  source_lists lists = list_sources(job, &box, scratch, c);
  for (; first < end; first += REPELLED_POINTS) repel_points(job, &lists, first, c);
}

static void repel_chunk(const void *data, accel_chunk chunk) {
  const tree_job *job = data;
  for (i64 first = chunk.begin; first < chunk.end; first += GROUP_POINTS) {
    if (job->args->c == 2)
      repel_group(job, first, chunk.scratch, 2);
    else
      repel_group(job, first, chunk.scratch, 3);
  }
}

CPU_OP(tsne_repel_by_tree) {
  ACCEL_TRY(tsne_check_axes(args->c));
  i64 n = args->n;
  int top = top_level(n);
  ACCEL_SCOPED_ARRAY(blocks);
  ACCEL_TRY(accel_vector_new(accel_cpu(), ACCEL_U8,
                             level_start(n, top + 1) * (i64)sizeof(tree_block), &blocks));
  tree_job job = {args, accel_array_data(&blocks), 0};
  for (int level = 0; level <= top; level++) {
    job.level = level;
    ACCEL_TRY(
        accel_parallel_for(level_blocks(n, level) * FAN, NODES_PER_CHUNK, 0, build_chunk, &job));
  }
  return accel_parallel_for(n, GROUPS_PER_CHUNK * GROUP_POINTS,
                            3 * list_length(n) * (i64)sizeof(i64), repel_chunk, &job);
}
