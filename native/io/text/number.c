#include "io/text/number.h"

#include "core/integers.h"
#include "io/text/plain.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// A tie between two doubles has at most 768 digits; later ones only count as being there.
enum { KEPT_DIGITS = 780 };

// The number is digits * 10^power.
typedef struct {
  char digits[KEPT_DIGITS + 32];
  int count;
  int64_t power;
  bool dropped_some;
} decimal;

static void add_digit(decimal *number, char digit) {
  if (number->count == 0 && digit == '0') return;
  if (number->count < KEPT_DIGITS) {
    number->digits[number->count++] = digit;
    return;
  }
  number->power++;
  number->dropped_some |= digit != '0';
}

static int64_t take_run(text_span *span, decimal *number) {
  const char *first = span->begin;
  while (span->begin < span->end && is_digit(*span->begin)) add_digit(number, *span->begin++);
  return span->begin - first;
}

static bool take_byte(text_span *span, char byte) {
  bool found = span->begin < span->end && *span->begin == byte;
  span->begin += found;
  return found;
}

static bool take_minus(text_span *span) {
  return !take_byte(span, '+') && (take_byte(span, '-') || span_take(span, "\u2212"));
}

static bool take_thousands(text_span *span, char mark) {
  if (mark == THOUSANDS_NONE) return false;
  if (mark != THOUSANDS_TYPESET && take_byte(span, mark)) return true;
  return (mark == THOUSANDS_TYPESET || mark == THOUSANDS_SPACE) &&
         (span_take(span, "\u00A0") || span_take(span, "\u202F") || span_take(span, "\u2009") ||
          span_take(span, "\u2019") || take_byte(span, '\''));
}

// The count of digits before the decimal mark, or -1. Groups are of three, or as in 12,34,567.
static int64_t take_whole(text_span *span, char mark, decimal *number, bool *has_thousands) {
  int64_t count = take_run(span, number), group = 3;
  bool may_group = count <= 3 && count > 0 && count == number->count;
  while (may_group && take_thousands(span, mark)) {
    group = take_run(span, number);
    if (group != 3 && (group != 2 || mark != ',')) return -1;
    count += group;
    *has_thousands = true;
  }
  return group == 3 ? count : -1;
}

static bool take_power(text_span *span, decimal *number) {
  bool negative = take_minus(span);
  const char *first = span->begin;
  int64_t size = 0;
  for (; span->begin < span->end && is_digit(*span->begin); span->begin++)
    size = accel_min(size * 10 + (*span->begin - '0'), INT64_MAX / 16);
  number->power += negative ? -size : size;
  return span->begin > first;
}

static uint64_t leading_digits(const decimal *number) {
  uint64_t value = 0;
  for (int i = 0; i < number->count && i < MOST_PLAIN_DIGITS; i++)
    value = value * 10 + (uint64_t)(number->digits[i] - '0');
  return value;
}

static double rounded(decimal *number, bool single) {
  if (number->count == 0) return 0;
  int64_t cut = accel_max(number->count - MOST_PLAIN_DIGITS, 0);
  uint64_t leading = leading_digits(number);
  double below, above;
  if (round_decimal(leading, number->power + cut, &below) &&
      round_decimal(leading + (cut > 0), number->power + cut, &above) && below == above &&
      !(single && rounds_twice(below)))
    return below;
  // With no decimal mark in it, the C library reads this alike under any locale.
  snprintf(number->digits + number->count, sizeof number->digits - KEPT_DIGITS, "%de%" PRId64,
           number->dropped_some, accel_clamp(number->power - 1, -9999, 9999));
  return single ? strtof(number->digits, NULL) : strtod(number->digits, NULL);
}

bool accel_read_number(text_span span, number_format format, text_number *result) {
  const char *first = span.begin;
  bool negative = take_minus(&span);
  *result = (text_number){.real = negative ? -INFINITY : INFINITY};
  if (span_is(span, "inf") || span_is(span, "infinity")) return true;
  decimal number;
  number.count = 0, number.power = 0, number.dropped_some = false;
  int64_t whole = take_whole(&span, format.thousands, &number, &result->has_thousands);
  result->has_decimal = take_byte(&span, format.decimal);
  int64_t fraction = result->has_decimal ? take_run(&span, &number) : 0;
  number.power -= fraction;
  bool has_power = span_take(&span, "e");
  if (whole < 0 || whole + fraction == 0 || (has_power && !take_power(&span, &number)) ||
      span.begin != span.end)
    return false;
  if (!result->has_decimal && !has_power) {
    uint64_t size = leading_digits(&number);
    result->is_integer =
        number.count <= MOST_PLAIN_DIGITS && size <= (uint64_t)INT64_MAX + negative;
    result->integer = (int64_t)(negative ? -size : size);
    result->is_code = !result->is_integer || (*first == '0' && whole > 1);
  }
  double size = rounded(&number, format.single);
  result->real = negative ? -size : size;
  return true;
}

bool accel_spells_missing(text_span span) {
  static const char *const words[] = {
      "",    "na",   "nan",      "n/a",    "null",    "none",    "#n/a",     "-nan",
      "#na", "<na>", "#n/a n/a", "1.#ind", "-1.#ind", "1.#qnan", "-1.#qnan",
  };
  for (int i = 0; i < ACCEL_LENGTH(words); i++)
    if (span_is(span, words[i])) return true;
  return false;
}
