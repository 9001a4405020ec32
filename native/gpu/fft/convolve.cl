#include "gpu/linalg/sums.clh"

// A thread for each point of y. Neighbours read neighbouring points of x, and the same weight.
KERNEL void convolve_points(ARRAY(u8, y), ARRAY(const u8, x), ARRAY(const u8, weights), i64 type,
                            i64 n, i64 inner, i64 taps, i64 skipped, i64 length, i64 count) {
  SEEK(y), SEEK(x), SEEK(weights);
  FOR_EACH(at, count) {
    i64 line = at / inner, point = line % length + skipped;
    i64 first = line / length * n * inner + at % inner;
    product_sum sum = empty_sum();
    for (i64 tap = point < n ? 0 : point - n + 1; tap < taps && tap <= point; tap++)
      add_product(&sum, (int)type, weights, tap, x, first + (point - tap) * inner);
    store_sum(y, (int)type, at, sum);
  }
}
