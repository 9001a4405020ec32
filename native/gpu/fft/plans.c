#include "gpu/fft/plans.h"

#include "core/trace.h"

#include <inttypes.h>
#include <stdlib.h>

// The cache keeps the latest plan, and as many before it as fit these. A plan may hold tables and
// scratch of about its data's size.
enum { MOST_PLANS = 16, MOST_POINTS = 1 << 24 };

struct gpu_fft_plan {
  gpu_fft_plan *next; // used longer ago
  accel_plugin_fft shape;
  void *handle;
  size_t workspace_bytes;
};

static bool is_same(accel_plugin_fft a, accel_plugin_fft b) {
  return a.f64 == b.f64 && a.is_real == b.is_real && a.inverse == b.inverse && a.n == b.n &&
         a.batch == b.batch;
}

static void trim(accel_gpu *gpu, int most_plans) {
  int64_t plans = 0, points = 0;
  for (gpu_fft_plan **link = &gpu->fft_plans; *link;) {
    gpu_fft_plan *plan = *link;
    int64_t size = plan->shape.n * plan->shape.batch;
    if (plans < most_plans && (plans == 0 || points + size <= MOST_POINTS)) {
      plans++, points += size;
      link = &plan->next;
    } else {
      *link = plan->next;
      gpu->plugin->drop_fft(gpu->context, plan->handle);
      free(plan);
    }
  }
}

static accel_status make_plan(accel_gpu *gpu, accel_plugin_fft shape, gpu_fft_plan **made) {
  gpu_fft_plan plan = {.shape = shape};
  accel_trace("%s plan fft %" PRId64 "x%" PRId64, gpu->device.name, shape.batch, shape.n);
  accel_status status = PLUGIN_CALL(gpu, plan_fft, &shape, &plan.handle, &plan.workspace_bytes);
  if (status == ACCEL_OUT_OF_MEMORY) trim(gpu, 0); // for the retry that follows
  ACCEL_TRY(status);
  *made = malloc(sizeof plan);
  if (!*made) {
    gpu->plugin->drop_fft(gpu->context, plan.handle);
    return accel_fail(ACCEL_OUT_OF_MEMORY, "out of memory");
  }
  **made = plan;
  return ACCEL_OK;
}

accel_status gpu_transform_lines(accel_gpu *gpu, accel_plugin_fft shape, const accel_array *lines) {
  gpu_fft_plan **link = &gpu->fft_plans;
  while (*link && !is_same((*link)->shape, shape)) link = &(*link)->next;
  gpu_fft_plan *plan = *link;
  if (plan)
    *link = plan->next;
  else
    ACCEL_TRY(make_plan(gpu, shape, &plan));
  plan->next = gpu->fft_plans;
  gpu->fft_plans = plan;
  void *handle = plan->handle;
  int64_t bytes = (int64_t)plan->workspace_bytes;
  trim(gpu, MOST_PLANS);
  ACCEL_SCOPED_ARRAY(workspace);
  ACCEL_TRY(accel_vector_new(&gpu->device, ACCEL_U8, bytes, &workspace));
  ACCEL_TRY(accel_device_fault_point(&gpu->device, ACCEL_FAULT_LAUNCH));
  accel_trace("%s fft %" PRId64 "x%" PRId64, gpu->device.name, shape.batch, shape.n);
  return PLUGIN_CALL(gpu, run_fft, handle, &shape, lines->buffer->memory, workspace.buffer->memory);
}
