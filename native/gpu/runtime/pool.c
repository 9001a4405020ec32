// Keeps freed device memory for reuse, since a driver's allocation is slow and its free waits for
// the card. A device runs its work in order, so a block can be handed out again at once.
// Managed memory and a host's own allocator are not pooled.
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

static bool link_block(pooled_block **list, void *memory, int64_t bytes) {
  pooled_block *block = malloc(sizeof *block);
  if (!block) return false;
  *block = (pooled_block){*list, memory, bytes};
  *list = block;
  return true;
}

static void release_plain(accel_gpu *gpu, void *memory, int64_t bytes) {
  gpu->plugin->release(gpu->context, memory);
  gpu->held -= bytes;
}

void gpu_pool_trim(accel_gpu *gpu, int64_t bytes_kept) {
  pooled_block **link = &gpu->pool;
  int64_t pooled = 0;
  for (int kept = 0; *link;) {
    int64_t bytes = (*link)->bytes;
    if (kept < MAX_POOLED_BLOCKS && pooled + bytes <= bytes_kept) {
      pooled += bytes;
      link = &(*link)->next;
      kept++;
    } else {
      release_plain(gpu, unlink_block(link), bytes);
    }
  }
  gpu->device.pooled_bytes = pooled;
}

// What was asked for must fit the limit, though rounding it up may pass that.
static accel_status allocate_plain(accel_gpu *gpu, int64_t asked, void **memory) {
  int64_t limit = gpu->device.limit, bytes = size_class(asked);
  if (limit > 0 && gpu->held + asked > limit)
    return accel_fail(ACCEL_OUT_OF_MEMORY,
                      "out of device memory: %s is limited to %" PRId64 " bytes", gpu->device.name,
                      limit);
  ACCEL_TRY(PLUGIN_CALL(gpu, allocate, bytes, memory));
  gpu->held += bytes;
  return ACCEL_OK;
}

// What the card cannot hold is paged to the host, whose kernel kills a process that takes too much.
static accel_status allocate_managed(accel_gpu *gpu, int64_t bytes, void **memory) {
  if (gpu->device.managed_bytes + bytes > accel_cpu()->memory / 2)
    return accel_fail(ACCEL_OUT_OF_MEMORY,
                      "out of device memory, and managed memory would pass half of the host's");
  accel_trace("%s allocate %" PRId64 " managed bytes", gpu->device.name, bytes);
  ACCEL_TRY(PLUGIN_CALL(gpu, allocate_managed, bytes, memory));
  if (!link_block(&gpu->managed, *memory, bytes)) {
    gpu->plugin->release(gpu->context, *memory);
    return accel_fail(ACCEL_OUT_OF_MEMORY, "out of memory");
  }
  gpu->device.managed_bytes += bytes;
  gpu->device.managed_allocations++;
  return ACCEL_OK;
}

static bool release_if_managed(accel_gpu *gpu, const void *memory) {
  pooled_block **link = &gpu->managed;
  while (*link && (*link)->memory != memory) link = &(*link)->next;
  if (!*link) return false;
  gpu->device.managed_bytes -= (*link)->bytes;
  gpu->plugin->release(gpu->context, unlink_block(link));
  return true;
}

// A memory checker can see an overrun or an unwritten element only in a fresh block of the exact
// size. Nor is any freed then, because Oclgrind mistakes a new block for the one it replaces.
static bool is_checked(void) {
  static _Atomic int checked = -1;
  if (checked < 0) checked = getenv("ACCEL_TEST_FRESH_MEMORY") != NULL;
  return checked;
}

accel_status gpu_pool_take(accel_gpu *gpu, int64_t bytes, void **memory) {
  const accel_host_allocator *own = &gpu->device.allocator;
  if (own->allocate) {
    *memory = own->allocate(own->data, (size_t)bytes);
    return *memory ? ACCEL_OK : accel_fail(ACCEL_OUT_OF_MEMORY, "out of device memory");
  }
  if (is_checked()) return PLUGIN_CALL(gpu, allocate, bytes, memory);
  int64_t size = size_class(bytes);
  for (pooled_block **link = &gpu->pool; *link; link = &(*link)->next) {
    if ((*link)->bytes != size) continue;
    gpu->device.pooled_bytes -= size;
    *memory = unlink_block(link);
    return ACCEL_OK;
  }
  accel_trace("%s allocate %" PRId64 " bytes", gpu->device.name, size);
  accel_status status = allocate_plain(gpu, bytes, memory);
  if (status == ACCEL_OUT_OF_MEMORY && gpu->pool) {
    gpu_pool_trim(gpu, 0);
    status = allocate_plain(gpu, bytes, memory);
  }
  if (status != ACCEL_OUT_OF_MEMORY || !accel_may_manage(&gpu->device)) return status;
  return allocate_managed(gpu, bytes, memory);
}

void gpu_pool_give(accel_gpu *gpu, void *memory, int64_t bytes) {
  const accel_host_allocator *own = &gpu->device.allocator;
  if (own->allocate) {
    gpu->plugin->synchronize(gpu->context); // the host may use the block on another stream
    own->release(own->data, memory, (size_t)bytes);
    return;
  }
  if (is_checked() || release_if_managed(gpu, memory)) return;
  int64_t size = size_class(bytes), limit = gpu->device.limit;
  if ((limit > 0 && gpu->held > limit) || !link_block(&gpu->pool, memory, size))
    release_plain(gpu, memory, size);
  gpu_pool_trim(gpu, gpu->device.memory / 4); // the rest of the host may want the card too
}
