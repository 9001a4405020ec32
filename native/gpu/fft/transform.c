// A library sees only contiguous lines in a buffer of their own, which it transforms in place. So
// the input is never touched, and a real transform that it lacks is done as a complex one.
#include "gpu/fft/plans.h"
#include "gpu/fft/shape.h"
#include "gpu/runtime/launch.h"

typedef struct {
  const accel_array *x, *y; // with a fourth axis if complex
  int64_t n, divisor;
  bool inverse;
} transform_job;

static accel_dtype complex_type(const accel_array *parts) {
  return parts->dtype == ACCEL_F64 ? ACCEL_C128 : ACCEL_C64;
}

static line_layout layout_of(const accel_array *array) {
  const int64_t *shape = array->shape;
  accel_dtype type = array->axes == 4 ? complex_type(array) : array->dtype;
  return (line_layout){type, shape[0], shape[1], shape[2], shape[1] * shape[2], shape[2], 1};
}

// The library's lines, of `pitch` complex points, read as those or as reals.
static line_layout library_layout(const transform_job *job, int64_t pitch, bool as_reals) {
  int64_t outer = job->x->shape[0], inner = job->x->shape[2], step = as_reals ? 2 * pitch : pitch;
  accel_dtype type = as_reals ? job->x->dtype : complex_type(job->x);
  return (line_layout){type, outer, as_reals ? job->n : pitch, inner, inner * step, 1, step};
}

static accel_status move_lines(accel_gpu *gpu, const accel_array *target, line_layout to,
                               const accel_array *source, line_layout from, int64_t n,
                               bool is_symmetric, int64_t divisor) {
  gpu_kernel kernel = {"fft/lines", "move_lines", ACCEL_U8};
  return GPU_LAUNCH(gpu, kernel, grid_over(to.outer * to.length * to.inner), ARRAY_ARG(target),
                    ARRAY_ARG(source), INTEGER_ARG(n), INTEGER_ARG(is_symmetric),
                    INTEGER_ARG(divisor), STRUCT_ARG(to), STRUCT_ARG(from));
}

static accel_status transform(accel_gpu *gpu, transform_job job) {
  if (accel_array_size(job.y) == 0) return ACCEL_OK;
  bool from_real = job.x->axes == 3, to_real = job.y->axes == 3;
  accel_plugin_fft shape = {.f64 = job.x->dtype == ACCEL_F64,
                            .is_real = (from_real || to_real) && gpu->plugin->has_real_fft(job.n),
                            .inverse = job.inverse,
                            .n = job.n,
                            .batch = job.x->shape[0] * job.x->shape[2]};
  int64_t pitch = shape.is_real ? job.n / 2 + 1 : job.n;
  // The result itself can be the library's buffer, when it has that layout.
  bool in_result = !to_real && job.y->shape[2] == 1 && job.y->shape[1] == pitch;
  ACCEL_SCOPED_ARRAY(own);
  if (!in_result)
    ACCEL_TRY(accel_array_new(&gpu->device, complex_type(job.x), 2, (int64_t[]){shape.batch, pitch},
                              &own));
  const accel_array *lines = in_result ? job.y : &own;
  ACCEL_TRY(move_lines(gpu, lines, library_layout(&job, pitch, from_real && shape.is_real), job.x,
                       layout_of(job.x), job.n, to_real, in_result ? job.divisor : DIVIDE_BY_ONE));
  if (job.n > 1) ACCEL_TRY(gpu_transform_lines(gpu, shape, lines));
  if (in_result) return ACCEL_OK;
  return move_lines(gpu, job.y, layout_of(job.y), lines,
                    library_layout(&job, pitch, to_real && shape.is_real), job.n, from_real,
                    job.divisor);
}

GPU_OP(fft) {
  return transform(gpu, (transform_job){args->x, args->y, args->n, args->divisor, args->inverse});
}

GPU_OP(rfft) {
  if (args->bins > args->n) return accel_fail(ACCEL_INVALID, "rfft: bins is more than n");
  return transform(gpu, (transform_job){args->x, args->y, args->n, args->divisor, false});
}

GPU_OP(irfft) {
  return transform(gpu, (transform_job){args->x, args->y, args->n, args->divisor, true});
}
