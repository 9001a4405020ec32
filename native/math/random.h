// Random values as functions of (seed, stream, element), so that every device draws the same ones.
#pragma once

#include "math/philox.h"
#include "math/weights.h"

typedef struct {
  u64 seed, stream;
} random_source;

FUNCTION random_source source_of(i64 seed, i64 stream) {
  random_source source = {(u64)seed, (u64)stream};
  return source;
}

// The counter's top 16 bits number the attempts of an element that rejects some.
FUNCTION random_bits draw_bits(random_source source, i64 element, u32 attempt) {
  return philox(source.seed, (u64)element, source.stream ^ (u64)attempt << 48);
}

// In [0, 1), from as many top bits as the type holds.
FUNCTION accum unit_accum(u64 bits) {
  return HAS_F64 ? (accum)(bits >> 11) * ACCUM(0x1p-53) : (accum)(bits >> 40) * ACCUM(0x1p-24);
}

// Unbiased, by Lemire's multiply and reject. A span of 0 stands for 2^64.
FUNCTION i64 draw_integer(random_source source, i64 element, i64 low, i64 high) {
  u64 span = (u64)high - (u64)low + 1, bits = draw_bits(source, element, 0).low;
  if (span == 0) return (i64)((u64)low + bits);
  for (u32 attempt = 1; bits * span < span && bits * span < (0 - span) % span; attempt++)
    bits = draw_bits(source, element, attempt).low;
  return (i64)((u64)low + multiply_high(bits, span));
}

// Where `position` goes in a shuffle of 0..count-1: a Feistel network on the next even power of
// two, applied until it lands in range. No element needs to know another's place.
FUNCTION i64 shuffled(random_source source, i64 position, i64 count) {
  int half_bits = 2;
  while (((i64)1 << 2 * half_bits) < count) half_bits++;
  u64 mask = ((u64)1 << half_bits) - 1, value = (u64)position;
  do {
    u64 left = value >> half_bits, right = value & mask;
    for (u32 pass = 1; pass <= 6; pass++) {
      u64 mixed = left ^ (draw_bits(source, (i64)right, pass).low & mask);
      left = right;
      right = mixed;
    }
    value = left << half_bits | right;
  } while (value >= (u64)count);
  return (i64)value;
}

// The blob, from 1, of a row.
FUNCTION i64 blob_label(random_source source, i64 row, i64 rows, bool shuffle,
                        GLOBAL const i64 *ends, i64 blobs) {
  i64 position = shuffle ? shuffled(source, row, rows) : row, low = 0, high = blobs - 1;
  while (low < high) {
    i64 middle = (low + high) / 2;
    if (position < ends[middle])
      high = middle;
    else
      low = middle + 1;
  }
  return low + 1;
}

#ifdef REAL_BITS

FUNCTION real unit_real(u64 bits) {
  return REAL_BITS == 32 ? (real)(u32)(bits >> 40) * (real)0x1p-24f : (real)unit_accum(bits);
}

// In [low, high): a sum that rounds up to `high` is put back inside.
FUNCTION real draw_uniform(random_source source, i64 element, real low, real high) {
  real value = fma(high - low, unit_real(draw_bits(source, element, 0).low), low);
  return value < high ? value : nextafter(high, low);
}

// Box-Muller. The radius takes all 64 bits, so that f32 reaches as far into the tails as f64.
FUNCTION real draw_normal(random_source source, i64 element) {
  random_bits bits = draw_bits(source, element, 0);
  bool near_one = bits.low >> 63; // there log1p keeps the digits that log would lose
  real unit = ((real)(near_one ? ~bits.low : bits.low) + (real)0.5f) * (real)0x1p-64f;
  real radius = sqrt(-2 * (near_one ? log1p(-unit) : log(unit)));
  return radius * cos((real)ACCUM(6.283185307179586) * unit_real(bits.high));
}

// The index in [first, end) at which the running sum of `totals`, or without those of the weighted
// values, passes `*target`. If rounding carries it past the end, the last with any weight; else -1.
FUNCTION i64 search_weights(GLOBAL const accum *totals, GLOBAL const real *values,
                            GLOBAL const real *weights, i64 first, i64 end, accum *target) {
  i64 last = -1;
  for (i64 at = first; at < end; at++) {
    accum weight = totals ? totals[at] : weighted(values, weights, at);
    if (!(weight > 0)) continue;
    if (*target < weight) return at;
    *target -= weight;
    last = at;
  }
  *target = (accum)INFINITY;
  return last;
}

// One weighted draw, from 1, given the total of each block of `block` values.
FUNCTION i64 draw_choice(random_source source, i64 draw, GLOBAL const real *values,
                         GLOBAL const real *weights, i64 count, GLOBAL const accum *totals,
                         i64 block) {
  i64 blocks = (count + block - 1) / block;
  accum target = 0;
  for (i64 i = 0; i < blocks; i++) target += totals[i];
  target *= unit_accum(draw_bits(source, draw, 0).low);
  i64 first = search_weights(totals, values, weights, 0, blocks, &target) * block;
  if (first < 0) return draw_integer(source, draw, 1, count);
  i64 end = count - first < block ? count : first + block;
  return search_weights(0, values, weights, first, end, &target) + 1;
}

#endif
