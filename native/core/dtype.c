#include "core/dtype.h"

const char *const accel_dtype_names[ACCEL_DTYPE_COUNT + 1] = {
    [ACCEL_F32] = "f32", [ACCEL_F64] = "f64",   [ACCEL_I32] = "i32", [ACCEL_I64] = "i64",
    [ACCEL_U8] = "u8",   [ACCEL_BOOL] = "bool", [ACCEL_C64] = "c64", [ACCEL_C128] = "c128",
};
