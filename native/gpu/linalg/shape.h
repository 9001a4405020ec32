// What the launch code and the kernels of this family agree on.
#pragma once

#include "math/portable.h"

// The side of a group's square of an integer product.
enum { PRODUCT_TILE = 16 };

enum { WHOLE_MATRIX, LOWER_TRIANGLE, UPPER_TRIANGLE };

// A strided stack of matrices; steps are in elements.
typedef struct {
  i64 type, batch, rows, columns, batch_step, row_step, column_step;
} stack_layout;
