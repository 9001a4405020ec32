// Numbers as people write them, correctly rounded under any locale.
#pragma once

#include "io/text/bytes.h"

// Thousands marks that are not one character.
enum {
  THOUSANDS_NONE = 0,
  THOUSANDS_TYPESET = '~', // no-break or thin spaces, or apostrophes
  THOUSANDS_SPACE = ' ',   // those, or plain spaces
};

typedef struct {
  char decimal, thousands;
  bool single; // round to f32
} number_format;

typedef struct {
  double real;
  int64_t integer;
  bool is_integer;
  bool is_code; // digits that a number would not give back: 00501, or an integer past 64 bits
  bool has_decimal, has_thousands;
} text_number;

// Whether the whole span is a number or an infinity. Call accel_prepare_powers first.
bool accel_read_number(text_span span, number_format format, text_number *number);

// Whether it is empty, or a usual spelling of a missing number.
bool accel_spells_missing(text_span span);

// Whether rounding this double to f32 could differ from rounding the decimal that it came from.
HOT bool rounds_twice(double value) {
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  return (bits & 0x1FFFFFFF) == 0x10000000 || (value != 0 && __builtin_fabs(value) < 0x1p-126);
}
