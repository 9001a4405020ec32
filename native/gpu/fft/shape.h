// What the launch code and the kernels of this family agree on.
#pragma once

#include "math/portable.h"

enum { DIVIDE_BY_ONE, DIVIDE_BY_ROOT, DIVIDE_BY_N };

// Lines of `length` points, `outer` by `inner` of them. Steps are in elements of `type`.
typedef struct {
  i64 type, outer, length, inner, outer_step, step, inner_step;
} line_layout;
