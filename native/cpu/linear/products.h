// The two products of a block of rows with a few vectors. BLAS would copy the block for each, which
// takes as long as the arithmetic. Each also fetches half of the block that follows.
#pragma once

#include "cpu/simd.h"

enum { BLOCK_ROWS = 32, MOST_TOGETHER = 5 };

// One value for each row of a block.
typedef struct {
  real row[BLOCK_ROWS];
} block_column;

typedef struct {
  const real *x;
  i64 rows, d;
} row_block;

ALWAYS_INLINE real sum_lanes(vreal value) {
  UNROLLED for (int half = LANES / 2; half > 0; half /= 2) {
    vint upper;
    UNROLLED for (int lane = 0; lane < LANES; lane++) upper[lane] = lane ^ half;
    vreal swapped;
    UNROLLED for (int lane = 0; lane < LANES; lane++) swapped[lane] = value[upper[lane]];
    value += swapped;
  }
  return value[0];
}

// scores[c].row[i] += x[i] . vectors[c], two rows at a time. An odd block also writes one row more.
ALWAYS_INLINE void add_scores(int count, row_block block, const real *vectors,
                              block_column *scores) {
  i64 d = block.d, whole = d / LANES * LANES;
  const char *ahead = (const char *)(block.x + block.rows * d);
  for (i64 i = 0; i < block.rows; i += 2) {
    const real *pair[2] = {block.x + i * d, block.x + accel_min(i + 1, block.rows - 1) * d};
    vreal sums[MOST_TOGETHER][2] = {{{0}}};
    for (i64 f = 0; f < whole; f += LANES, ahead += VECTOR_BYTES) {
      __builtin_prefetch(ahead, 0, 2);
      vreal first = vload(pair[0] + f), second = vload(pair[1] + f);
      UNROLLED for (int c = 0; c < count; c++) {
        vreal along = vload_once(vectors + c * d + f);
        sums[c][0] += first * along;
        sums[c][1] += second * along;
      }
    }
    UNROLLED for (int c = 0; c < count; c++) {
      UNROLLED for (int r = 0; r < 2; r++) scores[c].row[i + r] += sum_lanes(sums[c][r]);
    }
  }
  for (i64 f = whole; f < d; f++)
    for (int c = 0; c < count; c++)
      for (i64 i = 0; i < block.rows; i++)
        scores[c].row[i] += block.x[i * d + f] * vectors[c * d + f];
}

// sums[c] += the sum over i of factors[c].row[i] x[i].
ALWAYS_INLINE void add_rows(int count, row_block block, const block_column *factors, real *sums) {
  i64 d = block.d, f = 0;
  const char *ahead = (const char *)(block.x + block.rows * d * 3 / 2);
  for (; f + (i64)2 * LANES <= d; f += (i64)2 * LANES) {
    vreal parts[MOST_TOGETHER][2] = {{{0}}};
    for (i64 i = 0; i < block.rows; i++, ahead += VECTOR_BYTES) {
      __builtin_prefetch(ahead, 0, 2);
      vreal first = vload(block.x + i * d + f), second = vload(block.x + i * d + f + LANES);
      UNROLLED for (int c = 0; c < count; c++) {
        parts[c][0] += first * factors[c].row[i];
        parts[c][1] += second * factors[c].row[i];
      }
    }
    UNROLLED for (int c = 0; c < count; c++) {
      real *sum = sums + c * d + f;
      vstore(sum, vload(sum) + parts[c][0]);
      vstore(sum + LANES, vload(sum + LANES) + parts[c][1]);
    }
  }
  if (f + LANES <= d) {
    vreal parts[MOST_TOGETHER] = {{0}};
    for (i64 i = 0; i < block.rows; i++) {
      UNROLLED for (int c = 0; c < count; c++) parts[c] +=
          vload(block.x + i * d + f) * factors[c].row[i];
    }
    UNROLLED for (int c = 0; c < count; c++)
        vstore(sums + c * d + f, vload(sums + c * d + f) + parts[c]);
    f += LANES;
  }
  for (; f < d; f++) {
    block_column column;
    i64 last = block.rows - 1; // which stands in for missing rows, whose factors are 0
    for (i64 i = 0; i < BLOCK_ROWS; i++) column.row[i] = block.x[accel_min(i, last) * d + f];
    UNROLLED for (int c = 0; c < count; c++) {
      vreal part = {0};
      for (i64 i = 0; i < BLOCK_ROWS; i += LANES)
        part += vload(column.row + i) * vload(factors[c].row + i);
      sums[c * d + f] += sum_lanes(part);
    }
  }
}

// Calls a product with its count as a constant, so that the sums stay in registers.
#define WITH_COUNT(product, count, ...)                                                            \
  switch (count) {                                                                                 \
  case 1: product(1, __VA_ARGS__); break;                                                          \
  case 2: product(2, __VA_ARGS__); break;                                                          \
  case 3: product(3, __VA_ARGS__); break;                                                          \
  case 4: product(4, __VA_ARGS__); break;                                                          \
  default: product(MOST_TOGETHER, __VA_ARGS__);                                                    \
  }
