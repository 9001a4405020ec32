#include "gpu/distance/tile.clh"

KERNEL void euclidean_distances(ARRAY(const real, x), ARRAY(const real, y), ARRAY(real, distances),
                                i64 n, i64 m, i64 d) {
  SEEK(x), SEEK(y), SEEK(distances);
  LOCAL_STORAGE tile_stage stage;
  i64 across = (m + TILE - 1) / TILE;
  tile_side rows = side_of(x, group_x() / across * TILE, n);
  tile_side columns = side_of(y, group_x() % across * TILE, m);
  patch squares;
  fold_tile(FOLD_SQUARES, &stage, rows, columns, d, 2, &squares);
  FOR_PATCH(i, j) {
    i64 row = rows.first + patch_a(i), column = columns.first + patch_b(j);
    if (row < n && column < m) distances[row * m + column] = sqrt(squares.at[i][j]);
  }
}

KERNEL void unit_rows(ARRAY(const real, x), ARRAY(real, units), i64 n, i64 d, i64 width) {
  SEEK(x), SEEK(units);
  FOR_EACH(i, n) {
    unit_scale scale = unit_scale_of(x + i * d, d);
    for (i64 f = 0; f < width; f++) units[i * width + f] = unit_element(x + i * d, d, scale, f);
  }
}
