// Numbers as text, under any locale. Each function gives the end of what it wrote.
#pragma once

#include <stdint.h>

// They may scribble this far from where they start.
enum { PRINT_ROOM = 48 };

char *accel_print_integer(char *to, int64_t value);

// The shortest decimal that reads back as the same value, which is not NaN. It always has a decimal
// mark or an exponent. Call accel_prepare_powers first.
char *accel_print_f64(char *to, double value, char decimal);
char *accel_print_f32(char *to, float value, char decimal);
