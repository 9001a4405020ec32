// The solver's round: a survey, the choice of working sets, and their improvement.
#include "core/call.h"
#include "gpu/svm/arguments.h"
#include "math/svm_dual.h"
#include "math/svm_kernel.h"

enum { MOST_PARTS = 128, PART_LENGTH = 4 * ACCEL_GROUP_SIZE };

GPU_OP(svm_survey) {
  REQUIRE_WIDE(gpu, args->survey, args->duals, args->residuals);
  accel_dtype type = args->bounds->dtype;
  int64_t count = accel_min(accel_divide_up(args->length, PART_LENGTH), MOST_PARTS);
  ACCEL_SCOPED_ARRAY(parts);
  if (count > 1) ACCEL_TRY(gpu_accum_new(gpu, args->problems * count * SURVEY_COLUMNS, &parts));
  ACCEL_TRY(GPU_LAUNCH(gpu, ((gpu_kernel){"svm/select", "svm_survey_parts", type}),
                       grid_of(count, args->problems, 1), ARRAY_ARG(args->duals),
                       ARRAY_ARG(args->residuals), ARRAY_ARG(args->bounds),
                       ARRAY_ARG(count > 1 ? &parts : args->survey), INTEGER_ARG(args->length),
                       ACCUM_ARG(args->epsilon)));
  if (count == 1) return ACCEL_OK;
  return GPU_LAUNCH(gpu, ((gpu_kernel){"svm/select", "svm_survey_join", type}),
                    grid_over(args->problems * SURVEY_COLUMNS), ARRAY_ARG(&parts),
                    ARRAY_ARG(args->survey), INTEGER_ARG(args->problems), INTEGER_ARG(count));
}

GPU_OP(svm_select) {
  REQUIRE_WIDE(gpu, args->plan, args->duals, args->residuals);
  accel_dtype type = args->bounds->dtype, wide = gpu_accum_type(gpu);
  int64_t size = args->size, sides = 2 * args->problems;
  ACCEL_SCOPED_ARRAY(keys);
  ACCEL_SCOPED_ARRAY(best);
  ACCEL_SCOPED_ARRAY(ranked);
  ACCEL_TRY(accel_array_new(&gpu->device, wide, 2, (int64_t[]){sides, args->length}, &keys));
  ACCEL_TRY(accel_array_new(&gpu->device, wide, 2, (int64_t[]){sides, size}, &best));
  ACCEL_TRY(accel_array_new(&gpu->device, ACCEL_I64, 2, (int64_t[]){sides, size}, &ranked));
  ACCEL_TRY(GPU_LAUNCH(gpu, ((gpu_kernel){"svm/select", "svm_keys", type}),
                       grid_over(args->problems * args->length), ARRAY_ARG(args->duals),
                       ARRAY_ARG(args->residuals), ARRAY_ARG(args->bounds), ARRAY_ARG(args->plan),
                       ARRAY_ARG(&keys), INTEGER_ARG(args->problems), INTEGER_ARG(args->length),
                       ACCUM_ARG(args->epsilon)));
  ACCEL_TRY(accel_call_run(&(accel_call){
      .op = ACCEL_OP_sort,
      .values = {[3] = {.array = &keys}, {.array = &best}, {.array = &ranked}, {.integer = 1}}}));
  return GPU_LAUNCH(gpu, ((gpu_kernel){"svm/select", "svm_members", type}),
                    grid_over(args->problems * size), ARRAY_ARG(&best), ARRAY_ARG(&ranked),
                    ARRAY_ARG(args->members), INTEGER_ARG(args->problems), INTEGER_ARG(size));
}

// A borrowed view of a vector from that element on.
static accel_array from_element(const accel_array *vector, int64_t first) {
  accel_array rest = *vector;
  rest.offset += first;
  return rest;
}

GPU_OP(svm_improve) {
  REQUIRE_WIDE(gpu, args->plan, args->duals, args->residuals);
  if (args->form == FORM_PRECOMPUTED && args->n != args->d)
    return accel_fail(ACCEL_INVALID, "svm_improve: a precomputed kernel must be square");
  accel_dtype type = args->x->dtype;
  int64_t problems = args->problems, size = args->size, places = problems * size;
  int64_t across = accel_divide_up(size, TILE);
  ACCEL_SCOPED_ARRAY(grams);
  ACCEL_SCOPED_ARRAY(picks);
  ACCEL_SCOPED_ARRAY(stepped);
  ACCEL_TRY(accel_vector_new(&gpu->device, type, places * (size + 5), &grams));
  ACCEL_TRY(accel_vector_new(&gpu->device, ACCEL_I64, 2 * places + problems, &picks));
  ACCEL_TRY(gpu_accum_new(gpu, 2 * places, &stepped));
  accel_array slopes = from_element(&grams, places * size),
              changes = from_element(&stepped, places), moved = from_element(&picks, places),
              counts = from_element(&picks, 2 * places);
  ACCEL_TRY(GPU_LAUNCH(gpu, ((gpu_kernel){"svm/improve", "svm_member_rows", type}),
                       grid_of(accel_divide_up(size, ACCEL_GROUP_SIZE), problems, 1),
                       ARRAY_ARG(args->members), ARRAY_ARG(args->rows), ARRAY_ARG(&picks),
                       INTEGER_ARG(args->length), INTEGER_ARG(size)));
  ACCEL_TRY(GPU_LAUNCH(gpu, ((gpu_kernel){"svm/improve", "svm_gram", type}),
                       grid_of(across * across, problems, 1), ARRAY_ARG(args->x), ARRAY_ARG(&picks),
                       ARRAY_ARG(args->plan), ARRAY_ARG(&grams), INTEGER_ARG(args->n),
                       INTEGER_ARG(args->d), INTEGER_ARG(size), FUNCTION_ARGS(args)));
  ACCEL_TRY(GPU_LAUNCH(gpu, ((gpu_kernel){"svm/steps", "svm_steps", type}), grid_of(problems, 1, 1),
                       ARRAY_ARG(args->duals), ARRAY_ARG(args->residuals), ARRAY_ARG(args->bounds),
                       ARRAY_ARG(args->plan), ARRAY_ARG(args->members), ARRAY_ARG(&picks),
                       ARRAY_ARG(&grams), ARRAY_ARG(&slopes), ARRAY_ARG(&stepped),
                       ARRAY_ARG(&moved), ARRAY_ARG(&changes), ARRAY_ARG(&counts),
                       ARRAY_ARG(args->steps), INTEGER_ARG(args->length), INTEGER_ARG(size),
                       ACCUM_ARG(args->epsilon)));
  return GPU_LAUNCH(gpu, ((gpu_kernel){"svm/improve", "svm_residuals", type}),
                    grid_of(accel_divide_up(args->length, TILE), problems, 1), ARRAY_ARG(args->x),
                    ARRAY_ARG(args->rows), ARRAY_ARG(&moved), ARRAY_ARG(&changes),
                    ARRAY_ARG(&counts), ARRAY_ARG(args->residuals), INTEGER_ARG(args->n),
                    INTEGER_ARG(args->d), INTEGER_ARG(args->length), INTEGER_ARG(size),
                    FUNCTION_ARGS(args));
}
