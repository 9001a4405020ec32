// Products and sums of blocks of rows, by way of other operations.
#pragma once

#include "core/call.h"
#include "gpu/runtime/launch.h"
#include "math/functions.h"

// Some rows of a contiguous matrix, as a stack of one. It holds no reference.
static inline accel_array stack_of(const accel_array *matrix, int64_t first, int64_t count) {
  int64_t width = matrix->shape[1];
  return (accel_array){matrix->buffer,    matrix->dtype, 3, matrix->offset + first * width,
                       {1, count, width}, {0, width, 1}};
}

static inline accel_array turned(accel_array stack) {
  return (accel_array){stack.buffer,
                       stack.dtype,
                       3,
                       stack.offset,
                       {1, stack.shape[2], stack.shape[1]},
                       {0, 1, stack.strides[1]}};
}

static inline accel_status multiply(accel_array a, accel_array b, accel_array *product) {
  return accel_call_run(&(accel_call){.op = ACCEL_OP_matmul,
                                      .values = {[4] = {.array = &a}, {.array = &b}},
                                      .outputs = {[6] = product}});
}

static inline accel_status combine(accel_array target, int function, const accel_array *a,
                                   const accel_array *b) {
  return accel_call_run(&(accel_call){.op = ACCEL_OP_map,
                                      .values = {{.array = &target},
                                                 {.integer = function},
                                                 {.integer = target.dtype},
                                                 {.array = a},
                                                 {.array = b}}});
}
