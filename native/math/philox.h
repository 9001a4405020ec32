// Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011): 128 random bits from a key and a counter.
#pragma once

#include "math/portable.h"

typedef struct {
  u64 low, high; // words 0 and 1, and words 2 and 3, least significant first
} random_bits;

FUNCTION random_bits philox(u64 key, u64 counter_low, u64 counter_high) {
  u32 c0 = (u32)counter_low, c1 = (u32)(counter_low >> 32);
  u32 c2 = (u32)counter_high, c3 = (u32)(counter_high >> 32);
  u32 k0 = (u32)key, k1 = (u32)(key >> 32);
  UNROLL
  for (int pass = 0; pass < 10; pass++) {
    u64 first = (u64)0xD2511F53U * c0, second = (u64)0xCD9E8D57U * c2;
    c0 = (u32)(second >> 32) ^ c1 ^ k0;
    c1 = (u32)second;
    c2 = (u32)(first >> 32) ^ c3 ^ k1;
    c3 = (u32)first;
    k0 += 0x9E3779B9U;
    k1 += 0xBB67AE85U;
  }
  random_bits bits = {(u64)c1 << 32 | c0, (u64)c3 << 32 | c2};
  return bits;
}
