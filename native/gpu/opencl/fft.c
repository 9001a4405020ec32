// Fourier transforms, by VkFFT, which writes and compiles kernels for each plan.
#include "gpu/opencl/devices.h"

// VkFFT refuses a real line of odd length once it outgrows local memory, whose size varies by card.
bool opencl_has_real_fft(int64_t n) {
  return n % 2 == 0;
}

#ifdef ACCEL_HAS_VKFFT
#include <locale.h>
#include <stdlib.h>

// VkFFT would change the whole process's locale while it writes numbers. This thread's is enough.
#define setlocale(category, name) keep_locale()
static char *keep_locale(void) {
  return NULL;
}

#define VKFFT_BACKEND 3
#include <vkFFT.h>

// VkFFT keeps the addresses of the last two.
typedef struct {
  VkFFTApplication application;
  cl_mem lines;
  uint64_t bytes;
} fft_plan;

static accel_status fft_status(VkFFTResult result) {
  if (result == VKFFT_SUCCESS) return ACCEL_OK;
  if (result == VKFFT_ERROR_FAILED_TO_ALLOCATE || result == VKFFT_ERROR_MALLOC_FAILED)
    return accel_fail(ACCEL_OUT_OF_MEMORY, "out of device memory");
  return accel_fail(ACCEL_DEVICE_FAILED, "VkFFT failed with status %d", (int)result);
}

static VkFFTResult build(opencl_queue *on, const accel_plugin_fft *fft, fft_plan *plan) {
  int64_t points = fft->batch * (fft->is_real ? fft->n / 2 + 1 : fft->n);
  plan->bytes = (uint64_t)points * (fft->f64 ? 16 : 8);
  VkFFTConfiguration settings = {
      .FFTdim = 1,
      .size = {(uint64_t)fft->n},
      .numberBatches = (uint64_t)fft->batch,
      .device = &on->device,
      .context = &on->context,
      .buffer = &plan->lines,
      .bufferSize = &plan->bytes,
      .doublePrecision = fft->f64,
      .performR2C = fft->is_real,
      .disableMergeSequencesR2C = 1, // or a NaN in one line would spoil its neighbour
      .useLUT = 1,                   // a card's own sines are coarse
      .makeForwardPlanOnly = !fft->inverse,
      .makeInversePlanOnly = fft->inverse,
  };
  locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
  if (!plain) return VKFFT_ERROR_MALLOC_FAILED;
  locale_t own = uselocale(plain);
  VkFFTResult result = initializeVkFFT(&plan->application, settings);
  uselocale(own);
  freelocale(plain);
  return result;
}

accel_status opencl_plan_fft(void *context, const accel_plugin_fft *fft, void **plan,
                             size_t *workspace_bytes) {
  *workspace_bytes = 0; // VkFFT allocates its own
  *plan = calloc(1, sizeof(fft_plan));
  accel_status status = fft_status(*plan ? build(context, fft, *plan) : VKFFT_ERROR_MALLOC_FAILED);
  if (status != ACCEL_OK) free(*plan);
  return status;
}

accel_status opencl_run_fft(void *context, void *plan, const accel_plugin_fft *fft, void *lines,
                            void *workspace) {
  opencl_queue *on = context;
  fft_plan *made = plan;
  (void)workspace;
  made->lines = lines;
  VkFFTLaunchParams launch = {.commandQueue = &on->queue, .buffer = &made->lines};
  ACCEL_TRY(fft_status(VkFFTAppend(&made->application, fft->inverse ? 1 : -1, &launch)));
  return settle(on);
}

void opencl_drop_fft(void *context, void *plan) {
  clFinish(((opencl_queue *)context)->queue);
  deleteVkFFT(&((fft_plan *)plan)->application);
  free(plan);
}

#else

accel_status opencl_plan_fft(void *context, const accel_plugin_fft *fft, void **plan,
                             size_t *workspace_bytes) {
  (void)context, (void)fft, (void)plan, (void)workspace_bytes;
  return accel_fail(ACCEL_UNSUPPORTED, "transforms on OpenCL need VkFFT (libvkfft-dev); "
                                       "install it and build again");
}

#endif
