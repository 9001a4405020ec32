// One strided matrix in host memory, of a type known only at run time.
#pragma once

#include "core/array.h"

typedef struct {
  accel_dtype type;
  u8 *data;
  i64 rows, columns, row_step, column_step; // steps are in elements
} host_matrix;

// A matrix of an array of shape "batch rows columns".
static inline host_matrix matrix_at(const accel_array *stack, i64 index) {
  u8 *first = accel_array_data(stack);
  return (host_matrix){
      stack->dtype,      first + index * stack->strides[0] * element_size(stack->dtype),
      stack->shape[1],   stack->shape[2],
      stack->strides[1], stack->strides[2]};
}

static inline host_matrix matrix_transposed(host_matrix a) {
  return (host_matrix){a.type, a.data, a.columns, a.rows, a.column_step, a.row_step};
}

static inline u8 *matrix_cell(host_matrix a, i64 row, i64 column) {
  return a.data + (row * a.row_step + column * a.column_step) * element_size(a.type);
}

static inline host_matrix matrix_block(host_matrix a, i64 row, i64 column, i64 rows, i64 columns) {
  return (host_matrix){a.type,       matrix_cell(a, row, column), rows, columns, a.row_step,
                       a.column_step};
}

// Copies as many rows and columns as both have.
void matrix_copy(host_matrix target, host_matrix source);

// These take a matrix with a step of 1 along one of its axes.
void matrix_clear(host_matrix a);
void matrix_keep_triangle(host_matrix a, bool lower);
void matrix_set_identity(host_matrix a);
bool matrix_is_finite(host_matrix a);
