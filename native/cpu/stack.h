// Runs LAPACK's work on each matrix of a stack. Threads share the matrices of a long stack, and
// otherwise join in on one large matrix at a time.
#pragma once

#include "cpu/factorise.h"

typedef struct {
  accel_dtype type;
  u8 *next;
  lapack_workspace spaces[2];
} stack_scratch;

// Gives an `info`, as in factorise.h.
typedef int (*stack_task)(const void *args, i64 index, stack_scratch *scratch);

typedef struct {
  const accel_array *a; // of shape "batch m n"
  i64 other_columns;    // of a right-hand side, or the side of a square result
  i64 scratch_elements; // the sum of what the task takes
  stack_task task;
  const void *args;
} stack_job;

// `failed` is as ops/linalg.def describes it, and may be NULL.
accel_status stack_run(stack_job job, int64_t *failed);

// Refuses a type that is neither real nor complex.
accel_status stack_check_type(const accel_array *a);

// Takes a column-major matrix, or a vector of elements or anything smaller, from the scratch.
host_matrix scratch_matrix(stack_scratch *scratch, i64 rows, i64 columns);
void *scratch_vector(stack_scratch *scratch, i64 length);

// Takes a column-major copy.
host_matrix scratch_copy(stack_scratch *scratch, host_matrix source);
