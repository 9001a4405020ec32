// One card: its primary context, the stream that all work goes to, and pinned staging for copies.
#pragma once

#include "gpu/cuda/libraries.h"
#include "gpu/runtime/plugin.h"

enum { STAGE_BYTES = 4 << 20 };

typedef struct {
  CUdevice device;
  int architecture;
  CUcontext context;
  CUstream stream;
  cublasHandle_t blas;
  // Two, so that the host fills one while the card reads the other.
  struct {
    void *memory;
    CUevent free; // reached when the stage's last copy is done
  } stages[2];
  int turn;
} cuda_card;

accel_status driver_status(CUresult result, const char *call);

#define DRIVER_TRY(name, ...) ACCEL_TRY(driver_status(nvidia.name(__VA_ARGS__), #name))

// Makes the card's context current until the block ends, and then gives the host its own back.
#define USE_CARD(card)                                                                             \
  DRIVER_TRY(cuCtxPushCurrent, (card)->context);                                                   \
  __attribute__((cleanup(pop_context), unused)) CUcontext popped = NULL

static inline void pop_context(CUcontext *popped) {
  nvidia.cuCtxPopCurrent(popped);
}

// The runtime keeps a device address in a pointer, and never follows it.
static inline CUdeviceptr address_of(const void *memory, int64_t offset) {
  return (CUdeviceptr)(uintptr_t)memory + (CUdeviceptr)offset;
}

// card.c
accel_status cuda_count(int *count);
accel_status cuda_describe(int index, accel_plugin_device *description);
accel_status cuda_open(int index, void **context);

// memory.c
accel_status cuda_allocate(void *context, int64_t bytes, void **memory);
void cuda_release(void *context, void *memory);
accel_status cuda_upload(void *context, void *memory, int64_t offset, const void *host,
                         int64_t bytes);
accel_status cuda_download(void *context, void *memory, int64_t offset, void *host, int64_t bytes);
