// The functions whose cost is all in moving their operands.
#include "gpu/elementwise/elements.clh"

FUNCTION void read_batch(GLOBAL const u8 *data, const operand_form *form, i64 first, i64 count,
                         element batch[MAP_BATCH]) {
  UNROLL
  for (int k = 0; k < MAP_BATCH; k++) {
    i64 i = first + k * GROUP_SIZE;
    batch[k] = data && i < count ? ((GLOBAL const element *)data)[i] : scalar_of(form);
  }
}

// For operands that are scalars, or contiguous and of the working type. So is the target, or bool.
KERNEL void map_dense(MAP_ARGUMENTS) {
  SEEK_OPERANDS;
  i64 tile = MAP_BATCH * GROUP_SIZE;
  for (i64 first = group_x() * tile + thread_id(); first < count; first += groups_x() * tile) {
    element x[MAP_BATCH], y[MAP_BATCH], z[MAP_BATCH];
    read_batch(a, &a_form, first, count, x);
    read_batch(b, &b_form, first, count, y);
    read_batch(c, &c_form, first, count, z);
    UNROLL
    for (int k = 0; k < MAP_BATCH; k++) {
      i64 i = first + k * GROUP_SIZE;
      element value = map_cheap((int)function, x[k], y[k], z[k]);
      if (i < count && target_form.type == ACCEL_BOOL) target[i] = value != 0;
      if (i < count && target_form.type != ACCEL_BOOL) ((GLOBAL element *)target)[i] = value;
    }
  }
}

KERNEL void map_strided(MAP_ARGUMENTS) {
  SEEK_OPERANDS;
  FOR_EACH(i, count) {
    write_result(target, &target_form, i,
                 map_cheap((int)function, read_operand(a, &a_form, i), read_operand(b, &b_form, i),
                           read_operand(c, &c_form, i)));
  }
}
