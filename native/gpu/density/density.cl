#include "gpu/density/boxes.clh"
#include "gpu/density/tiles.clh"
#include "math/density_grid.h"

KERNEL void density_cells(ARRAY(const real, x), ARRAY(const i64, columns), ARRAY(const real, knots),
                          ARRAY(const real, places), ARRAY(i64, cells), i64 n, i64 d, i64 axes,
                          i64 count, i64 bits) {
  SEEK(x), SEEK(columns), SEEK(knots), SEEK(places), SEEK(cells);
  FOR_EACH(row, n) {
    u64 cell = 0;
    for (i64 axis = 0; axis < axes; axis++) {
      real value = x[row * d + index_among(columns[axis], d)];
      i64 at = axis * count;
      for (i64 span = count - 1; span > 1; span -= span / 2)
        at = narrow_knots(knots, at, span, value);
      u32 along = cell_after(knots, places, at, (int)bits, value);
      cell |= spread_bits(along, (int)bits, (int)axes) << axis;
    }
    cells[row] = (i64)cell;
  }
}

KERNEL void density_boxes(ARRAY(const real, x), ARRAY(const i64, order), ARRAY(real, boxes),
                          box_tree tree, i64 level) {
  SEEK(x), SEEK(order), SEEK(boxes);
  FOR_EACH(i, items_at(tree.n, level + 1) * tree.d * FAN) {
    fill_box(&tree, x, order, boxes, level, i / FAN / tree.d * FAN + i % FAN, i / FAN % tree.d);
  }
}

KERNEL void density_mark(ARRAY(i32, labels), ARRAY(i32, marks), density_plan plan, i64 level) {
  SEEK(labels), SEEK(marks);
  density_job job = {plan, 0, 0, labels, marks, 0, 0, 0, 0, 0, 0, 0};
  FOR_EACH(item, items_at(plan.marked, level + 1) * FAN) mark_item(&job, level, item);
}

#define SWEEP_PARAMETERS                                                                           \
  ARRAY(const real, data), ARRAY(const real, weights), ARRAY(i32, labels), ARRAY(i32, marks),      \
      density_plan plan, real surely, real never, accum limit, accum scale, accum p, accum least,  \
      accum enough

#define SWEEP_JOB(job)                                                                             \
  SEEK(data), SEEK(weights), SEEK(labels), SEEK(marks);                                            \
  density_job job = {plan,  data,  weights, labels, marks, surely,                                 \
                     never, limit, scale,   p,      least, enough}

ROOMY_KERNEL void density_walk(SWEEP_PARAMETERS) {
  SWEEP_JOB(job);
  FOR_EACH(i, walk_count(&plan)) {
    walk_from_row(&job, (int)plan.goal, plan.first + i * row_step(&plan));
  }
}

ROOMY_KERNEL void density_tiles(SWEEP_PARAMETERS) {
  SWEEP_JOB(job);
  LOCAL_STORAGE tile_storage shared;
  sweep_tiles(&job, &shared);
}
