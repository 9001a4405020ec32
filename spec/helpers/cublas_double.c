// A stand-in for cuBLAS beside cuda_double.c. It checks its arguments, and OpenBLAS does the work.
#include <cublas_v2.h>
#include <cuda.h>

#include <cblas.h>
#include <stdbool.h>

bool double_holds(const void *address, size_t bytes);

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

static bool on_card(const void *matrix, cublasOperation_t form, long rows, long columns,
                    long leading, size_t size) {
  long down = form == CUBLAS_OP_N ? rows : columns, across = form == CUBLAS_OP_N ? columns : rows;
  return form != CUBLAS_OP_C && leading >= down &&
         double_holds(matrix, (size_t)((across - 1) * leading + down) * size);
}

#define FORM(form) ((form) == CUBLAS_OP_N ? CblasNoTrans : CblasTrans)
#define GEMM(name, one, zero)                                                                      \
  name(CblasColMajor, FORM(op_a), FORM(op_b), m, n, k, one, x, lda, y, ldb, zero, z, ldc)

cublasStatus_t cublasGemmStridedBatchedEx(cublasHandle_t handle, cublasOperation_t op_a,
                                          cublasOperation_t op_b, int m, int n, int k,
                                          const void *alpha, const void *a, cudaDataType type,
                                          int lda, long long a_stride, const void *b,
                                          cudaDataType b_type, int ldb, long long b_stride,
                                          const void *beta, void *c, cudaDataType c_type, int ldc,
                                          long long c_stride, int batch,
                                          cublasComputeType_t compute, cublasGemmAlgo_t algorithm) {
  bool f64 = type == CUDA_R_64F || type == CUDA_C_64F;
  size_t size = (size_t)4 << (f64 + (type == CUDA_C_32F || type == CUDA_C_64F));
  if (b_type != type || c_type != type || algorithm != CUBLAS_GEMM_DEFAULT ||
      compute != (f64 ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F) ||
      cuStreamSynchronize(handle->stream) != CUDA_SUCCESS)
    return CUBLAS_STATUS_INVALID_VALUE;
  for (long long i = 0; i < batch; i++) {
    const void *x = (const char *)a + (size_t)(i * a_stride) * size;
    const void *y = (const char *)b + (size_t)(i * b_stride) * size;
    void *z = (char *)c + (size_t)(i * c_stride) * size;
    if (!on_card(x, op_a, m, k, lda, size) || !on_card(y, op_b, k, n, ldb, size) ||
        !on_card(z, CUBLAS_OP_N, m, n, ldc, size))
      return CUBLAS_STATUS_INVALID_VALUE;
    if (type == CUDA_R_32F) GEMM(cblas_sgemm, *(const float *)alpha, *(const float *)beta);
    if (type == CUDA_R_64F) GEMM(cblas_dgemm, *(const double *)alpha, *(const double *)beta);
    if (type == CUDA_C_32F) GEMM(cblas_cgemm, alpha, beta);
    if (type == CUDA_C_64F) GEMM(cblas_zgemm, alpha, beta);
  }
  return CUBLAS_STATUS_SUCCESS;
}

#define DEFINE_TRSM(name, type, trsm, scalar)                                                      \
  cublasStatus_t name(cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t fill,         \
                      cublasOperation_t form, cublasDiagType_t diagonal, int m, int n,             \
                      const type alpha[], const type a[], int lda, type b[], int ldb) {            \
    if (side != CUBLAS_SIDE_LEFT || !on_card(a, form, m, m, lda, sizeof *a) ||                     \
        !on_card(b, CUBLAS_OP_N, m, n, ldb, sizeof *b) ||                                          \
        cuStreamSynchronize(handle->stream) != CUDA_SUCCESS)                                       \
      return CUBLAS_STATUS_INVALID_VALUE;                                                          \
    trsm(CblasColMajor, CblasLeft, fill == CUBLAS_FILL_MODE_LOWER ? CblasLower : CblasUpper,       \
         FORM(form), diagonal == CUBLAS_DIAG_UNIT ? CblasUnit : CblasNonUnit, m, n, scalar, a,     \
         lda, b, ldb);                                                                             \
    return CUBLAS_STATUS_SUCCESS;                                                                  \
  }

DEFINE_TRSM(cublasStrsm, float, cblas_strsm, *alpha)
DEFINE_TRSM(cublasDtrsm, double, cblas_dtrsm, *alpha)
DEFINE_TRSM(cublasCtrsm, cuComplex, cblas_ctrsm, alpha)
DEFINE_TRSM(cublasZtrsm, cuDoubleComplex, cblas_ztrsm, alpha)
