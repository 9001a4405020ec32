#include "io/text/powers.h"

#include <pthread.h>

// 5^342 has 795 bits, so 2^1023 divided by it keeps more than 128.
enum { LIMBS = 16 };

u128 accel_powers[GREATEST_POWER - LEAST_POWER + 1];

static u128 leading_bits(const uint64_t limbs[LIMBS]) {
  int top = LIMBS - 1;
  while (limbs[top] == 0) top--;
  int shift = __builtin_clzll(limbs[top]);
  u128 bits = ((u128)limbs[top] << 64 | limbs[top - 1]) << shift;
  return shift ? bits | limbs[top - 2] >> (64 - shift) : bits;
}

// A power of ten has the leading bits of the same power of five.
static void fill_powers(void) {
  uint64_t growing[LIMBS] = {[2] = 1}, shrinking[LIMBS] = {[LIMBS - 1] = UINT64_C(1) << 63};
  for (int power = 0; power <= GREATEST_POWER; power++) {
    accel_powers[power - LEAST_POWER] = leading_bits(growing);
    u128 carry = 0;
    for (int i = 0; i < LIMBS; i++, carry >>= 64) {
      carry += (u128)growing[i] * 5;
      growing[i] = (uint64_t)carry;
    }
  }
  for (int power = -1; power >= LEAST_POWER; power--) {
    u128 rest = 0;
    for (int i = LIMBS - 1; i >= 0; i--, rest %= 5) {
      rest = rest << 64 | shrinking[i];
      shrinking[i] = (uint64_t)(rest / 5);
    }
    accel_powers[power - LEAST_POWER] = leading_bits(shrinking);
  }
}

void accel_prepare_powers(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, fill_powers);
}
