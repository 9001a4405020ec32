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

static accel_status check_room(const accel_device *device, int64_t bytes) {
  const char *where = device == accel_cpu() ? "" : "device ";
  if (accel_may_manage(device)) return ACCEL_OK;
  // An overcommitting kernel would grant this, and kill the host when it is written.
  if (bytes > device->memory)
    return accel_fail(ACCEL_OUT_OF_MEMORY,
                      "out of %smemory: %" PRId64 " MB is more than the %" PRId64 " MB of %s",
                      where, bytes / 1000000, device->memory / 1000000, device->name);
  if (device->limit > 0 && device->live_bytes - device->managed_bytes + bytes > device->limit)
    return accel_fail(ACCEL_OUT_OF_MEMORY, "out of %smemory: %s is limited to %" PRId64 " bytes",
                      where, device->name, (int64_t)device->limit);
  return ACCEL_OK;
}

accel_status accel_buffer_new(accel_device *device, int64_t bytes, accel_buffer **buffer) {
  ACCEL_TRY(accel_device_check(device));
  ACCEL_TRY(check_room(device, bytes));
  ACCEL_TRY(accel_device_fault_point(device, ACCEL_FAULT_ALLOCATION));
  bytes = accel_max(bytes, 1); // drivers refuse empty allocations
  void *memory;
  ACCEL_TRY(accel_device_outcome(device, device->backend->allocate(device, bytes, &memory)));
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
