#include "gpu/elementwise/shape.h"
#include "gpu/runtime/launch.h"
#include "math/functions.h"

#include <string.h>

typedef struct {
  const accel_array *memory; // NULL for a scalar, which travels in the form
  operand_form form;
} operand;

static operand operand_of(const accel_array *array, accel_dtype working_type) {
  operand made = {NULL, {.type = array ? array->dtype : working_type}};
  if (array && array->axes > 0) {
    made.memory = array;
    made.form.layout = accel_copy_layout(array, array);
  } else if (array) {
    union {
      float narrow[4];
      accum wide[2];
      i32 short_integer;
      i64 integer;
    } value = {{0}};
    convert_element((u8 *)&value, working_type, 0, accel_array_data(array), array->dtype, 0);
    memcpy(made.form.scalar, &value, sizeof value);
  }
  return made;
}

#define OPERAND_ARGS(operand) ARRAY_ARG((operand).memory), STRUCT_ARG((operand).form)

// `arrays` are the target and the three operands.
static accel_status launch_map(accel_gpu *gpu, gpu_kernel kernel, int64_t batch, int64_t function,
                               const accel_array *const arrays[4]) {
  operand all[4];
  for (int i = 0; i < 4; i++) all[i] = operand_of(arrays[i], kernel.type);
  int64_t count = accel_array_size(arrays[0]);
  return GPU_LAUNCH(gpu, kernel, grid_over(accel_divide_up(count, batch)), OPERAND_ARGS(all[0]),
                    OPERAND_ARGS(all[1]), OPERAND_ARGS(all[2]), OPERAND_ARGS(all[3]),
                    INTEGER_ARG(function), INTEGER_ARG(count));
}

static bool is_dense(const accel_array *array, accel_dtype type) {
  return !array || array->axes == 0 || (array->dtype == type && accel_array_is_contiguous(array));
}

GPU_OP(map) {
  const accel_array *arrays[] = {args->target, args->a, args->b, args->c};
  accel_dtype type = (accel_dtype)args->dtype;
  if (args->function >= MAP_FIRST_COSTLY)
    return launch_map(gpu, (gpu_kernel){"elementwise/costly", "map_costly_function", type}, 1,
                      args->function, arrays);
  bool dense = (is_dense(args->target, type) || is_dense(args->target, ACCEL_BOOL)) &&
               is_dense(args->a, type) && is_dense(args->b, type) && is_dense(args->c, type);
  return launch_map(gpu,
                    (gpu_kernel){"elementwise/cheap", dense ? "map_dense" : "map_strided", type},
                    dense ? MAP_BATCH : 1, args->function, arrays);
}

GPU_OP(map_complex) {
  accel_dtype type = args->dtype == ACCEL_F32 ? ACCEL_C64 : ACCEL_C128;
  return launch_map(gpu, (gpu_kernel){"elementwise/complex", "map_pairs", type}, 1, args->function,
                    (const accel_array *[]){args->target, args->a, args->b, args->c});
}
