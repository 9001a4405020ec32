#include "math/random.h"

KERNEL void random_integers(ARRAY(i64, target), i64 count, i64 seed, i64 stream, i64 low,
                            i64 high) {
  SEEK(target);
  FOR_EACH(i, count) target[i] = draw_integer(source_of(seed, stream), i, low, high);
}

KERNEL void random_blob_labels(ARRAY(const i64, ends), ARRAY(i64, labels), i64 n, i64 k, i64 seed,
                               i64 stream, i64 shuffle) {
  SEEK(ends), SEEK(labels);
  FOR_EACH(i, n) labels[i] = blob_label(source_of(seed, stream), i, n, shuffle != 0, ends, k);
}
