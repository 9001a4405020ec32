// The factorisations that give a triangle: Cholesky and QR.
#include "gpu/linalg/solver.h"

GPU_OP(cholesky) {
  SOLVER_OR_HOST(cholesky, true);
  int part = args->lower ? LOWER_TRIANGLE : UPPER_TRIANGLE;
  ACCEL_SCOPED_ARRAY(a);
  ACCEL_TRY(columns_from(gpu, args->a, part, &a, args->failed));
  if (*args->failed) return ACCEL_OK;
  ACCEL_TRY(solver_run(gpu, (accel_plugin_solve){ACCEL_POTRF, .lower = args->lower},
                       (solver_operands){&a}, args->failed));
  return copy_matrices(gpu, args->factor, &a, part); // the other triangle was its workspace
}

GPU_OP(qr) {
  int reflectors = (int)accel_min(args->m, args->n);
  SOLVER_OR_HOST(qr, args->inner >= reflectors && args->inner <= args->m &&
                         (args->q_columns == 0 || args->q_columns == args->inner));
  accel_dtype type = args->a->dtype;
  ACCEL_SCOPED_ARRAY(packed);
  ACCEL_SCOPED_ARRAY(scales);
  ACCEL_TRY(columns_new(args->a, type, args->m, accel_max(args->n, args->q_columns), &packed));
  ACCEL_TRY(columns_new(args->a, type, reflectors, 1, &scales));
  ACCEL_TRY(copy_matrices(gpu, &packed, args->a, WHOLE_MATRIX));
  solver_operands operands = {&packed, .vector = &scales};
  ACCEL_TRY(solver_run(gpu, (accel_plugin_solve){ACCEL_GEQRF, .n = (int)args->n}, operands, NULL));
  ACCEL_TRY(copy_matrices(gpu, args->r, &packed, UPPER_TRIANGLE));
  if (args->q_columns == 0) return ACCEL_OK;
  accel_plugin_solve form_q = {ACCEL_ORGQR, .n = (int)args->q_columns, .k = reflectors};
  ACCEL_TRY(solver_run(gpu, form_q, operands, NULL));
  return copy_matrices(gpu, args->q, &packed, WHOLE_MATRIX);
}
