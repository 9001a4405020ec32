// How native code reports failure: a status, and a message kept per thread.
#pragma once

typedef enum {
  ACCEL_OK,
  ACCEL_INVALID,       // the caller's mistake; no other device would do better
  ACCEL_OUT_OF_MEMORY, // worth a retry once garbage is collected
  ACCEL_UNSUPPORTED,   // this device cannot do it, or is not there
  ACCEL_DEVICE_FAILED,
  ACCEL_INTERRUPTED,
} accel_status;

void accel_set_error(const char *format, ...) __attribute__((format(printf, 1, 2)));
const char *accel_last_error(void);

// A macro, so that the compiler and the analyser see which status comes back.
#define accel_fail(status, ...) (accel_set_error(__VA_ARGS__), (status))

#define ACCEL_TRY(call)                                                                            \
  do {                                                                                             \
    accel_status tried = (call);                                                                   \
    if (tried != ACCEL_OK) return tried;                                                           \
  } while (0)
