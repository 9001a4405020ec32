// What surrounds a native call: the state's settings, garbage collection, Ctrl-C, cancelling and
// the launch trace.
#include "state.h"

#include "core/account.h"
#include "core/integers.h"
#include "core/interrupt.h"
#include "io/mapping.h"

#define TRACE_SINK "accel.trace"

enum { LEAST_GARBAGE = 16 << 20 };

static int64_t bytes_held(const state_settings *settings) {
  int64_t bytes = 0;
  for (int kind = 0; kind < ACCEL_MEMORY_KINDS; kind++)
    bytes += accel_account_used(settings->client.account, (accel_memory_kind)kind);
  return bytes;
}

// The collector sees an array as a few bytes. So collect whenever native memory has grown by half,
// or by the size of Lua's own heap if that is more, which keeps the cost in proportion.
static void pace_collector(lua_State *L, state_settings *settings) {
  int64_t live = bytes_held(settings);
  settings->settled = accel_min(settings->settled, live);
  int64_t growth = live - settings->settled;
  if (growth < accel_max(LEAST_GARBAGE, settings->settled / 2)) return;
  if (lua_gc(L, LUA_GCISRUNNING) != 1 || growth < (int64_t)lua_gc(L, LUA_GCCOUNT) * 1024) return;
  lua_gc(L, LUA_GCCOLLECT);
  settings->settled = bytes_held(settings);
}

// On Ctrl-C, lua5.4 sets a hook on its main thread that fires at every event.
static bool hook_was_set(const call_guard *guard) {
  lua_State *main = guard->settings->main;
  return lua_gethook(main) != guard->hook && lua_gethookcount(main) == 1;
}

static bool should_stop(void *data) {
  const call_guard *guard = data;
  const accel_callbacks *host = &guard->settings->callbacks;
  return interrupt_is_requested(guard->settings->main) || hook_was_set(guard) ||
         (host->is_cancelled && host->is_cancelled(host->data));
}

// Nothing may raise between the thread's being given to the state and `end_call`.
void begin_call(lua_State *L, call_guard *guard) {
  luaL_checkstack(L, 3, NULL);
  state_settings *settings = guard->settings = settings_of(L);
  pace_collector(L, settings);
  guard->hook = lua_gethook(settings->main);
  // One that Ctrl-C set since the binding began would otherwise pass for the host's own.
  if (guard->hook && lua_gethookcount(settings->main) == 1) run_pending_hook(L);
  accel_set_client(&settings->client);
  accel_set_interrupt((accel_interrupt){should_stop, guard});
  // Managed memory is slow, so it is tried only when collecting garbage has not been enough.
  accel_allow_managed(guard->retried && settings->allows_managed);
}

// The sink may run accel itself, so the pending error message is put back afterwards.
static void pass_on_trace(lua_State *L, accel_client *client) {
  if (client->trace.length == 0) return;
  lua_pushstring(L, accel_last_error());
  bool has_sink = lua_getfield(L, LUA_REGISTRYINDEX, TRACE_SINK) == LUA_TFUNCTION;
  lua_pushlstring(L, client->trace.text, client->trace.length);
  clear_trace(client);
  if (has_sink)
    lua_call(L, 1, 0);
  else
    lua_pop(L, 2);
  accel_set_error("%s", lua_tostring(L, -1));
  lua_pop(L, 1);
}

bool end_call(lua_State *L, call_guard *guard, accel_status status) {
  accel_set_client(NULL);
  accel_set_interrupt((accel_interrupt){0});
  accel_allow_managed(false);
  pass_on_trace(L, &guard->settings->client);
  if (accel_check_mappings(&guard->settings->client) != ACCEL_OK) status = ACCEL_INVALID;
  if (status == ACCEL_OK) return false;
  if (status != ACCEL_OUT_OF_MEMORY || guard->retried) raise_failure(L, status);
  lua_gc(L, LUA_GCCOLLECT);
  guard->retried = true;
  return true;
}

static int set_trace(lua_State *L) {
  lua_settop(L, 1);
  settings_of(L)->client.trace.enabled = lua_isfunction(L, 1);
  lua_setfield(L, LUA_REGISTRYINDEX, TRACE_SINK);
  return 0;
}

static int allow_managed(lua_State *L) {
  settings_of(L)->allows_managed = lua_toboolean(L, 1);
  return 0;
}

static const luaL_Reg functions[] = {
    {"set_trace", set_trace}, {"allow_managed", allow_managed}, {NULL, NULL}};

void open_guard(lua_State *L) {
  luaL_setfuncs(L, functions, 0);
}
