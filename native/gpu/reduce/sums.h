#pragma once

#include "gpu/runtime/launch.h"

// Makes `totals`: the weighted total of each `block` values, as `accum`.
accel_status gpu_sum_blocks(accel_gpu *gpu, const accel_array *values, const accel_array *weights,
                            int64_t block, accel_array *totals);
