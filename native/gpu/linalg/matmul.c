#include "core/trace.h"
#include "gpu/runtime/launch.h"

#include <inttypes.h>
#include <limits.h>

static accel_plugin_matrix transposed(const accel_array *row_major) {
  return (accel_plugin_matrix){row_major->buffer->memory, row_major->offset, row_major->shape[1]};
}

// Read column-major, each matrix is its transpose; so ask for product' = b' a'.
GPU_OP(matmul) {
  if (args->m == 0 || args->n == 0 || args->inner == 0) return gpu_zero(gpu, args->product);
  if (args->m > INT_MAX || args->n > INT_MAX || args->inner > INT_MAX)
    return accel_fail(ACCEL_UNSUPPORTED, "a card's BLAS takes at most %d rows or columns", INT_MAX);
  accel_plugin_gemm gemm = {.f64 = args->a->dtype == ACCEL_F64,
                            .m = (int)args->n,
                            .n = (int)args->m,
                            .k = (int)args->inner,
                            .a = transposed(args->b),
                            .b = transposed(args->a),
                            .c = transposed(args->product)};
  // A BLAS may multiply the old contents by 0, which would keep a NaN left in pooled memory.
  ACCEL_TRY(gpu_zero(gpu, args->product));
  ACCEL_TRY(accel_device_fault_point(&gpu->device, ACCEL_FAULT_LAUNCH));
  accel_trace("%s gemm %" PRId64 "x%" PRId64 "x%" PRId64, gpu->device.name, args->m, args->inner,
              args->n);
  return PLUGIN_CALL(gpu, gemm, &gemm);
}
