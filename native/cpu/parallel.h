// The one way to use threads. Chunks are fixed by the caller, never by the thread count, so partial
// results that are combined in chunk order do not depend on it.
#pragma once

#include "core/status.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
  int64_t index, begin, end;
  void *scratch; // the running thread's own, aligned for any vector
} accel_chunk;

typedef void (*accel_task)(const void *job, accel_chunk chunk);

// Runs `task` on [0, total) in pieces of `chunk_size`, checking for an interrupt before each.
// BLAS calls made by a task run on its thread alone.
accel_status accel_parallel_for(int64_t total, int64_t chunk_size, int64_t scratch_bytes,
                                accel_task task, const void *job);

// A chunk size of at least `smallest` that cuts `total` into at most `most_chunks`.
int64_t accel_chunk_size(int64_t total, int64_t smallest, int64_t most_chunks);

// Starting the threads takes several milliseconds, which a short script should not wait for. This
// is false until the arithmetic asked about so far would have taken as long.
bool accel_threads_would_pay(double operations);
