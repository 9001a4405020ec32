// A stand-in for cuBLAS beside cuda_double.c: BLAS's column-major product.
#include <cublas_v2.h>
#include <cuda.h>

#include <stdbool.h>

struct cublasContext {
  CUstream stream;
};

cublasStatus_t cublasCreate(cublasHandle_t *handle) {
  static struct cublasContext only;
  *handle = &only;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDestroy(cublasHandle_t handle) {
  return cublasSetStream(handle, NULL);
}

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) {
  handle->stream = stream;
  return CUBLAS_STATUS_SUCCESS;
}

const char *cublasGetStatusString(cublasStatus_t status) {
  return status == CUBLAS_STATUS_SUCCESS ? "success" : "a bad argument";
}

#define DEFINE_GEMM(name, real)                                                                    \
  cublasStatus_t name(cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b,       \
                      int m, int n, int k, const real alpha[], const real a[], int lda,            \
                      const real b[], int ldb, const real beta[], real c[], int ldc) {             \
    if (op_a != CUBLAS_OP_N || op_b != CUBLAS_OP_N || lda < m || ldb < k || ldc < m ||             \
        *beta != 0 || cuStreamSynchronize(handle->stream) != CUDA_SUCCESS)                         \
      return CUBLAS_STATUS_INVALID_VALUE;                                                          \
    for (long cell = 0; cell < (long)m * n; cell++) {                                              \
      real total = 0;                                                                              \
      for (long i = 0; i < k; i++) total += a[cell % m + i * lda] * b[i + cell / m * ldb];         \
      c[cell % m + cell / m * ldc] = *alpha * total;                                               \
    }                                                                                              \
    return CUBLAS_STATUS_SUCCESS;                                                                  \
  }

DEFINE_GEMM(cublasSgemm, float)
DEFINE_GEMM(cublasDgemm, double)
