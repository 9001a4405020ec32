// These return scalars, so the host has to wait anyway, and does the second stage itself.
#include "core/transfer.h"
#include "gpu/reduce/sums.h"

enum { MAX_PARTS = 512 };

static gpu_kernel kernel(const char *name, const accel_array *values) {
  return (gpu_kernel){"reduce/reduce", name, values->dtype};
}

accel_status gpu_sum_blocks(accel_gpu *gpu, const accel_array *values, const accel_array *weights,
                            int64_t block, accel_array *totals) {
  int64_t n = values->shape[0], blocks = accel_divide_up(n, block);
  ACCEL_TRY(gpu_accum_new(gpu, blocks, totals));
  return GPU_LAUNCH(gpu, kernel("sum_blocks", values), grid_of(blocks, 1, 1), ARRAY_ARG(values),
                    ARRAY_ARG(weights), ARRAY_ARG(totals), INTEGER_ARG(n), INTEGER_ARG(block));
}

GPU_OP(weighted_sum) {
  int64_t block = accel_round_up(args->n / MAX_PARTS + 1, ACCEL_GROUP_SIZE);
  ACCEL_SCOPED_ARRAY(totals);
  ACCEL_TRY(gpu_sum_blocks(gpu, args->values, args->weights, block, &totals));
  double parts[MAX_PARTS];
  ACCEL_TRY(gpu_accum_read(&totals, parts));
  *args->sum = 0;
  for (int64_t part = 0; part < totals.shape[0]; part++) *args->sum += parts[part];
  return ACCEL_OK;
}

// What each group of a search found: some extreme values, and a position or 0.
typedef struct {
  int64_t parts;
  accel_array device_extremes, device_positions;
  double extremes[2 * MAX_PARTS];
  int64_t positions[MAX_PARTS];
} findings;

static void release_findings(findings *found) {
  accel_array_release(&found->device_extremes);
  accel_array_release(&found->device_positions);
}

static accel_status prepare_findings(accel_gpu *gpu, int64_t n, int extremes, findings *found) {
  found->parts = accel_min(accel_divide_up(n, ACCEL_GROUP_SIZE), MAX_PARTS);
  ACCEL_TRY(gpu_accum_new(gpu, extremes * found->parts, &found->device_extremes));
  return accel_vector_new(&gpu->device, ACCEL_I64, found->parts, &found->device_positions);
}

static accel_status read_findings(findings *found) {
  ACCEL_TRY(gpu_accum_read(&found->device_extremes, found->extremes));
  return accel_array_read(&found->device_positions, 0, found->parts, found->positions);
}

GPU_OP(value_range) {
  int64_t n = accel_array_size(args->values);
  __attribute__((cleanup(release_findings))) findings found = {0};
  ACCEL_TRY(prepare_findings(gpu, n, 2, &found));
  ACCEL_TRY(GPU_LAUNCH(gpu, kernel("value_range", args->values), grid_of(found.parts, 1, 1),
                       ARRAY_ARG(args->values), ARRAY_ARG(&found.device_extremes),
                       ARRAY_ARG(&found.device_positions), INTEGER_ARG(n)));
  ACCEL_TRY(read_findings(&found));
  *args->first_bad = 0;
  *args->lowest = INFINITY;
  *args->highest = -INFINITY;
  for (int64_t part = 0; part < found.parts; part++) {
    *args->lowest = fmin(*args->lowest, found.extremes[2 * part]);
    *args->highest = fmax(*args->highest, found.extremes[2 * part + 1]);
    *args->first_bad = first_position(*args->first_bad, found.positions[part]);
  }
  return ACCEL_OK;
}

GPU_OP(largest_positive) {
  __attribute__((cleanup(release_findings))) findings found = {0};
  ACCEL_TRY(prepare_findings(gpu, args->n, 1, &found));
  ACCEL_TRY(GPU_LAUNCH(gpu, kernel("largest_positive", args->values), grid_of(found.parts, 1, 1),
                       ARRAY_ARG(args->values), ARRAY_ARG(args->weights),
                       ARRAY_ARG(&found.device_extremes), ARRAY_ARG(&found.device_positions),
                       INTEGER_ARG(args->n)));
  ACCEL_TRY(read_findings(&found));
  double largest = 0;
  int64_t position = 0;
  for (int64_t part = 0; part < found.parts; part++) {
    if (found.extremes[part] > largest) largest = found.extremes[part], position = 0;
    if (found.extremes[part] == largest) position = first_position(position, found.positions[part]);
  }
  *args->position = position;
  return ACCEL_OK;
}
