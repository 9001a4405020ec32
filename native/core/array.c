#include "core/array.h"

#include <inttypes.h>

// Leaves room to turn a count of elements into bytes, and to round that up.
#define MAX_ELEMENTS (INT64_MAX / 64)

static accel_status check_shape(int axes, const int64_t *shape) {
  if (axes < 0 || axes > ACCEL_MAX_AXES)
    return accel_fail(ACCEL_INVALID, "an array has at most %d axes, not %d", ACCEL_MAX_AXES, axes);
  int64_t product = 1; // of the lengths that are not 0, since strides multiply those too
  for (int axis = 0; axis < axes; axis++) {
    if (shape[axis] < 0)
      return accel_fail(ACCEL_INVALID, "axis %d has the negative length %" PRId64, axis + 1,
                        shape[axis]);
    if (shape[axis] == 0) continue;
    if (__builtin_mul_overflow(product, shape[axis], &product) || product > MAX_ELEMENTS)
      return accel_fail(ACCEL_INVALID, "the shape has more elements than can be addressed");
  }
  return ACCEL_OK;
}

accel_status accel_array_new(accel_device *device, accel_dtype dtype, int axes,
                             const int64_t *shape, accel_array *array) {
  ACCEL_TRY(check_shape(axes, shape));
  if (element_part(dtype) == ACCEL_F64 && !device->has_f64)
    return accel_fail(ACCEL_UNSUPPORTED, "%s has no f64 arithmetic; use f32", device->name);
  accel_array made = {.dtype = dtype, .axes = axes};
  int64_t size = 1;
  for (int axis = axes - 1; axis >= 0; axis--) {
    made.shape[axis] = shape[axis];
    made.strides[axis] = size;
    size *= shape[axis];
  }
  ACCEL_TRY(accel_buffer_new(device, size * element_size(dtype), &made.buffer));
  *array = made;
  return ACCEL_OK;
}

accel_status accel_vector_new(accel_device *device, accel_dtype dtype, int64_t length,
                              accel_array *array) {
  return accel_array_new(device, dtype, 1, &length, array);
}

void accel_array_release(accel_array *array) {
  accel_buffer_release(array->buffer);
  array->buffer = 0;
}

accel_array accel_array_share(const accel_array *array) {
  accel_buffer_retain(array->buffer);
  return *array;
}

accel_status accel_array_check_view(const accel_array *view) {
  ACCEL_TRY(check_shape(view->axes, view->shape));
  int64_t capacity = view->buffer->bytes / element_size(view->dtype);
  int64_t lowest = view->offset, highest = view->offset;
  bool overflow = false;
  if (accel_array_size(view) == 0) return ACCEL_OK;
  for (int axis = 0; axis < view->axes; axis++) {
    int64_t reach;
    overflow |= __builtin_mul_overflow(view->shape[axis] - 1, view->strides[axis], &reach);
    int64_t *end = reach < 0 ? &lowest : &highest;
    overflow |= __builtin_add_overflow(*end, reach, end);
  }
  if (overflow || lowest < 0 || highest >= capacity)
    return accel_fail(ACCEL_INVALID, "the view reaches outside its array");
  return ACCEL_OK;
}

int64_t accel_array_size(const accel_array *array) {
  int64_t size = 1;
  for (int axis = 0; axis < array->axes; axis++) size *= array->shape[axis];
  return size;
}

bool accel_array_is_contiguous(const accel_array *array) {
  if (accel_array_size(array) == 0) return true;
  int64_t expected = 1;
  for (int axis = array->axes - 1; axis >= 0; axis--) {
    if (array->shape[axis] != 1 && array->strides[axis] != expected) return false;
    expected *= array->shape[axis];
  }
  return true;
}

copy_layout accel_copy_layout(const accel_array *target, const accel_array *source) {
  copy_layout layout = {.axes = 1, .shape = {1}, .target = {1}, .source = {1}};
  for (int axis = target->axes - 1; axis >= 0; axis--) {
    int64_t length = target->shape[axis], last = layout.axes - 1;
    if (length == 1) continue;
    if (target->strides[axis] == layout.target[last] * layout.shape[last] &&
        source->strides[axis] == layout.source[last] * layout.shape[last]) {
      layout.shape[last] *= length;
      continue;
    }
    if (layout.shape[last] != 1) last = layout.axes++;
    layout.shape[last] = length;
    layout.target[last] = target->strides[axis];
    layout.source[last] = source->strides[axis];
  }
  return layout;
}
