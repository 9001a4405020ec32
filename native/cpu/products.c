#include "cpu/products.h"

#include "core/integers.h"

#include <cblas.h>
#include <limits.h>

// A long sum of floats is added up in a double, this many terms at a time.
enum { FLOAT_TERMS = 2048 };

// A row-major matrix as BLAS takes it; `leading` is 0 if it cannot.
typedef struct {
  void *data;
  enum CBLAS_TRANSPOSE form;
  int leading;
} operand;

// The step of an axis of length 1 means nothing.
static int leading_by_rows(host_matrix a) {
  i64 leading = a.rows == 1 ? a.columns : a.row_step;
  bool fits = (a.columns == 1 || a.column_step == 1) && leading >= a.columns && leading <= INT_MAX;
  return fits ? (int)leading : 0;
}

static operand operand_of(host_matrix a) {
  if (leading_by_rows(a)) return (operand){a.data, CblasNoTrans, leading_by_rows(a)};
  return (operand){a.data, CblasTrans, leading_by_rows(matrix_transposed(a))};
}

bool blas_can_read(host_matrix a) {
  return operand_of(a).leading > 0;
}

static int vector_step(host_matrix column) {
  return column.rows == 1 ? 1 : (int)column.row_step;
}

static const float float_pairs[2][2] = {{0, 0}, {1, 0}};
static const double double_pairs[2][2] = {{0, 0}, {1, 0}};

// CALL(letter, zero, one) for the type: real scalars are passed by value, complex ones by address.
#define BY_TYPE(type, CALL)                                                                        \
  switch (type) {                                                                                  \
  case ACCEL_F32: CALL(s, 0, 1); break;                                                            \
  case ACCEL_F64: CALL(d, 0, 1); break;                                                            \
  case ACCEL_C64: CALL(c, float_pairs[0], float_pairs[1]); break;                                  \
  default: CALL(z, double_pairs[0], double_pairs[1]);                                              \
  }

static void multiply_vectors(void *product, host_matrix x, host_matrix y) {
#define VECTORS(first, count)                                                                      \
  (int)(count), (void *)matrix_cell(x, first, 0), vector_step(x),                                  \
      (void *)matrix_cell(y, first, 0), vector_step(y)
  if (x.type == ACCEL_F64) *(double *)product = cblas_ddot(VECTORS(0, x.rows));
  if (x.type == ACCEL_C128) cblas_zdotu_sub(VECTORS(0, x.rows), product);
  if (element_part(x.type) == ACCEL_F64) return;
  double total[2] = {0, 0};
  for (i64 first = 0; first < x.rows; first += FLOAT_TERMS) {
    i64 count = accel_min(FLOAT_TERMS, x.rows - first);
    float part[2] = {0, 0};
    if (x.type == ACCEL_F32) part[0] = cblas_sdot(VECTORS(first, count));
    if (x.type == ACCEL_C64) cblas_cdotu_sub(VECTORS(first, count), part);
    total[0] += part[0], total[1] += part[1];
  }
  convert_element(product, x.type, 0, (u8 *)total, ACCEL_C128, 0);
}

static void multiply_by_vector(host_matrix y, host_matrix a, host_matrix x) {
  operand left = operand_of(a);
  host_matrix stored = left.form == CblasTrans ? matrix_transposed(a) : a;
  matrix_clear(y); // GEMV may multiply the old contents by 0, which would keep a NaN
#define GEMV(letter, zero, one)                                                                    \
  cblas_##letter##gemv(CblasRowMajor, left.form, (int)stored.rows, (int)stored.columns, one,       \
                       left.data, left.leading, (void *)x.data, vector_step(x), one,               \
                       (void *)y.data, vector_step(y))
  BY_TYPE(a.type, GEMV)
}

static void multiply_matrices(host_matrix product, host_matrix a, host_matrix b) {
  operand left = operand_of(a), right = operand_of(b), out = operand_of(product);
#define GEMM(letter, zero, one)                                                                    \
  cblas_##letter##gemm(CblasRowMajor, left.form, right.form, (int)a.rows, (int)b.columns,          \
                       (int)a.columns, one, left.data, left.leading, right.data, right.leading,    \
                       zero, out.data, out.leading)
  BY_TYPE(a.type, GEMM)
}

void blas_multiply(host_matrix product, host_matrix a, host_matrix b) {
  if (a.rows == 1 && b.columns == 1)
    multiply_vectors(product.data, matrix_transposed(a), b);
  else if (b.columns == 1)
    multiply_by_vector(product, a, b);
  else if (a.rows == 1)
    multiply_by_vector(matrix_transposed(product), matrix_transposed(b), matrix_transposed(a));
  else
    multiply_matrices(product, a, b);
}

void blas_multiply_by_transpose(host_matrix product, host_matrix a) {
  operand left = operand_of(a), out = operand_of(product);
#define SYRK(letter, zero, one)                                                                    \
  cblas_##letter##syrk(CblasRowMajor, CblasLower, left.form, (int)a.rows, (int)a.columns, one,     \
                       left.data, left.leading, zero, out.data, out.leading)
  BY_TYPE(a.type, SYRK)
}

void blas_solve_triangular(host_matrix a, host_matrix b, bool lower, bool unit_diagonal) {
  operand left = operand_of(a), right = operand_of(b);
  enum CBLAS_UPLO stored = lower == (left.form == CblasNoTrans) ? CblasLower : CblasUpper;
  enum CBLAS_DIAG diagonal = unit_diagonal ? CblasUnit : CblasNonUnit;
#define TRSV(letter, zero, one)                                                                    \
  cblas_##letter##trsv(CblasRowMajor, stored, left.form, diagonal, (int)a.rows, left.data,         \
                       left.leading, right.data, vector_step(b))
#define TRSM(letter, zero, one)                                                                    \
  cblas_##letter##trsm(CblasRowMajor, CblasLeft, stored, left.form, diagonal, (int)b.rows,         \
                       (int)b.columns, one, left.data, left.leading, right.data, right.leading)
  if (b.columns == 1) {
    BY_TYPE(a.type, TRSV)
  } else {
    BY_TYPE(a.type, TRSM)
  }
}
