#include "gpu/svm/arguments.h"
#include "math/svm_probability.h"

static gpu_kernel kernel(const char *name, const accel_array *reals) {
  return (gpu_kernel){"svm/classes", name, reals->dtype};
}

GPU_OP(svm_pose) {
  REQUIRE_WIDE(gpu, args->duals, args->residuals);
  return GPU_LAUNCH(gpu, kernel("svm_pose", args->bounds), grid_over(args->problems * args->length),
                    ARRAY_ARG(args->duals), ARRAY_ARG(args->residuals), ARRAY_ARG(args->contests),
                    ARRAY_ARG(args->order), ARRAY_ARG(args->folds), ARRAY_ARG(args->weights),
                    ARRAY_ARG(args->rows), ARRAY_ARG(args->bounds), INTEGER_ARG(args->m),
                    INTEGER_ARG(args->problems), INTEGER_ARG(args->length), REAL_ARG(args->cost));
}

GPU_OP(svm_collect) {
  REQUIRE_WIDE(gpu, args->duals, args->residuals);
  return GPU_LAUNCH(gpu, kernel("svm_collect", args->coefficients),
                    grid_over(args->problems * args->length), ARRAY_ARG(args->coefficients),
                    ARRAY_ARG(args->margins), ARRAY_ARG(args->contests), ARRAY_ARG(args->folds),
                    ARRAY_ARG(args->duals), ARRAY_ARG(args->residuals), ARRAY_ARG(args->intercepts),
                    INTEGER_ARG(args->rivals), INTEGER_ARG(args->m), INTEGER_ARG(args->problems),
                    INTEGER_ARG(args->length));
}

GPU_OP(svm_sigmoids) {
  return GPU_LAUNCH(gpu, kernel("svm_sigmoids", args->margins), grid_of(args->problems, 1, 1),
                    ARRAY_ARG(args->margins), ARRAY_ARG(args->contests), ARRAY_ARG(args->slopes),
                    ARRAY_ARG(args->offsets), INTEGER_ARG(args->rivals), INTEGER_ARG(args->m));
}

GPU_OP(svm_vote) {
  if (!has_every_pair(args->pairs, args->classes))
    return accel_fail(ACCEL_INVALID, "svm_vote: each pair of classes needs a decision");
  return GPU_LAUNCH(gpu, kernel("svm_vote", args->decisions), grid_over(args->n),
                    ARRAY_ARG(args->decisions), ARRAY_ARG(args->scores), ARRAY_ARG(args->winners),
                    INTEGER_ARG(args->n), INTEGER_ARG(args->pairs), INTEGER_ARG(args->classes),
                    INTEGER_ARG(args->break_ties));
}

GPU_OP(svm_couple) {
  if (!has_every_pair(args->pairs, args->classes))
    return accel_fail(ACCEL_INVALID, "svm_couple: each pair of classes needs a decision");
  int64_t height = coupling_size(args->pairs, args->classes);
  gpu_grid grid = grid_over(accel_min(args->n, SCRATCH_ELEMENTS / height + 1));
  int64_t columns = accel_min(args->n, grid.groups[0] * ACCEL_GROUP_SIZE);
  ACCEL_SCOPED_ARRAY(scratch);
  ACCEL_TRY(gpu_accum_new(gpu, height * columns, &scratch));
  return GPU_LAUNCH(gpu, kernel("svm_couple", args->decisions), grid, ARRAY_ARG(args->decisions),
                    ARRAY_ARG(args->slopes), ARRAY_ARG(args->offsets), ARRAY_ARG(&scratch),
                    ARRAY_ARG(args->probabilities), INTEGER_ARG(args->n), INTEGER_ARG(args->pairs),
                    INTEGER_ARG(args->classes), INTEGER_ARG(columns));
}
