#include "gpu/runtime/group.clh"
#include "math/element.h"
#include "math/layout.h"

KERNEL void copy_elements(ARRAY(u8, target), ARRAY(const u8, source), i64 target_type,
                          i64 source_type, i64 count, copy_layout layout) {
  SEEK(target), SEEK(source);
  FOR_EACH(i, count) {
    copy_position at = copy_locate(&layout, i);
    if (target_type == source_type)
      move_element(target, at.target, source, at.source, (int)target_type);
    else
      convert_element(target, (int)target_type, at.target, source, (int)source_type, at.source);
  }
}

KERNEL void zero_elements(ARRAY(u8, target), i64 type, i64 count) {
  SEEK(target);
  FOR_EACH(i, count) store_zero(target, (int)type, i);
}

KERNEL void take_rows(ARRAY(const u8, x), ARRAY(const i64, indices), ARRAY(u8, rows), i64 type,
                      i64 n, i64 width, i64 count) {
  SEEK(x), SEEK(indices), SEEK(rows);
  FOR_EACH(i, count) {
    i64 row = row_named(indices[i / width], n);
    if (row < 0)
      store_zero(rows, (int)type, i);
    else
      move_element(rows, i, x, row * width + i % width, (int)type);
  }
}

KERNEL void first_bad_index(ARRAY(const i64, indices), ARRAY(i64, positions), i64 m, i64 n) {
  SEEK(indices), SEEK(positions);
  LOCAL_STORAGE i64 scratch[GROUP_SIZE];
  i64 position = I64_MAX;
  FOR_EACH(i, m) {
    if (row_named(indices[i], n) < 0) position = smaller(position, i);
  }
  position = group_first(position, scratch);
  if (thread_id() == 0) positions[group_x()] = position;
}
