#include "math/random.h"

KERNEL void random_uniform(ARRAY(real, target), i64 count, i64 seed, i64 stream, real low,
                           real high) {
  SEEK(target);
  FOR_EACH(i, count) target[i] = draw_uniform(source_of(seed, stream), i, low, high);
}

KERNEL void random_normal(ARRAY(real, target), i64 count, i64 seed, i64 stream, real mean,
                          real std) {
  SEEK(target);
  FOR_EACH(i, count) target[i] = mean + std * draw_normal(source_of(seed, stream), i);
}

KERNEL void random_blobs(ARRAY(const real, centers), ARRAY(const real, spreads),
                         ARRAY(const i64, labels), ARRAY(real, x), i64 n, i64 d, i64 seed,
                         i64 stream) {
  SEEK(centers), SEEK(spreads), SEEK(labels), SEEK(x);
  FOR_EACH(i, n * d) {
    i64 blob = labels[i / d] - 1;
    x[i] = centers[blob * d + i % d] + spreads[blob] * draw_normal(source_of(seed, stream), i);
  }
}

KERNEL void random_choice(ARRAY(const real, values), ARRAY(const real, weights),
                          ARRAY(const accum, totals), ARRAY(i64, indices), i64 n, i64 block,
                          i64 draws, i64 seed, i64 stream) {
  SEEK(values), SEEK(weights), SEEK(totals), SEEK(indices);
  FOR_EACH(draw, draws) {
    indices[draw] = draw_choice(source_of(seed, stream), draw, values, weights, n, totals, block);
  }
}
