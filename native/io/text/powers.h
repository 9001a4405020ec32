// Powers of ten, for turning decimals into doubles and back.
#pragma once

#include "io/text/bytes.h"

enum { LEAST_POWER = -342, GREATEST_POWER = 324, LAST_EXACT_POWER = 55 };

// The leading 128 bits of each power, rounded down. Call accel_prepare_powers first.
extern u128 accel_powers[GREATEST_POWER - LEAST_POWER + 1];
void accel_prepare_powers(void);

HOT u128 leading_bits_of_power(int power) {
  return accel_powers[power - LEAST_POWER];
}

// floor(log2(10^power))
HOT int binary_exponent_of_power(int power) {
  return (power * 1741647) >> 19;
}

HOT uint64_t small_power(int64_t power) {
  static const uint64_t powers[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};
  return powers[power];
}
