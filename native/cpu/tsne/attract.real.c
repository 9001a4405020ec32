// The pull along the links of the graph, a vector of links at a time.
#include "cpu/elementwise/vector.h"
#include "cpu/tsne/map.h"

enum { LINKS_PER_CHUNK = 1 << 15 };

ALWAYS_INLINE point_lanes gather_points(const real *y, const i32 *columns, int c) {
  point_lanes points;
  int gathered = 0;
#if REAL_BITS == 32 && VECTOR_BYTES == 32 && __has_builtin(__builtin_shufflevector)
  double pairs[LANES]; // two axes are one load, and in these lanes one shuffle parts each
  UNROLLED for (int i = 0; i < LANES; i++) {
    memcpy(&pairs[i], y + c * ((i64)columns[i] - 1), sizeof *pairs);
  }
  vreal a = (vreal)(vaccum){pairs[0], pairs[1], pairs[4], pairs[5]};
  vreal b = (vreal)(vaccum){pairs[2], pairs[3], pairs[6], pairs[7]};
  points.at[gathered++] = __builtin_shufflevector(a, b, 0, 2, 8, 10, 4, 6, 12, 14);
  points.at[gathered++] = __builtin_shufflevector(a, b, 1, 3, 9, 11, 5, 7, 13, 15);
#endif
  UNROLLED for (int axis = gathered; axis < c; axis++) {
    vreal values = {0};
    UNROLLED for (int i = 0; i < LANES; i++) values[i] = y[c * ((i64)columns[i] - 1) + axis];
    points.at[axis] = values;
  }
  return points;
}

typedef struct {
  point_lanes pull;
  vreal cost;
} link_sums;

ALWAYS_INLINE void add_links(link_sums *sums, map_point own, point_lanes others, vreal p, int c,
                             bool with_cost) {
  point_lanes gap;
  UNROLLED for (int axis = 0; axis < c; axis++) gap.at[axis] = own.at[axis] - others.at[axis];
  vreal alike = vsimilarity(&gap, c), strength = p * alike, tiny = vsplat(REAL_TINY);
  UNROLLED for (int axis = 0; axis < c; axis++) sums->pull.at[axis] += strength * gap.at[axis];
  if (with_cost) sums->cost += p * vlog(vmax(tiny, p) / vmax(tiny, alike));
}

ALWAYS_INLINE real add_lanes(vreal values) {
  real total = 0;
  UNROLLED for (int lane = 0; lane < LANES; lane++) total += values[lane];
  return total;
}

ALWAYS_INLINE void attract_rows(const accel_tsne_attract_args *args, accel_chunk chunk, int c,
                                bool with_cost) {
  const real *y = accel_array_data(args->y), *p = accel_array_data(args->p);
  const i64 *starts = accel_array_data(args->starts);
  const i32 *columns = accel_array_data(args->columns);
  real *pulls = accel_array_data(args->pulls), *costs = accel_optional_data(args->costs);
  for (i64 row = chunk.begin; row < chunk.end; row++) {
    map_point own = point_of(y, args->first - 1 + row, c);
    link_sums sums = {0};
    i64 link = starts[row], end = starts[row + 1];
    for (; link + LANES <= end; link += LANES)
      add_links(&sums, own, gather_points(y, columns + link, c), vload(p + link), c, with_cost);
    if (link < end && end >= LANES) { // the last vector steps back over links that it masks
      vint is_new = lane_numbers() >= (lane_int)(LANES - (end - link));
      vreal masked = (vreal)((vint)vload(p + end - LANES) & is_new);
      add_links(&sums, own, gather_points(y, columns + end - LANES, c), masked, c, with_cost);
    } else if (link < end) {
      i32 padded[LANES];
      vreal masked = {0};
      for (int i = 0; i < LANES; i++) padded[i] = columns[accel_min(link + i, end - 1)];
      for (int i = 0; i < end - link; i++) masked[i] = p[link + i];
      add_links(&sums, own, gather_points(y, padded, c), masked, c, with_cost);
    }
    for (int axis = 0; axis < c; axis++) pulls[row * c + axis] = add_lanes(sums.pull.at[axis]);
    if (with_cost) costs[row] = add_lanes(sums.cost);
  }
}

static void attract_chunk(const void *data, accel_chunk chunk) {
  const accel_tsne_attract_args *args = data;
  if (args->costs)
    args->c == 2 ? attract_rows(args, chunk, 2, true) : attract_rows(args, chunk, 3, true);
  else
    args->c == 2 ? attract_rows(args, chunk, 2, false) : attract_rows(args, chunk, 3, false);
}

CPU_OP(tsne_attract) {
  ACCEL_TRY(tsne_check_links(args));
  i64 rows = accel_divide_up(LINKS_PER_CHUNK, args->links / args->edges + 1);
  return accel_parallel_for(args->rows, rows, 0, attract_chunk, args);
}
