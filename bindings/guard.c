// What surrounds a native call: garbage collection, Ctrl-C and the launch trace.
#include "bindings.h"

#include "core/integers.h"
#include "core/interrupt.h"
#include "core/trace.h"

#define TRACE_SINK "accel.trace"
#define MANAGED_MEMORY "accel.managed"

enum { LEAST_GARBAGE = 16 << 20 };

// The collector sees an array as a few bytes. So collect whenever native memory has grown by half,
// or by the size of Lua's own heap if that is more, which keeps the cost in proportion.
static void pace_collector(lua_State *L) {
  static _Thread_local int64_t settled;
  int64_t live = accel_live_bytes();
  settled = accel_min(settled, live);
  if (live - settled < accel_max(LEAST_GARBAGE, settled / 2)) return;
  if (lua_gc(L, LUA_GCISRUNNING) != 1 || live - settled < (int64_t)lua_gc(L, LUA_GCCOUNT) * 1024)
    return;
  lua_gc(L, LUA_GCCOLLECT);
  settled = accel_live_bytes();
}

// On Ctrl-C, lua5.4 sets a hook on its main thread that fires at every event.
static bool hook_was_set(void *data) {
  const call_guard *guard = data;
  return lua_gethook(guard->main) != guard->hook && lua_gethookcount(guard->main) == 1;
}

void begin_call(lua_State *L, call_guard *guard) {
  luaL_checkstack(L, 3, NULL);
  pace_collector(L);
  lua_rawgeti(L, LUA_REGISTRYINDEX, LUA_RIDX_MAINTHREAD);
  guard->main = lua_tothread(L, -1);
  guard->hook = lua_gethook(guard->main);
  lua_pop(L, 1);
  accel_set_interrupt((accel_interrupt){hook_was_set, guard});
  if (!guard->retried) return;
  // Managed memory is slow, so it is tried only when collecting garbage has not been enough.
  lua_getfield(L, LUA_REGISTRYINDEX, MANAGED_MEMORY);
  accel_allow_managed(lua_toboolean(L, -1));
  lua_pop(L, 1);
}

// The sink may run accel itself, so the pending error message is put back afterwards.
static void pass_on_trace(lua_State *L) {
  if (!accel_trace_pending()) return;
  lua_pushstring(L, accel_last_error());
  bool has_sink = lua_getfield(L, LUA_REGISTRYINDEX, TRACE_SINK) == LUA_TFUNCTION;
  lua_pushstring(L, accel_trace_pending());
  accel_trace_clear();
  if (has_sink)
    lua_call(L, 1, 0);
  else
    lua_pop(L, 2);
  accel_set_error("%s", lua_tostring(L, -1));
  lua_pop(L, 1);
}

bool end_call(lua_State *L, call_guard *guard, accel_status status) {
  accel_set_interrupt((accel_interrupt){0});
  accel_allow_managed(false);
  pass_on_trace(L);
  if (status == ACCEL_OK) return false;
  if (status != ACCEL_OUT_OF_MEMORY || guard->retried) raise_failure(L, status);
  lua_gc(L, LUA_GCCOLLECT);
  guard->retried = true;
  return true;
}

static int set_trace(lua_State *L) {
  lua_settop(L, 1);
  accel_trace_enable(lua_isfunction(L, 1));
  lua_setfield(L, LUA_REGISTRYINDEX, TRACE_SINK);
  return 0;
}

static int allow_managed(lua_State *L) {
  lua_settop(L, 1);
  lua_setfield(L, LUA_REGISTRYINDEX, MANAGED_MEMORY);
  return 0;
}

static const luaL_Reg functions[] = {
    {"set_trace", set_trace}, {"allow_managed", allow_managed}, {NULL, NULL}};

void open_guard(lua_State *L) {
  luaL_setfuncs(L, functions, 0);
}
