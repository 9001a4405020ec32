#include "cpu/kernel.h"
#include "math/portable.h"

#include <cblas.h>
#include <limits.h>

#if REAL_BITS == 32
#define gemm cblas_sgemm
#else
#define gemm cblas_dgemm
#endif

// Large enough that BLAS's packing of each block's operands costs a few percent.
enum { BLOCK_ROWS = 256, BLOCK_COLUMNS = 1024 };

typedef struct {
  const accel_matmul_args *args;
  i64 rows, columns, blocks_across;
} matmul_job;

static void multiply_block(const matmul_job *job, i64 block) {
  const accel_matmul_args *args = job->args;
  i64 row = block / job->blocks_across * job->rows;
  i64 column = block % job->blocks_across * job->columns;
  const real *a = accel_array_data(args->a), *b = accel_array_data(args->b);
  real *product = accel_array_data(args->product);
  gemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)accel_min(job->rows, args->m - row),
       (int)accel_min(job->columns, args->n - column), (int)args->inner, 1, a + row * args->inner,
       (int)args->inner, b + column, (int)args->n, 0, product + row * args->n + column,
       (int)args->n);
}

static void multiply_blocks(const void *job, accel_chunk chunk) {
  for (i64 block = chunk.begin; block < chunk.end; block++) multiply_block(job, block);
}

// The size of the fewest equal blocks of at most `largest` that cover `length`.
static i64 even_block(i64 length, i64 largest) {
  return accel_divide_up(length, accel_divide_up(length, largest));
}

CPU_OP(matmul) {
  if (args->m == 0 || args->n == 0 || args->inner == 0) {
    memset(accel_array_data(args->product), 0, (size_t)(args->m * args->n) * sizeof(real));
    return ACCEL_OK;
  }
  if (args->inner > INT_MAX || args->n > INT_MAX)
    return accel_fail(ACCEL_INVALID, "BLAS takes rows of at most %d elements", INT_MAX);
  matmul_job job = {args, even_block(args->m, BLOCK_ROWS), even_block(args->n, BLOCK_COLUMNS), 0};
  job.blocks_across = accel_divide_up(args->n, job.columns);
  i64 blocks = accel_divide_up(args->m, job.rows) * job.blocks_across;
  bool shared =
      accel_threads_would_pay(2 * (double)args->m * (double)args->n * (double)args->inner);
  return accel_parallel_for(blocks, shared ? 1 : blocks, 0, multiply_blocks, &job);
}
