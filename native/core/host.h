// Settings of the CPU path. Implemented by native/cpu.
#pragma once

#include "core/status.h"

#include <stdbool.h>

enum { ACCEL_MAX_THREADS = 1024 };

int accel_get_threads(void);
void accel_set_threads(int threads);

// While this is set, the calling thread's factorisations give the same bits at any thread count.
void accel_set_repeatable(bool repeatable);

// The instruction sets that this CPU can run, slowest first; NULL past the last.
const char *accel_runnable_isa(int index);
const char *accel_get_isa(void);
accel_status accel_set_isa(const char *name);

// OpenBLAS's version and options, with the core that it takes this CPU for.
const char *accel_blas_description(void);

// What the user should change about their BLAS, or NULL.
const char *accel_blas_advice(void);
