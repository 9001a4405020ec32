// Dates and times as UTC epoch seconds.
#pragma once

#include "io/text/bytes.h"

// Whether the whole span is a date, with or without a time. `ambiguous` says that it would be
// another date with its day and month swapped.
bool accel_read_date(text_span span, bool day_first, double *seconds, bool *ambiguous);

// Whether it lies in the years 1 to 9999, as accel_print_date needs.
HOT bool is_printable_date(double seconds) {
  return seconds >= -62135596800.0 && seconds < 253402300800.0;
}

// ISO 8601, to the microsecond. Writes at most 32 bytes, and gives their end.
char *accel_print_date(char *to, double seconds);
