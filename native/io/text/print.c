#include "io/text/print.h"

#include "io/text/powers.h"

enum { MOST_DIGITS = 24 };

typedef struct {
  uint64_t digits;
  int power;
} decimal;

// The product's high part, made odd if anything but the scale's own rounding was cut off.
HOT uint64_t scaled(u128 scale, uint64_t value) {
  u128 product = (scale >> 64) * value + ((u128)(uint64_t)scale * value >> 64);
  return (uint64_t)(product >> 64) | ((uint64_t)product > 1);
}

// Giulietti's Schubfach method, for whole * 2^exponent. The power of ten is chosen so that the
// values which round to ours span at least one step of it, and at most one step of the next.
static decimal shortest(uint64_t whole, int exponent, bool narrow_below) {
  int power = (exponent * 1262611 - (narrow_below ? 524031 : 0)) >> 22;
  int shift = exponent + binary_exponent_of_power(-power) + 1;
  u128 scale = leading_bits_of_power(-power) + (power > 0 || -power > LAST_EXACT_POWER);
  uint64_t odd = whole & 1, quarters = scaled(scale, 4 * whole << shift);
  uint64_t least = scaled(scale, (4 * whole - 2 + narrow_below) << shift) + odd;
  uint64_t most = scaled(scale, (4 * whole + 2) << shift) - odd;
  uint64_t fine = quarters / 4, coarse = fine / 10;
  bool down = least <= 40 * coarse, up = 40 * coarse + 40 <= most;
  if (coarse > 0 && down != up) return (decimal){coarse + up, power + 1};
  down = least <= 4 * fine, up = 4 * fine + 4 <= most;
  if (down == up) up = quarters + (fine & 1) > 4 * fine + 2;
  return (decimal){fine + up, power};
}

// Splits a value below 10^8 into halves, quarters and digits, all in one word.
HOT uint64_t eight_digits(uint32_t value) {
  uint64_t word = value / 10000 | (uint64_t)(value % 10000) << 32;
  uint64_t high = (word * 10486 >> 20) & 0x0000007F0000007F;
  word = high | (word - high * 100) << 16;
  high = (word * 103 >> 10) & 0x000F000F000F000F;
  return high | (word - high * 10) << 8;
}

// The digits without leading zeros. `room` holds three times MOST_DIGITS, for copies to overrun.
HOT text_span spell(char *room, uint64_t value) {
  char *end = room + MOST_DIGITS, *first = end;
  do {
    first -= 8;
    uint64_t word = value < 10 ? value << 56 : eight_digits((uint32_t)(value % 100000000));
    word = load_word(&word) | EACH_BYTE('0');
    memcpy(first, &word, sizeof word);
    value /= 100000000;
  } while (value);
  uint64_t others = (load_word(first) ^ EACH_BYTE('0')) | UINT64_C(1) << 56;
  return (text_span){first + __builtin_ctzll(others) / 8, end};
}

// Of digits that are not all zero.
HOT int64_t trailing_zeros(const char *end) {
  for (int64_t zeros = 0;; zeros += 8) {
    uint64_t others = load_word(end - zeros - 8) ^ EACH_BYTE('0');
    if (others) return zeros + __builtin_clzll(others) / 8;
  }
}

HOT char *copy_digits(char *to, const char *from, int64_t count) {
  memcpy(to, from, MOST_DIGITS);
  return to + count;
}

char *accel_print_integer(char *to, int64_t value) {
  char room[3 * MOST_DIGITS] = "";
  text_span digits = spell(room, value < 0 ? -(uint64_t)value : (uint64_t)value);
  *to = '-';
  return copy_digits(to + (value < 0), digits.begin, digits.end - digits.begin);
}

static char *print_decimal(char *to, decimal value, char mark) {
  char room[3 * MOST_DIGITS];
  memset(room, '0', sizeof room);
  text_span digits = spell(room, value.digits);
  int64_t count = digits.end - digits.begin, point = count + value.power;
  count = value.digits ? count - trailing_zeros(digits.end) : 1;
  if (point > 16 || point < -3) {
    to[0] = *digits.begin, to[1] = mark;
    to = count > 1 ? copy_digits(to + 2, digits.begin + 1, count - 1) : to + 1;
    *to++ = 'e';
    return accel_print_integer(to, point - 1);
  }
  if (point <= 0) {
    memset(to, '0', 8);
    to[1] = mark;
    return copy_digits(to + 2 - point, digits.begin, count);
  }
  to = copy_digits(to, digits.begin, point);
  *to++ = mark;
  memcpy(to, digits.begin + point, 16);
  return to + (count > point ? count - point : 1);
}

HOT char *print_bits(char *to, uint64_t bits, int width, int fraction_bits, char mark) {
  int all_ones = (1 << (width - 1 - fraction_bits)) - 1, bias = all_ones / 2 + fraction_bits;
  uint64_t one = UINT64_C(1) << fraction_bits, fraction = bits & (one - 1);
  int exponent = (int)(bits >> fraction_bits) & all_ones;
  *to = '-';
  to += bits >> (width - 1);
  if (exponent == all_ones) return stpcpy(to, "inf");
  decimal value = {0, 0};
  if (exponent > 0)
    value = shortest(one | fraction, exponent - bias, fraction == 0 && exponent > 1);
  else if (fraction > 0)
    value = shortest(fraction, 1 - bias, false);
  return print_decimal(to, value, mark);
}

char *accel_print_f64(char *to, double value, char mark) {
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  return print_bits(to, bits, 64, 52, mark);
}

char *accel_print_f32(char *to, float value, char mark) {
  uint32_t bits;
  memcpy(&bits, &value, sizeof bits);
  return print_bits(to, bits, 32, 23, mark);
}
