// A quicker allocator for Lua's small objects, which are most of what the specs make.
// What C code can point into stays with malloc under the sanitizers, so that they still watch it.
#include <lauxlib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

enum { GRAIN = 8, LARGEST = 256, SLAB = 16 << 10, ROOM = 1 << 30 };

typedef struct cell {
  struct cell *next;
} cell;

static struct {
  lua_Alloc other;
  char *start;
  size_t used;
  cell *unused[LARGEST / GRAIN];
} heap;

static cell **unused_of(size_t size) {
  return &heap.unused[(size - 1) / GRAIN];
}

static void give_back(void *block, size_t size) {
  cell *freed = block, **unused = unused_of(size);
  freed->next = *unused;
  *unused = freed;
}

static void add_slab(size_t size) {
  size_t step = (size + GRAIN - 1) / GRAIN * GRAIN;
  for (size_t i = SLAB / step; i-- > 0;) give_back(heap.start + heap.used + i * step, size);
  heap.used += SLAB;
}

static void *take(size_t size) {
  cell **unused = unused_of(size);
  if (!*unused && heap.used < ROOM) add_slab(size);
  cell *taken = *unused;
  if (taken) *unused = taken->next;
  return taken;
}

static bool is_watched(size_t type) {
#ifdef ACCEL_SANITIZE
  if (type == LUA_TSTRING) return true;
#endif
  return type == LUA_TUSERDATA || type == LUA_TTHREAD;
}

// For a new block, `old_size` is the type of its object.
static void *allocate(void *data, void *block, size_t old_size, size_t size) {
  bool is_ours = (uintptr_t)block - (uintptr_t)heap.start < ROOM;
  if (block ? !is_ours : is_watched(old_size)) return heap.other(data, block, old_size, size);
  void *moved = size > 0 && size <= LARGEST ? take(size) : NULL;
  if (size > 0 && !moved) moved = heap.other(data, NULL, 0, size);
  if (!block || (size > 0 && !moved)) return moved;
  if (moved) memcpy(moved, block, size < old_size ? size : old_size);
  give_back(block, old_size);
  return moved;
}

__attribute__((visibility("default"))) int luaopen_spec_heap(lua_State *L);

// Only the first state that loads it is served.
int luaopen_spec_heap(lua_State *L) {
  if (heap.start) return 0;
  int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
  void *start = mmap(NULL, ROOM, PROT_READ | PROT_WRITE, flags, -1, 0), *data;
  if (start == MAP_FAILED) return 0;
  madvise(start, ROOM, MADV_HUGEPAGE);
  heap.start = start;
  heap.other = lua_getallocf(L, &data);
  lua_setallocf(L, allocate, data);
  return 0;
}
