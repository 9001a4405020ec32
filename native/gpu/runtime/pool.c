// Keeps freed device memory for reuse, since a driver's allocation is slow and its free waits for
// the card. A device runs its work in order, so a block can be handed out again at once.
#include "core/integers.h"
#include "core/trace.h"
#include "gpu/runtime/gpu.h"

#include <inttypes.h>
#include <stdlib.h>

struct pooled_block {
  pooled_block *next; // freed longer ago
  void *memory;
  int64_t bytes;
};

enum { MAX_POOLED_BLOCKS = 256 };

// Eight sizes to each doubling: similar requests share blocks, and at most an eighth is wasted.
static int64_t size_class(int64_t bytes) {
  int64_t step = 256;
  while (step * 16 <= bytes) step *= 2;
  return accel_round_up(bytes, step);
}

static void *unlink_block(pooled_block **link) {
  pooled_block *block = *link;
  void *memory = block->memory;
  *link = block->next;
  free(block);
  return memory;
}

// Gives back all but the most recently freed blocks.
static void trim(accel_gpu *gpu, int64_t bytes_kept) {
  pooled_block **link = &gpu->pool;
  for (int kept = 0; *link;) {
    if (kept < MAX_POOLED_BLOCKS && (*link)->bytes <= bytes_kept) {
      bytes_kept -= (*link)->bytes;
      link = &(*link)->next;
      kept++;
    } else {
      gpu->plugin->release(gpu->context, unlink_block(link));
    }
  }
}

// A memory checker can see an overrun or an unwritten element only in a fresh block of the exact
// size. Nor is any freed then, because Oclgrind mistakes a new block for the one it replaces.
static bool is_checked(void) {
  static _Atomic int checked = -1;
  if (checked < 0) checked = getenv("ACCEL_TEST_FRESH_MEMORY") != NULL;
  return checked;
}

accel_status gpu_pool_take(accel_gpu *gpu, int64_t bytes, void **memory) {
  if (is_checked()) return PLUGIN_CALL(gpu, allocate, bytes, memory);
  bytes = size_class(bytes);
  for (pooled_block **link = &gpu->pool; *link; link = &(*link)->next) {
    if ((*link)->bytes != bytes) continue;
    *memory = unlink_block(link);
    return ACCEL_OK;
  }
  accel_trace("%s allocate %" PRId64 " bytes", gpu->device.name, bytes);
  accel_status status = PLUGIN_CALL(gpu, allocate, bytes, memory);
  if (status != ACCEL_OUT_OF_MEMORY || !gpu->pool) return status;
  trim(gpu, 0);
  return PLUGIN_CALL(gpu, allocate, bytes, memory);
}

void gpu_pool_give(accel_gpu *gpu, void *memory, int64_t bytes) {
  if (is_checked()) return;
  pooled_block *block = malloc(sizeof *block);
  if (!block) {
    gpu->plugin->release(gpu->context, memory);
    return;
  }
  *block = (pooled_block){gpu->pool, memory, size_class(bytes)};
  gpu->pool = block;
  trim(gpu, gpu->device.memory / 4); // the rest of the host may want the card too
}
