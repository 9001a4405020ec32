#include "gpu/linalg/solver.h"

#include "core/interrupt.h"
#include "core/trace.h"
#include "core/transfer.h"

#include <limits.h>

static accel_status find_solver(accel_gpu *gpu, bool *found) {
  *found = false;
  if (!gpu->plugin->start_solver) return ACCEL_OK;
  accel_status status = plugin_status(gpu->plugin, gpu->plugin->start_solver(gpu->context));
  *found = status == ACCEL_OK;
  if (status != ACCEL_UNSUPPORTED) return status;
  accel_trace("%s has no solver: %s", gpu->device.name, accel_last_error());
  return ACCEL_OK;
}

GPU_OP(has_solver) {
  bool found;
  ACCEL_TRY(find_solver(gpu, &found));
  *args->available = found;
  return ACCEL_OK;
}

accel_status solver_takes(accel_gpu *gpu, const accel_array *a, bool *takes) {
  *takes = accel_array_size(a) > 0 && element_is_real(element_part(a->dtype)) &&
           accel_max(a->shape[1], a->shape[2]) <= INT_MAX;
  return *takes ? find_solver(gpu, takes) : ACCEL_OK;
}

accel_status columns_new(const accel_array *like, accel_dtype type, int64_t rows, int64_t columns,
                         accel_array *stack) {
  int64_t shape[] = {like->shape[0], columns, rows};
  ACCEL_TRY(accel_array_new(accel_array_device(like), type, 3, shape, stack));
  *stack = transpose_of(stack);
  return ACCEL_OK;
}

static accel_status copy_and_check(accel_gpu *gpu, const accel_array *target,
                                   const accel_array *source, int part, const accel_array *flaws) {
  stack_layout to = layout_of(target), from = layout_of(source ? source : target);
  return GPU_LAUNCH(gpu, matrices_kernel("copy_matrices"), grid_over(accel_array_size(target)),
                    ARRAY_ARG(target), ARRAY_ARG(source), ARRAY_ARG(flaws), INTEGER_ARG(part),
                    STRUCT_ARG(to), STRUCT_ARG(from));
}

accel_status copy_matrices(accel_gpu *gpu, const accel_array *target, const accel_array *source,
                           int part) {
  return copy_and_check(gpu, target, source, part, NULL);
}

accel_status copy_values(accel_gpu *gpu, const accel_array *values, const accel_array *columns) {
  accel_array stack = *values;
  stack.axes = 3;
  stack.shape[2] = stack.strides[2] = 1;
  return copy_matrices(gpu, &stack, columns, WHOLE_MATRIX);
}

accel_status columns_from(accel_gpu *gpu, const accel_array *source, int part, accel_array *stack,
                          int64_t *failed) {
  ACCEL_TRY(columns_new(source, source->dtype, source->shape[1], source->shape[2], stack));
  if (!failed) return copy_matrices(gpu, stack, source, part);
  ACCEL_SCOPED_ARRAY(flaws);
  ACCEL_TRY(flaws_new(gpu, source->shape[0], &flaws));
  ACCEL_TRY(copy_and_check(gpu, stack, source, part, &flaws));
  ACCEL_TRY(first_flaw(&flaws, failed));
  *failed = -*failed;
  return ACCEL_OK;
}

accel_status flaws_new(accel_gpu *gpu, int64_t batch, accel_array *flaws) {
  ACCEL_TRY(accel_vector_new(&gpu->device, ACCEL_I32, batch, flaws));
  return gpu_zero(gpu, flaws);
}

accel_status first_flaw(const accel_array *flaws, int64_t *position) {
  ACCEL_SCOPED_ARRAY(on_host);
  ACCEL_TRY(accel_array_copy_to(flaws, accel_cpu(), &on_host));
  const i32 *values = accel_array_data(&on_host);
  *position = 0;
  for (int64_t i = on_host.shape[0] - 1; i >= 0; i--) {
    if (values[i] < 0)
      return accel_fail(ACCEL_DEVICE_FAILED, "the solver refused its argument %d", -values[i]);
    if (values[i] > 0) *position = i + 1;
  }
  return ACCEL_OK;
}

static accel_plugin_matrix operand(const accel_array *stack, int64_t index) {
  if (!stack) return (accel_plugin_matrix){.leading = 1};
  return (accel_plugin_matrix){stack->buffer->memory, stack->offset + index * stack->strides[0],
                               accel_max(stack->shape[1], 1)};
}

static void aim(accel_plugin_solve *call, solver_operands operands, int64_t index) {
  call->a = operand(operands.a, index);
  call->b = operand(operands.b, index);
  call->c = operand(operands.c, index);
  call->vector = operand(operands.vector, index);
  call->info.offset = index;
}

accel_status solver_run(accel_gpu *gpu, accel_plugin_solve call, solver_operands operands,
                        int64_t *failed) {
  static const char *const names[] = {"getrf", "getrs", "trsm",  "potrf",
                                      "geqrf", "orgqr", "syevd", "gesvd"};
  int64_t batch = operands.a->shape[0];
  ACCEL_SCOPED_ARRAY(infos);
  ACCEL_SCOPED_ARRAY(workspace);
  ACCEL_TRY(flaws_new(gpu, batch, &infos));
  call.type = plugin_type(operands.a->dtype);
  call.m = (int)operands.a->shape[1];
  if (call.n == 0) call.n = (int)operands.a->shape[2];
  call.info.memory = infos.buffer->memory;
  aim(&call, operands, 0);
  ACCEL_TRY(PLUGIN_CALL(gpu, size_solve, &call));
  ACCEL_TRY(accel_vector_new(&gpu->device, ACCEL_U8, (int64_t)call.workspace_bytes, &workspace));
  call.workspace = workspace.buffer->memory;
  ACCEL_TRY(accel_device_fault_point(&gpu->device, ACCEL_FAULT_LAUNCH));
  accel_trace("%s %s %dx%d", gpu->device.name, names[call.routine], call.m, call.n);
  for (int64_t index = 0; index < batch; index++) {
    ACCEL_TRY(accel_check_interrupt());
    aim(&call, operands, index);
    ACCEL_TRY(PLUGIN_CALL(gpu, solve, &call));
  }
  return failed ? first_flaw(&infos, failed) : ACCEL_OK;
}
