// Counted memory on a device, shared by the arrays that view it.
#pragma once

#include "core/device.h"

typedef struct {
  _Atomic int64_t references;
  accel_device *device;
  void *memory; // an address on the CPU, a handle elsewhere
  int64_t bytes;
  int64_t version; // rises with each write, so that a copy on another device can tell it is stale
} accel_buffer;

accel_status accel_buffer_new(accel_device *device, int64_t bytes, accel_buffer **buffer);
void accel_buffer_retain(accel_buffer *buffer);
void accel_buffer_release(accel_buffer *buffer);

// The bytes in all buffers, on every device.
int64_t accel_live_bytes(void);
