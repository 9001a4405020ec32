#include "core/transfer.h"

#include "core/call.h"

accel_status accel_array_read(const accel_array *array, int64_t first, int64_t count, void *host) {
  if (count == 0) return ACCEL_OK;
  accel_device *device = accel_array_device(array);
  int64_t size = element_size(array->dtype);
  return device->backend->download(device, array->buffer->memory, (array->offset + first) * size,
                                   host, count * size);
}

accel_status accel_array_write(const accel_array *array, int64_t first, int64_t count,
                               const void *host) {
  if (count == 0) return ACCEL_OK;
  accel_device *device = accel_array_device(array);
  int64_t size = element_size(array->dtype);
  array->buffer->version++;
  return device->backend->upload(device, array->buffer->memory, (array->offset + first) * size,
                                 host, count * size);
}

static accel_status fill_from(const accel_array *target, const accel_array *source) {
  accel_device *from = accel_array_device(source), *to = accel_array_device(target);
  if (from == to) {
    accel_call call = {.op = ACCEL_OP_copy, .values = {{.array = target}, {.array = source}}};
    return accel_call_run(&call);
  }
  bool contiguous = accel_array_is_contiguous(source);
  if (contiguous && from == accel_cpu())
    return accel_array_write(target, 0, accel_array_size(source), accel_array_data(source));
  if (contiguous && to == accel_cpu())
    return accel_array_read(source, 0, accel_array_size(source), accel_array_data(target));
  // Gaps are closed where the data is, and two cards meet through the host.
  ACCEL_SCOPED_ARRAY(staged);
  ACCEL_TRY(accel_array_copy_to(source, contiguous ? accel_cpu() : from, &staged));
  return fill_from(target, &staged);
}

accel_status accel_array_copy_to(const accel_array *source, accel_device *device,
                                 accel_array *copy) {
  if (!source->buffer) return accel_fail(ACCEL_INVALID, "the array has been closed");
  ACCEL_SCOPED_ARRAY(made);
  ACCEL_TRY(accel_array_new(device, source->dtype, source->axes, source->shape, &made));
  ACCEL_TRY(fill_from(&made, source));
  *copy = accel_array_share(&made);
  return ACCEL_OK;
}
