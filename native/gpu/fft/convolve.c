#include "gpu/runtime/launch.h"

GPU_OP(convolve) {
  if (args->skipped > args->n + args->taps)
    return accel_fail(ACCEL_INVALID, "convolve: skipped is past the end");
  gpu_kernel kernel = {"fft/convolve", "convolve_points", ACCEL_U8};
  int64_t count = accel_array_size(args->y);
  return GPU_LAUNCH(gpu, kernel, grid_over(count), ARRAY_ARG(args->y), ARRAY_ARG(args->x),
                    ARRAY_ARG(args->weights), INTEGER_ARG(args->x->dtype), INTEGER_ARG(args->n),
                    INTEGER_ARG(args->inner), INTEGER_ARG(args->taps), INTEGER_ARG(args->skipped),
                    INTEGER_ARG(args->length), INTEGER_ARG(count));
}
