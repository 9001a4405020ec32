// An array is a typed, strided view of a buffer.
#pragma once

#include "core/buffer.h"
#include "core/dtype.h"
#include "math/layout.h"

typedef struct {
  accel_buffer *buffer; // NULL once released
  accel_dtype dtype;
  int axes;
  int64_t offset; // in elements, as are the strides
  int64_t shape[ACCEL_MAX_AXES];
  int64_t strides[ACCEL_MAX_AXES];
} accel_array;

// Declares an array that is released when its block ends, so that ACCEL_TRY cannot leak it.
#define ACCEL_SCOPED_ARRAY(name)                                                                   \
  accel_array name __attribute__((cleanup(accel_array_release))) = {0}

// A new row-major array with undefined contents.
accel_status accel_array_new(accel_device *device, accel_dtype dtype, int axes,
                             const int64_t *shape, accel_array *array);
accel_status accel_vector_new(accel_device *device, accel_dtype dtype, int64_t length,
                              accel_array *array);
void accel_array_release(accel_array *array);

// Another reference to the same elements.
accel_array accel_array_share(const accel_array *array);

// Checks that every element of `view` lies inside its buffer.
accel_status accel_array_check_view(const accel_array *view);

int64_t accel_array_size(const accel_array *array);
bool accel_array_is_contiguous(const accel_array *array);

// The walk over two arrays of one shape, with axes merged wherever both allow it.
copy_layout accel_copy_layout(const accel_array *target, const accel_array *source);

static inline slab_strides accel_slab_strides(const accel_array *array) {
  return (slab_strides){array->strides[0], array->strides[1], array->strides[2]};
}

static inline accel_device *accel_array_device(const accel_array *array) {
  return array->buffer->device;
}

// The first element of an array in host memory.
static inline void *accel_array_data(const accel_array *array) {
  return (char *)array->buffer->memory + array->offset * element_size(array->dtype);
}

static inline void *accel_optional_data(const accel_array *array) {
  return array ? accel_array_data(array) : 0;
}
