#include "core/buffer.h"

#include "core/integers.h"

#include <inttypes.h>
#include <stdlib.h>

static _Atomic int64_t live_bytes;

static void account(accel_device *device, int64_t bytes, int buffers) {
  live_bytes += bytes;
  device->live_bytes += bytes;
  device->live_buffers += buffers;
}

accel_status accel_buffer_new(accel_device *device, int64_t bytes, accel_buffer **buffer) {
  // An overcommitting kernel would grant this, and kill the host when it is written.
  if (bytes > device->memory)
    return accel_fail(ACCEL_OUT_OF_MEMORY,
                      "out of %smemory: %" PRId64 " MB is more than the %" PRId64 " MB of %s",
                      device == accel_cpu() ? "" : "device ", bytes / 1000000,
                      device->memory / 1000000, device->name);
  ACCEL_TRY(accel_device_fault_point(device, ACCEL_FAULT_ALLOCATION));
  bytes = accel_max(bytes, 1); // drivers refuse empty allocations
  void *memory;
  ACCEL_TRY(device->backend->allocate(device, bytes, &memory));
  *buffer = malloc(sizeof **buffer);
  if (!*buffer) {
    device->backend->release(device, memory, bytes);
    return accel_fail(ACCEL_OUT_OF_MEMORY, "out of memory");
  }
  **buffer = (accel_buffer){.references = 1, .device = device, .memory = memory, .bytes = bytes};
  account(device, bytes, 1);
  return ACCEL_OK;
}

void accel_buffer_retain(accel_buffer *buffer) {
  buffer->references++;
}

void accel_buffer_release(accel_buffer *buffer) {
  if (!buffer || --buffer->references > 0) return;
  buffer->device->backend->release(buffer->device, buffer->memory, buffer->bytes);
  account(buffer->device, -buffer->bytes, -1);
  free(buffer);
}

int64_t accel_live_bytes(void) {
  return live_bytes;
}
