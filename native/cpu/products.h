// BLAS on matrices of any real or complex type. Results lie by rows.
#pragma once

#include "cpu/matrix.h"

// Whether BLAS can read the matrix where it lies, by rows or by columns.
bool blas_can_read(host_matrix a);

// product = a b.
void blas_multiply(host_matrix product, host_matrix a, host_matrix b);

// The lower triangle of product = a a', with no conjugate.
void blas_multiply_by_transpose(host_matrix product, host_matrix a);

// Replaces b by x in a x = b.
void blas_solve_triangular(host_matrix a, host_matrix b, bool lower, bool unit_diagonal);
