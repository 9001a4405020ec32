#include "core/dtype.h"

#include <string.h>

const char *const accel_dtype_names[ACCEL_DTYPE_COUNT + 1] = {
    [ACCEL_F32] = "f32", [ACCEL_F64] = "f64", [ACCEL_I32] = "i32",
    [ACCEL_I64] = "i64", [ACCEL_U8] = "u8",   [ACCEL_BOOL] = "bool",
};

bool accel_dtype_find(const char *name, accel_dtype *dtype) {
  for (int i = 0; i < ACCEL_DTYPE_COUNT; i++) {
    if (strcmp(name, accel_dtype_names[i]) != 0) continue;
    *dtype = (accel_dtype)i;
    return true;
  }
  return false;
}
