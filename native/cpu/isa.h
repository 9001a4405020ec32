// Runs an operation with the kernels of the chosen instruction set.
#pragma once

#include "core/call.h"

accel_status accel_cpu_run(const accel_call *call);

// dispatch.c, compiled once for each.
accel_status accel_cpu_run_baseline(const accel_call *call);
accel_status accel_cpu_run_avx2(const accel_call *call);
