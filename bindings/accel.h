// For programs that embed Lua and accel. It needs nothing linked but Lua.
#pragma once

#include <lauxlib.h>
#include <lua.h>
#include <stddef.h>

// A source of memory in a CUDA card's primary context. `allocate` gives a device address that is
// ready for use on any stream, or NULL. accel has finished with a block when it releases it. Both
// may be called from any thread that runs accel, for as long as the process lasts.
typedef struct {
  void *(*allocate)(void *data, size_t bytes);
  void (*release)(void *data, void *memory, size_t bytes);
  void *data;
} accel_allocator;

// Has accel take all its arrays on `device`, such as "cuda:0", from `allocator`, which is copied.
// Call it before any array is there. Returns LUA_OK, or else leaves an error on the stack.
static inline int accel_set_allocator(lua_State *L, const char *device,
                                      const accel_allocator *allocator) {
  int status = luaL_loadstring(L, "return require('accel.devices').set_allocator(...)");
  if (status != LUA_OK) return status;
  lua_pushstring(L, device);
  lua_pushlightuserdata(L, (void *)allocator);
  return lua_pcall(L, 2, 0, 0);
}
