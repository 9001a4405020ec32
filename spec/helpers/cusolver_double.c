// A stand-in for cuSOLVER beside cuda_double.c. It checks types, bounds and workspaces, spoils what
// cuSOLVER may spoil, and has LAPACK do the work. DOUBLE_SOLVER_INFO replaces every `info`.
#include <cuda.h>
#include <cusolverDn.h>

#include <lapack.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

bool double_holds(const void *address, size_t bytes);

enum { HOST_BYTES = 48, MOST_ROWS = 1024 };

struct cusolverDnContext {
  CUstream stream;
};
static struct cusolverDnParams { char unused; } settings;

#define OK CUSOLVER_STATUS_SUCCESS
#define REQUIRE(condition)                                                                         \
  if (!(condition)) return CUSOLVER_STATUS_INVALID_VALUE

cusolverStatus_t cusolverDnCreate(cusolverDnHandle_t *handle) {
  static struct cusolverDnContext only;
  *handle = &only;
  return OK;
}

cusolverStatus_t cusolverDnDestroy(cusolverDnHandle_t handle) {
  return cusolverDnSetStream(handle, NULL);
}

cusolverStatus_t cusolverDnSetStream(cusolverDnHandle_t handle, cudaStream_t stream) {
  handle->stream = stream;
  return OK;
}

cusolverStatus_t cusolverDnCreateParams(cusolverDnParams_t *params) {
  *params = &settings;
  return OK;
}

static cudaDataType real_part(cudaDataType type) {
  return type == CUDA_C_32F ? CUDA_R_32F : type == CUDA_C_64F ? CUDA_R_64F : type;
}

static size_t size_of(cudaDataType type) {
  return (size_t)4 << ((real_part(type) == CUDA_R_64F) + (real_part(type) != type));
}

static bool on_card(cudaDataType type, const void *a, int64_t rows, int64_t columns, int64_t lda) {
  return lda >= rows && rows <= MOST_ROWS && columns <= MOST_ROWS &&
         double_holds(a, (size_t)((columns - 1) * lda + rows) * size_of(type));
}

// In elements. It is the workspace that LAPACK then uses, so one that is too short would show.
static int work_length(int64_t m, int64_t n) {
  return (int)(8 * (m + n) + 100);
}

static cusolverStatus_t sizes(cudaDataType type, int64_t m, int64_t n, size_t *card, size_t *host) {
  *card = (size_t)work_length(m, n) * size_of(type);
  *host = HOST_BYTES;
  return OK;
}

static bool is_ready(cusolverDnHandle_t handle, void *work, size_t bytes, const int *info) {
  if (cuStreamSynchronize(handle->stream) != CUDA_SUCCESS || !double_holds(info, sizeof *info) ||
      (bytes > 0 && !double_holds(work, bytes)))
    return false;
  if (bytes > 0) memset(work, 0xff, bytes);
  return true;
}

static cusolverStatus_t finish(int *info) {
  const char *forced = getenv("DOUBLE_SOLVER_INFO");
  if (forced) *info = (int)strtol(forced, NULL, 10);
  return OK;
}

#define START cusolverDnHandle_t handle, cusolverDnParams_t params
#define SIZES size_t *card, size_t *host
#define WORK void *work, size_t work_bytes, void *host, size_t host_bytes, int *info
#define ANSWER(rows, condition)                                                                    \
  REQUIRE(handle->stream &&params == &settings && compute == type && (condition) &&                \
          on_card(type, a, rows, n, lda));                                                         \
  return sizes(type, rows, n, card, host)
#define BEGIN(rows, name, ...)                                                                     \
  size_t card_wanted, host_wanted;                                                                 \
  REQUIRE(name##_bufferSize(handle, params, __VA_ARGS__, &card_wanted, &host_wanted) == OK &&      \
          work_bytes >= card_wanted && host_bytes >= host_wanted && !double_holds(host, 1) &&      \
          is_ready(handle, work, work_bytes, info));                                               \
  memset(host, 0xff, host_bytes);                                                                  \
  __attribute__((unused)) int length = work_length(rows, n)

#define INT(value) (&(int){(int)(value)})
#define FILL (fill == CUBLAS_FILL_MODE_LOWER ? "L" : "U")
#define REAL(name, ...)                                                                            \
  (type == CUDA_R_32F ? LAPACK_s##name(__VA_ARGS__) : LAPACK_d##name(__VA_ARGS__))
#define COMPLEX(name, ...)                                                                         \
  (type == CUDA_C_32F ? LAPACK_c##name(__VA_ARGS__) : LAPACK_z##name(__VA_ARGS__))
#define ANY(name, ...)                                                                             \
  (real_part(type) == type ? REAL(name, __VA_ARGS__) : COMPLEX(name, __VA_ARGS__))

static double real_work[5 * MOST_ROWS];

cusolverStatus_t cusolverDnXgetrf_bufferSize(START, int64_t m, int64_t n, cudaDataType type,
                                             const void *a, int64_t lda, cudaDataType compute,
                                             SIZES) {
  ANSWER(m, m == n);
}

cusolverStatus_t cusolverDnXgetrf(START, int64_t m, int64_t n, cudaDataType type, void *a,
                                  int64_t lda, int64_t *swaps, cudaDataType compute, WORK) {
  BEGIN(m, cusolverDnXgetrf, m, n, type, a, lda, compute);
  REQUIRE(double_holds(swaps, (size_t)n * sizeof *swaps));
  int *narrow = work;
  ANY(getrf, INT(m), INT(n), a, INT(lda), narrow, info);
  for (int64_t i = 0; i < n; i++) swaps[i] = narrow[i];
  return finish(info);
}

cusolverStatus_t cusolverDnXgetrs(START, cublasOperation_t form, int64_t n, int64_t k,
                                  cudaDataType type, const void *a, int64_t lda,
                                  const int64_t *swaps, cudaDataType b_type, void *b, int64_t ldb,
                                  int *info) {
  REQUIRE(params == &settings && form == CUBLAS_OP_N && b_type == type &&
          on_card(type, a, n, n, lda) && on_card(type, b, n, k, ldb) &&
          double_holds(swaps, (size_t)n * sizeof *swaps) && is_ready(handle, NULL, 0, info));
  int narrow[MOST_ROWS];
  for (int64_t i = 0; i < n; i++) narrow[i] = (int)swaps[i];
  ANY(getrs, "N", INT(n), INT(k), a, INT(lda), narrow, b, INT(ldb), info);
  return finish(info);
}

cusolverStatus_t cusolverDnXpotrf_bufferSize(START, cublasFillMode_t fill, int64_t n,
                                             cudaDataType type, const void *a, int64_t lda,
                                             cudaDataType compute, SIZES) {
  ANSWER(n, fill != CUBLAS_FILL_MODE_FULL);
}

cusolverStatus_t cusolverDnXpotrf(START, cublasFillMode_t fill, int64_t n, cudaDataType type,
                                  void *a, int64_t lda, cudaDataType compute, WORK) {
  BEGIN(n, cusolverDnXpotrf, fill, n, type, a, lda, compute);
  ANY(potrf, FILL, INT(n), a, INT(lda), info);
  int64_t other_corner = fill == CUBLAS_FILL_MODE_LOWER ? (n - 1) * lda : n - 1;
  if (n > 1) memset((char *)a + (size_t)other_corner * size_of(type), 0xff, size_of(type));
  return finish(info);
}

cusolverStatus_t cusolverDnXgeqrf_bufferSize(START, int64_t m, int64_t n, cudaDataType type,
                                             const void *a, int64_t lda, cudaDataType scale_type,
                                             const void *scales, cudaDataType compute, SIZES) {
  ANSWER(m, scale_type == type && on_card(type, scales, 1, m < n ? m : n, 1));
}

cusolverStatus_t cusolverDnXgeqrf(START, int64_t m, int64_t n, cudaDataType type, void *a,
                                  int64_t lda, cudaDataType scale_type, void *scales,
                                  cudaDataType compute, WORK) {
  BEGIN(m, cusolverDnXgeqrf, m, n, type, a, lda, scale_type, scales, compute);
  ANY(geqrf, INT(m), INT(n), a, INT(lda), scales, work, &length, info);
  return finish(info);
}

#define DEFINE_FORM_Q(name, element, type, routine)                                                \
  cusolverStatus_t name##_bufferSize(cusolverDnHandle_t handle, int m, int n, int k,               \
                                     const element a[], int lda, const element scales[],           \
                                     int *length) {                                                \
    REQUIRE(handle->stream &&m >= n && n >= k && on_card(type, a, m, n, lda) &&                    \
            on_card(type, scales, k, 1, k));                                                       \
    *length = work_length(m, n);                                                                   \
    return OK;                                                                                     \
  }                                                                                                \
  cusolverStatus_t name(cusolverDnHandle_t handle, int m, int n, int k, element a[], int lda,      \
                        const element scales[], element work[], int length, int *info) {           \
    int wanted;                                                                                    \
    REQUIRE(name##_bufferSize(handle, m, n, k, a, lda, scales, &wanted) == OK &&                   \
            length >= wanted && is_ready(handle, work, (size_t)length * sizeof *work, info));      \
    routine(&m, &n, &k, (void *)a, &lda, (const void *)scales, (void *)work, &length, info);       \
    return finish(info);                                                                           \
  }

DEFINE_FORM_Q(cusolverDnSorgqr, float, CUDA_R_32F, LAPACK_sorgqr)
DEFINE_FORM_Q(cusolverDnDorgqr, double, CUDA_R_64F, LAPACK_dorgqr)
DEFINE_FORM_Q(cusolverDnCungqr, cuComplex, CUDA_C_32F, LAPACK_cungqr)
DEFINE_FORM_Q(cusolverDnZungqr, cuDoubleComplex, CUDA_C_64F, LAPACK_zungqr)

cusolverStatus_t cusolverDnXsyevd_bufferSize(START, cusolverEigMode_t job, cublasFillMode_t fill,
                                             int64_t n, cudaDataType type, const void *a,
                                             int64_t lda, cudaDataType real, const void *values,
                                             cudaDataType compute, SIZES) {
  ANSWER(n, job <= CUSOLVER_EIG_MODE_VECTOR && fill != CUBLAS_FILL_MODE_FULL &&
                real == real_part(type) && on_card(real, values, n, 1, n));
}

cusolverStatus_t cusolverDnXsyevd(START, cusolverEigMode_t job, cublasFillMode_t fill, int64_t n,
                                  cudaDataType type, void *a, int64_t lda, cudaDataType real,
                                  void *values, cudaDataType compute, WORK) {
  BEGIN(n, cusolverDnXsyevd, job, fill, n, type, a, lda, real, values, compute);
#define EIGH job == CUSOLVER_EIG_MODE_VECTOR ? "V" : "N", FILL, INT(n), a, INT(lda), values, work
  real == type ? REAL(syev, EIGH, &length, info)
               : COMPLEX(heev, EIGH, &length, (void *)real_work, info);
  return finish(info);
}

cusolverStatus_t cusolverDnXgesvd_bufferSize(START, signed char u_job, signed char vh_job,
                                             int64_t m, int64_t n, cudaDataType type, const void *a,
                                             int64_t lda, cudaDataType real, const void *values,
                                             cudaDataType u_type, const void *u, int64_t ldu,
                                             cudaDataType vh_type, const void *vh, int64_t ldvh,
                                             cudaDataType compute, SIZES) {
  REQUIRE(u_job == 'N' || on_card(type, u, m, u_job == 'A' ? m : n, ldu));
  REQUIRE(vh_job == 'N' || on_card(type, vh, n, n, ldvh));
  ANSWER(m, m >= n && ldu >= m && ldvh >= n && u_type == type && vh_type == type &&
                real == real_part(type) && on_card(real, values, n, 1, n));
}

cusolverStatus_t cusolverDnXgesvd(START, signed char u_job, signed char vh_job, int64_t m,
                                  int64_t n, cudaDataType type, void *a, int64_t lda,
                                  cudaDataType real, void *values, cudaDataType u_type, void *u,
                                  int64_t ldu, cudaDataType vh_type, void *vh, int64_t ldvh,
                                  cudaDataType compute, WORK) {
  BEGIN(m, cusolverDnXgesvd, u_job, vh_job, m, n, type, a, lda, real, values, u_type, u, ldu,
        vh_type, vh, ldvh, compute);
#define SVD                                                                                        \
  (char *)&u_job, (char *)&vh_job, INT(m), INT(n), a, INT(lda), values, u, INT(ldu), vh,           \
      INT(ldvh), work, &length
  real == type ? REAL(gesvd, SVD, info) : COMPLEX(gesvd, SVD, (void *)real_work, info);
  return finish(info);
}
