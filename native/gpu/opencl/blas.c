// Products, by CLBlast.
#include "gpu/opencl/devices.h"

#ifdef ACCEL_HAS_CLBLAST
#include <clblast_c.h>

#define FORM(matrix) ((matrix).transposed ? CLBlastTransposeYes : CLBlastTransposeNo)
#define MATRIX(matrix)                                                                             \
  (matrix).memory, (size_t)((matrix).offset + index * (matrix).stride), (size_t)(matrix).leading
#define GEMM(name, one, zero)                                                                      \
  name(CLBlastLayoutColMajor, FORM(call->a), FORM(call->b), (size_t)call->m, (size_t)call->n,      \
       (size_t)call->k, one, MATRIX(call->a), MATRIX(call->b), zero, MATRIX(call->c), queue, NULL)

static CLBlastStatusCode multiply(cl_command_queue *queue, const accel_plugin_gemm *call,
                                  int index) {
  if (!call->type.is_complex)
    return call->type.f64 ? GEMM(CLBlastDgemm, 1, 0) : GEMM(CLBlastSgemm, 1, 0);
  return call->type.f64 ? GEMM(CLBlastZgemm, (cl_double2){{1}}, (cl_double2){{0}})
                        : GEMM(CLBlastCgemm, (cl_float2){{1}}, (cl_float2){{0}});
}

// CLBlast's batched form is a second program, which would double the wait for its compiler.
accel_status opencl_gemm(void *context, const accel_plugin_gemm *call) {
  opencl_queue *on = context;
  for (int index = 0; index < call->batch; index++)
    ACCEL_TRY(opencl_status(multiply(&on->queue, call, index), "CLBlast's gemm"));
  return settle(on);
}

#else

accel_status opencl_gemm(void *context, const accel_plugin_gemm *call) {
  (void)context, (void)call;
  return accel_fail(ACCEL_UNSUPPORTED, "products on OpenCL need CLBlast (libclblast-dev); "
                                       "install it and build again");
}

#endif
