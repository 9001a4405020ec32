// The bells, the forces summed exactly, and the step. The approximations join them in one program,
// since each program costs a compilation.
#include "gpu/tsne/grid.clh"
#include "gpu/tsne/shape.h"
#include "gpu/tsne/sums.clh"
#include "gpu/tsne/tree.clh"
#include "math/tsne_bell.h"

KERNEL void tsne_calibrate(ARRAY(const real, distances), ARRAY(real, bells), i64 n, i64 k,
                           accum perplexity) {
  SEEK(distances), SEEK(bells);
  FOR_EACH(row, n) fit_bell(distances + row * k, k, perplexity, bells + row, n);
}

// A team reads one row's links side by side.
KERNEL void tsne_attract(ARRAY(const real, y), ARRAY(const i64, starts), ARRAY(const i32, columns),
                         ARRAY(const real, p), ARRAY(real, pulls), ARRAY(real, costs), i64 first,
                         i64 rows, i64 axes) {
  SEEK(y), SEEK(starts), SEEK(columns), SEEK(p), SEEK(pulls), SEEK(costs);
  LOCAL_STORAGE team_sums shared;
  i64 row = group_x() * TEAMS + thread_id() / TEAM;
  int c = (int)axes;
  force_sums sums = {{{0, 0, 0}}, 0};
  if (row < rows) {
    map_point own = point_of(y, first - 1 + row, c);
    for (i64 link = starts[row] + thread_id() % TEAM, end = starts[row + 1]; link < end;
         link += TEAM) {
      map_point gap = gap_between(own, point_of(y, columns[link] - 1, c));
      real alike = similarity(square_length(gap), c), chance = p[link];
      FOR_AXES(axis) sums.force.at[axis] += chance * alike * gap.at[axis];
      if (costs) sums.scalar += chance * log(fmax(chance, REAL_TINY) / fmax(alike, REAL_TINY));
    }
  }
  store_team_sums(&shared, sums, pulls, costs, rows, c);
}

// A group stages a tile of sources, and each team shares them out for one point.
KERNEL void tsne_repel(ARRAY(const real, y), ARRAY(real, pushes), ARRAY(real, crowding), i64 n,
                       i64 axes) {
  SEEK(y), SEEK(pushes), SEEK(crowding);
  LOCAL_STORAGE team_sums shared;
  LOCAL_STORAGE real tile[MAP_AXES][GROUP_SIZE];
  i64 row = group_x() * TEAMS + thread_id() / TEAM;
  int c = (int)axes;
  map_point own = point_of(y, smaller(row, n - 1), c);
  force_sums sums = {{{0, 0, 0}}, 0};
  for (i64 first = 0; first < n; first += GROUP_SIZE) {
    map_point staged = point_of(y, smaller(first + thread_id(), n - 1), c);
    FOR_AXES(axis) tile[axis][thread_id()] = staged.at[axis];
    group_barrier();
    int count = (int)smaller(GROUP_SIZE, n - first), itself = (int)(row - first);
    for (int i = thread_id() % TEAM; i < count; i += TEAM) {
      map_point source = {{tile[0][i], tile[1][i], tile[2][i]}};
      map_point gap = gap_between(own, source);
      add_repulsion(&sums, gap, square_length(gap), i == itself ? 0 : 1, c);
    }
    group_barrier();
  }
  store_team_sums(&shared, sums, pushes, crowding, n, c);
}

KERNEL void tsne_move(ARRAY(real, y), ARRAY(real, velocity), ARRAY(real, gains), ARRAY(real, pulls),
                      ARRAY(const real, pushes), ARRAY(const real, total), i64 n, i64 c,
                      real exaggeration, real momentum, real rate) {
  SEEK(y), SEEK(velocity), SEEK(gains), SEEK(pulls), SEEK(pushes), SEEK(total);
  descent_pace pace = {exaggeration, momentum, rate};
  FOR_EACH(i, n * c) {
    descend(y + i, velocity + i, gains + i, pulls + i, pushes[i], total[0], (int)c, pace);
  }
}
