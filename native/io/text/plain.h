// The fast way to read a plainly written number. It may look 8 bytes past the number's end, and
// leaves whatever is unusual to number.h.
#pragma once

#include "io/text/powers.h"

enum { MOST_PLAIN_DIGITS = 19 };

// Appends a run of digits to `value`, which wraps past 19 of them.
HOT const char *take_digits(const char *at, uint64_t *value) {
  for (;; at += 8) {
    uint64_t word = load_word(at) ^ EACH_BYTE('0');
    uint64_t others = ((word + EACH_BYTE(0x76)) | word) & EACH_BYTE(0x80);
    int count = others ? __builtin_ctzll(others) / 8 : 8, shift = 32 - 4 * count;
    word = word << shift << shift;
    word = (word * 10 + (word >> 8)) & 0x00FF00FF00FF00FF;
    word = (word * (1 + (100 << 16)) >> 16) & 0x0000FFFF0000FFFF;
    *value = *value * small_power(count) + (word * (1 + (UINT64_C(10000) << 32)) >> 32);
    if (others) return at + count;
  }
}

// Eisel and Lemire's method. The product with the power's leading bits is short by less than two
// units of its last place, so it decides the rounding unless it is that near a tie.
HOT bool round_by_product(uint64_t digits, int power, double *value) {
  int zeros = __builtin_clzll(digits);
  u128 scale = leading_bits_of_power(power), wide = digits << zeros;
  u128 product = wide * (uint64_t)(scale >> 64) + (wide * (uint64_t)scale >> 64);
  uint64_t high = (uint64_t)(product >> 64), low = (uint64_t)product;
  int top = (int)(high >> 63), dropped = 10 + top;
  uint64_t half = UINT64_C(1) << (dropped - 1), rest = high & (2 * half - 1);
  if (__builtin_expect(low + 2 <= 2, 0) && rest + (low != 0) == half) return false;
  int exponent = binary_exponent_of_power(power) + 63 - zeros + top + 1023;
  if (exponent < 1 || exponent > 2046) return false;
  uint64_t bits = ((uint64_t)(exponent - 1) << 52) + (high >> dropped) + (rest >= half);
  memcpy(value, &bits, sizeof bits);
  return true;
}

// The double nearest to digits * 10^power, if that is quick to find.
HOT bool round_decimal(uint64_t digits, int64_t power, double *value) {
  static const double exact[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                 1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
  // Up to 10^14 and not 2^53, so that a column of full doubles always takes one branch.
  if (digits < UINT64_C(100000000000000) && power >= -22 && power <= 22) {
    double whole = (double)(int64_t)digits;
    *value = power <= 0 ? whole / exact[-power] : whole * exact[power];
    return true;
  }
  return digits != 0 && power >= LEAST_POWER && power <= GREATEST_POWER &&
         round_by_product(digits, (int)power, value);
}

// Without a branch, since signs seldom follow a pattern.
HOT void set_sign(double *value, uint64_t negative) {
  uint64_t bits;
  memcpy(&bits, value, sizeof bits);
  bits |= negative << 63;
  memcpy(value, &bits, sizeof bits);
}

HOT const char *take_exponent(const char *at, int64_t *power) {
  bool negative = *at == '-';
  const char *first = at + (negative || *at == '+');
  int64_t size = 0;
  for (at = first; is_digit(*at) && at < first + 4; at++) size = size * 10 + (*at - '0');
  *power += negative ? -size : size;
  return at > first ? at : NULL;
}

HOT int64_t leading_zeros(const char *at, char decimal) {
  int64_t zeros = 0;
  for (; *at == '0' || *at == decimal; at++) zeros += *at == '0';
  return zeros;
}

// These two give the end of the number, or NULL.
HOT const char *read_plain_integer(const char *at, int64_t *value) {
  uint64_t negative = *at == '-', digits = 0;
  const char *first = at + negative;
  at = take_digits(first, &digits);
  if (at == first || at - first >= MOST_PLAIN_DIGITS || (*first == '0' && at - first > 1))
    return NULL;
  *value = (int64_t)((digits ^ -negative) + negative);
  return at;
}

HOT const char *read_plain_real(const char *at, char decimal, double *value, bool *has_decimal) {
  uint64_t negative = *at == '-', digits = 0;
  const char *first = at + negative;
  if (!is_digit(*first)) return NULL;
  if (first[1] == decimal) {
    digits = (uint64_t)(*first - '0');
    at = first + 1;
  } else {
    at = take_digits(first, &digits);
    if (at - first >= MOST_PLAIN_DIGITS || (*first == '0' && at - first > 1)) return NULL;
  }
  int64_t count = at - first, power = 0;
  *has_decimal = *at == decimal;
  if (*has_decimal) {
    const char *fraction = at + 1;
    at = take_digits(fraction, &digits);
    power = fraction - at;
    count -= power;
    if (count > MOST_PLAIN_DIGITS && count - leading_zeros(first, decimal) > MOST_PLAIN_DIGITS)
      return NULL;
  }
  if ((*at | 0x20) == 'e') at = take_exponent(at + 1, &power);
  if (!at || !round_decimal(digits, power, value)) return NULL;
  set_sign(value, negative);
  return at;
}
