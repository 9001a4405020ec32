// Arithmetic on sizes.
#pragma once

#include <stdint.h>

#define ACCEL_LENGTH(items) ((int)(sizeof(items) / sizeof((items)[0])))

static inline int64_t accel_min(int64_t a, int64_t b) {
  return a < b ? a : b;
}

static inline int64_t accel_max(int64_t a, int64_t b) {
  return a > b ? a : b;
}

static inline int64_t accel_clamp(int64_t value, int64_t lowest, int64_t highest) {
  return accel_max(lowest, accel_min(value, highest));
}

static inline int64_t accel_divide_up(int64_t count, int64_t step) {
  return count / step + (count % step != 0);
}

static inline int64_t accel_round_up(int64_t count, int64_t step) {
  return accel_divide_up(count, step) * step;
}
