// Eigenvalues, singular values and least squares.
#include "core/transfer.h"
#include "gpu/linalg/solver.h"

GPU_OP(eigh) {
  SOLVER_OR_HOST(eigh, args->vector_count == 0 || args->vector_count == args->n);
  ACCEL_SCOPED_ARRAY(a);
  ACCEL_SCOPED_ARRAY(values);
  ACCEL_TRY(
      columns_from(gpu, args->a, args->lower ? LOWER_TRIANGLE : UPPER_TRIANGLE, &a, args->failed));
  if (*args->failed) return ACCEL_OK;
  ACCEL_TRY(columns_new(&a, element_part(a.dtype), args->n, 1, &values));
  accel_plugin_solve call = {ACCEL_SYEVD, .lower = args->lower,
                             .job = args->vector_count ? 'A' : 'N'};
  ACCEL_TRY(solver_run(gpu, call, (solver_operands){&a, .vector = &values}, args->failed));
  ACCEL_TRY(copy_values(gpu, args->values, &values));
  return copy_matrices(gpu, args->vectors, &a, WHOLE_MATRIX);
}

static accel_status svd_of_tall(accel_gpu *gpu, const accel_svd_args *args, const accel_array *tall,
                                const accel_array *left, const accel_array *right) {
  int64_t m = tall->shape[1], n = tall->shape[2], across = left->shape[2];
  ACCEL_SCOPED_ARRAY(a);
  ACCEL_SCOPED_ARRAY(u);
  ACCEL_SCOPED_ARRAY(values);
  ACCEL_SCOPED_ARRAY(vh);
  ACCEL_TRY(columns_from(gpu, tall, WHOLE_MATRIX, &a, args->failed));
  if (*args->failed) return ACCEL_OK;
  ACCEL_TRY(columns_new(&a, a.dtype, m, across, &u));
  ACCEL_TRY(columns_new(&a, element_part(a.dtype), n, 1, &values));
  ACCEL_TRY(columns_new(&a, a.dtype, n, right->shape[1], &vh));
  accel_plugin_solve call = {ACCEL_GESVD, .job = (char)(across == 0   ? 'N'
                                                        : across == m ? 'A'
                                                                      : 'S')};
  ACCEL_TRY(solver_run(gpu, call, (solver_operands){&a, &u, &vh, &values}, args->failed));
  ACCEL_TRY(copy_values(gpu, args->values, &values));
  ACCEL_TRY(copy_matrices(gpu, left, &u, WHOLE_MATRIX));
  return copy_matrices(gpu, right, &vh, WHOLE_MATRIX);
}

// The solver takes no wide matrix. But a' = vh' s u', with no conjugates.
GPU_OP(svd) {
  int64_t across = args->u_columns, down = args->vh_rows;
  SOLVER_OR_HOST(svd, args->k == accel_min(args->m, args->n) &&
                          (across == down ? across == 0 || across == args->k
                                          : across == args->m && down == args->n));
  if (args->m >= args->n) return svd_of_tall(gpu, args, args->a, args->u, args->vh);
  accel_array a = transpose_of(args->a), u = transpose_of(args->u), vh = transpose_of(args->vh);
  return svd_of_tall(gpu, args, &a, &vh, &u);
}

static accel_status count_rank(const accel_array *values, double rcond, int64_t *rank) {
  ACCEL_SCOPED_ARRAY(on_host);
  ACCEL_TRY(accel_array_copy_to(values, accel_cpu(), &on_host));
  const u8 *data = accel_array_data(&on_host);
  int part = element_part(values->dtype), step = element_is_complex(values->dtype) ? 2 : 1;
  double cutoff = rcond * load_real(data, part, 0);
  for (*rank = 0; *rank < values->shape[1] && load_real(data, part, *rank * step) > cutoff;)
    ++*rank;
  return ACCEL_OK;
}

static accel_status conjugate(accel_gpu *gpu, const accel_array *matrix,
                              const accel_array *divisors) {
  int64_t count = accel_array_size(matrix);
  return GPU_LAUNCH(gpu, matrices_kernel("conjugate_columns"), grid_over(count), ARRAY_ARG(matrix),
                    ARRAY_ARG(divisors), INTEGER_ARG(matrix->dtype), INTEGER_ARG(matrix->shape[2]),
                    INTEGER_ARG(count));
}

static accel_status multiply(accel_gpu *gpu, const accel_array *a, const accel_array *b,
                             const accel_array *product) {
  return accel_gpu_matmul(
      gpu, &(accel_matmul_args){1, a->shape[1], a->shape[2], b->shape[2], a, b, product});
}

// x = vh* (u / s)* b, over the singular values that count.
GPU_OP(least_squares) {
  int64_t m = args->m, n = args->n, k = args->k;
  SOLVER_OR_HOST(least_squares, k == accel_min(m, n));
  accel_dtype type = args->a->dtype;
  ACCEL_SCOPED_ARRAY(u);
  ACCEL_SCOPED_ARRAY(vh);
  ACCEL_SCOPED_ARRAY(weights);
  ACCEL_TRY(accel_array_new(&gpu->device, type, 3, (int64_t[]){1, m, k}, &u));
  ACCEL_TRY(accel_array_new(&gpu->device, type, 3, (int64_t[]){1, k, n}, &vh));
  ACCEL_TRY(accel_gpu_svd(
      gpu, &(accel_svd_args){1, m, n, args->a, k, k, k, &u, args->values, &vh, args->failed}));
  if (*args->failed) return ACCEL_OK;
  ACCEL_TRY(count_rank(args->values, args->rcond, args->rank));
  ACCEL_TRY(conjugate(gpu, &u, args->values));
  if (element_is_complex(type)) ACCEL_TRY(conjugate(gpu, &vh, NULL));
  accel_array left = transpose_of(&u), right = transpose_of(&vh);
  left.shape[1] = right.shape[2] = *args->rank;
  ACCEL_TRY(
      accel_array_new(&gpu->device, type, 3, (int64_t[]){1, *args->rank, args->targets}, &weights));
  ACCEL_TRY(multiply(gpu, &left, args->b, &weights));
  return multiply(gpu, &right, &weights, args->x);
}
