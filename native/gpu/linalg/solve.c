// Linear systems, inverses and determinants.
#include "gpu/linalg/solver.h"

#include <limits.h>

static accel_status factorise(accel_gpu *gpu, const accel_array *a, accel_array *lu,
                              accel_array *swaps, int64_t *failed) {
  ACCEL_TRY(columns_from(gpu, a, WHOLE_MATRIX, lu, NULL));
  ACCEL_TRY(columns_new(a, ACCEL_I64, a->shape[1], 1, swaps));
  return solver_run(gpu, (accel_plugin_solve){ACCEL_GETRF}, (solver_operands){lu, .vector = swaps},
                    failed);
}

// No b stands for the identity.
static accel_status solve_into(accel_gpu *gpu, const accel_array *a, const accel_array *b,
                               const accel_array *x, int64_t *failed) {
  ACCEL_SCOPED_ARRAY(lu);
  ACCEL_SCOPED_ARRAY(swaps);
  ACCEL_SCOPED_ARRAY(columns);
  ACCEL_TRY(factorise(gpu, a, &lu, &swaps, failed));
  if (*failed) return ACCEL_OK;
  ACCEL_TRY(columns_new(x, x->dtype, x->shape[1], x->shape[2], &columns));
  ACCEL_TRY(copy_matrices(gpu, &columns, b, WHOLE_MATRIX));
  ACCEL_TRY(solver_run(gpu, (accel_plugin_solve){ACCEL_GETRS, .k = (int)x->shape[2]},
                       (solver_operands){&lu, &columns, .vector = &swaps}, NULL));
  return copy_matrices(gpu, x, &columns, WHOLE_MATRIX);
}

GPU_OP(solve) {
  SOLVER_OR_HOST(solve, args->k > 0 && args->k <= INT_MAX);
  return solve_into(gpu, args->a, args->b, args->x, args->failed);
}

GPU_OP(matrix_inverse) {
  SOLVER_OR_HOST(matrix_inverse, true);
  return solve_into(gpu, args->a, NULL, args->inverse, args->failed);
}

static accel_status read_diagonals(accel_gpu *gpu, const accel_array *stack,
                                   const accel_array *swaps, const accel_array *diagonals,
                                   const accel_array *flaws) {
  stack_layout from = layout_of(stack);
  return GPU_LAUNCH(gpu, matrices_kernel("read_diagonals"), grid_over(from.batch * from.rows),
                    ARRAY_ARG(stack), ARRAY_ARG(swaps), ARRAY_ARG(diagonals), ARRAY_ARG(flaws),
                    STRUCT_ARG(from));
}

GPU_OP(solve_triangular) {
  SOLVER_OR_HOST(solve_triangular, args->k > 0 && args->k <= INT_MAX);
  ACCEL_SCOPED_ARRAY(flaws);
  ACCEL_SCOPED_ARRAY(a);
  ACCEL_SCOPED_ARRAY(x);
  *args->failed = 0;
  if (!args->unit_diagonal) {
    ACCEL_TRY(flaws_new(gpu, args->batch, &flaws));
    ACCEL_TRY(read_diagonals(gpu, args->a, NULL, NULL, &flaws));
    ACCEL_TRY(first_flaw(&flaws, args->failed));
    if (*args->failed) return ACCEL_OK;
  }
  ACCEL_TRY(columns_from(gpu, args->a, WHOLE_MATRIX, &a, NULL));
  ACCEL_TRY(columns_from(gpu, args->b, WHOLE_MATRIX, &x, NULL));
  accel_plugin_solve call = {ACCEL_TRSM, .k = (int)args->k, .lower = args->lower,
                             .unit_diagonal = args->unit_diagonal};
  ACCEL_TRY(solver_run(gpu, call, (solver_operands){&a, &x}, NULL));
  return copy_matrices(gpu, args->x, &x, WHOLE_MATRIX);
}

GPU_OP(lu_pivots) {
  SOLVER_OR_HOST(lu_pivots, true);
  ACCEL_SCOPED_ARRAY(lu);
  ACCEL_SCOPED_ARRAY(swaps);
  ACCEL_TRY(factorise(gpu, args->a, &lu, &swaps, NULL));
  return read_diagonals(gpu, &lu, &swaps, args->pivots, NULL);
}

// The pivots are few next to the matrices that they came from.
GPU_OP(pivot_product) {
  return gpu_run_on_host(gpu, ACCEL_OP_pivot_product, args);
}
