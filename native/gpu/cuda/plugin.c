// The CUDA plug-in: running kernels and products, and the table of entries.
#include "gpu/cuda/card.h"
#include "gpu/cuda/compile.h"

static accel_status compile(void *context, const char *source, void **binary, size_t *size,
                            char **report) {
  return compile_cubin(((cuda_card *)context)->architecture, source, binary, size, report);
}

static accel_status load(void *context, const void *image, void **program) {
  USE_CARD((cuda_card *)context);
  CUmodule module;
  DRIVER_TRY(cuModuleLoadData, &module, image);
  *program = module;
  return ACCEL_OK;
}

static accel_status find_kernel(void *context, void *program, const char *name, void **kernel) {
  USE_CARD((cuda_card *)context);
  CUfunction function;
  DRIVER_TRY(cuModuleGetFunction, &function, program, name);
  *kernel = function;
  return ACCEL_OK;
}

static accel_status launch(void *context, void *kernel, const int64_t groups[3],
                           const accel_kernel_argument *arguments, int count) {
  cuda_card *card = context;
  CUdeviceptr addresses[ACCEL_MAX_KERNEL_ARGUMENTS];
  void *parameters[ACCEL_MAX_KERNEL_ARGUMENTS + 1] = {0};
  for (int i = 0; i < count; i++) {
    addresses[i] = address_of(arguments[i].value, 0);
    parameters[i] = arguments[i].size == 0 ? &addresses[i] : (void *)arguments[i].value;
  }
  USE_CARD(card);
  DRIVER_TRY(cuLaunchKernel, kernel, (unsigned)groups[0], (unsigned)groups[1], (unsigned)groups[2],
             ACCEL_GROUP_SIZE, 1, 1, 0, card->stream, parameters, NULL);
  return ACCEL_OK;
}

static accel_status blas_status(cublasStatus_t status) {
  if (status == CUBLAS_STATUS_SUCCESS) return ACCEL_OK;
  if (status == CUBLAS_STATUS_ALLOC_FAILED)
    return accel_fail(ACCEL_OUT_OF_MEMORY, "out of device memory");
  return accel_fail(ACCEL_DEVICE_FAILED, "cuBLAS failed: %s", nvidia.cublasGetStatusString(status));
}

// A new handle takes its scalars from the host, and does not use TF32.
static accel_status start_blas(cuda_card *card) {
  ACCEL_TRY(load_cublas());
  cublasHandle_t handle;
  ACCEL_TRY(blas_status(nvidia.cublasCreate(&handle)));
  accel_status status = blas_status(nvidia.cublasSetStream(handle, card->stream));
  if (status == ACCEL_OK)
    card->blas = handle;
  else
    nvidia.cublasDestroy(handle);
  return status;
}

#define MATRIX(type, matrix) (type *)(matrix).memory + (matrix).offset, (int)(matrix).leading

static accel_status gemm(void *context, const accel_plugin_gemm *call) {
  cuda_card *card = context;
  USE_CARD(card);
  if (!card->blas) ACCEL_TRY(start_blas(card));
  if (call->f64)
    return blas_status(nvidia.cublasDgemm(
        card->blas, CUBLAS_OP_N, CUBLAS_OP_N, call->m, call->n, call->k, &(double){1},
        MATRIX(double, call->a), MATRIX(double, call->b), &(double){0}, MATRIX(double, call->c)));
  return blas_status(nvidia.cublasSgemm(
      card->blas, CUBLAS_OP_N, CUBLAS_OP_N, call->m, call->n, call->k, &(float){1},
      MATRIX(float, call->a), MATRIX(float, call->b), &(float){0}, MATRIX(float, call->c)));
}

static accel_status synchronize(void *context) {
  cuda_card *card = context;
  USE_CARD(card);
  DRIVER_TRY(cuStreamSynchronize, card->stream);
  return ACCEL_OK;
}

const accel_plugin accel_plugin_entries = {
    .version = ACCEL_PLUGIN_VERSION,
    .last_error = accel_last_error,
    .count = cuda_count,
    .describe = cuda_describe,
    .open = cuda_open,
    .allocate = cuda_allocate,
    .release = cuda_release,
    .upload = cuda_upload,
    .download = cuda_download,
    .compile = compile,
    .load = load,
    .find_kernel = find_kernel,
    .launch = launch,
    .gemm = gemm,
    .synchronize = synchronize,
};
