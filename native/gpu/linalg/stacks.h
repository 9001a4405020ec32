// Arrays of shape "batch rows columns", as the kernels and the plug-ins take them.
#pragma once

#include "gpu/linalg/shape.h"
#include "gpu/runtime/launch.h"

static inline stack_layout layout_of(const accel_array *stack) {
  return (stack_layout){stack->dtype,      stack->shape[0],   stack->shape[1],  stack->shape[2],
                        stack->strides[0], stack->strides[1], stack->strides[2]};
}

// A view that holds no reference of its own.
static inline accel_array transpose_of(const accel_array *stack) {
  accel_array view = *stack;
  for (int axis = 1; axis <= 2; axis++) {
    view.shape[axis] = stack->shape[3 - axis];
    view.strides[axis] = stack->strides[3 - axis];
  }
  return view;
}

static inline accel_plugin_type plugin_type(accel_dtype type) {
  return (accel_plugin_type){element_part(type) == ACCEL_F64, element_is_complex(type)};
}
