// Moving elements between layouts and devices.
#pragma once

#include "core/array.h"

// A new row-major copy of `source` on `device`.
accel_status accel_array_copy_to(const accel_array *source, accel_device *device,
                                 accel_array *copy);

// Read or write `count` consecutive elements, from `first` elements past the array's offset.
accel_status accel_array_read(const accel_array *array, int64_t first, int64_t count, void *host);
accel_status accel_array_write(const accel_array *array, int64_t first, int64_t count,
                               const void *host);

// All that this thread has sent to other devices than the CPU, and fetched from them.
int64_t accel_bytes_moved(void);
