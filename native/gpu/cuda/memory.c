#include "core/integers.h"
#include "gpu/cuda/card.h"

#include <string.h>

accel_status cuda_allocate(void *context, int64_t bytes, void **memory) {
  USE_CARD((cuda_card *)context);
  CUdeviceptr address;
  DRIVER_TRY(cuMemAlloc, &address, (size_t)bytes);
  *memory = (void *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr)
  return ACCEL_OK;
}

accel_status cuda_allocate_managed(void *context, int64_t bytes, void **memory) {
  USE_CARD((cuda_card *)context);
  CUdeviceptr address;
  DRIVER_TRY(cuMemAllocManaged, &address, (size_t)bytes, CU_MEM_ATTACH_GLOBAL);
  *memory = (void *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr)
  return ACCEL_OK;
}

// cuMemFree "may" wait for work in flight, and kernels on our stream may still use the block.
static accel_status wait_and_free(cuda_card *card, void *memory) {
  USE_CARD(card);
  nvidia.cuStreamSynchronize(card->stream);
  DRIVER_TRY(cuMemFree, address_of(memory, 0));
  return ACCEL_OK;
}

void cuda_release(void *context, void *memory) {
  wait_and_free(context, memory);
}

static size_t piece_at(int64_t done, int64_t bytes) {
  return (size_t)accel_min(STAGE_BYTES, bytes - done);
}

accel_status cuda_upload(void *context, void *memory, int64_t offset, const void *host,
                         int64_t bytes) {
  cuda_card *card = context;
  USE_CARD(card);
  for (int64_t done = 0; done < bytes; done += STAGE_BYTES) {
    int turn = card->turn ^= 1;
    DRIVER_TRY(cuEventSynchronize, card->stages[turn].free); // at once, if never recorded
    memcpy(card->stages[turn].memory, (const char *)host + done, piece_at(done, bytes));
    DRIVER_TRY(cuMemcpyHtoDAsync, address_of(memory, offset + done), card->stages[turn].memory,
               piece_at(done, bytes), card->stream);
    DRIVER_TRY(cuEventRecord, card->stages[turn].free, card->stream);
  }
  return ACCEL_OK;
}

// Each round asks for one piece, and collects the piece before it. An upload still reading a stage
// is earlier in the stream, so it needs no waiting for.
accel_status cuda_download(void *context, void *memory, int64_t offset, void *host, int64_t bytes) {
  cuda_card *card = context;
  USE_CARD(card);
  for (int64_t asked = 0; asked < bytes + STAGE_BYTES; asked += STAGE_BYTES) {
    int turn = card->turn ^= 1;
    if (asked < bytes) {
      DRIVER_TRY(cuMemcpyDtoHAsync, card->stages[turn].memory, address_of(memory, offset + asked),
                 piece_at(asked, bytes), card->stream);
      DRIVER_TRY(cuEventRecord, card->stages[turn].free, card->stream);
    }
    if (asked == 0) continue;
    int64_t ready = asked - STAGE_BYTES;
    DRIVER_TRY(cuEventSynchronize, card->stages[turn ^ 1].free);
    memcpy((char *)host + ready, card->stages[turn ^ 1].memory, piece_at(ready, bytes));
  }
  return ACCEL_OK;
}
