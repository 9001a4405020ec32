// Times the lines of one chunk. Time in other chunks and in C counts for the line that called them.
// The hook is in C for speed, and because coroutines then inherit it.
#include "bindings.h"

#include <string.h>
#include <time.h>

typedef struct {
  const char *source; // kept alive as the user value
  int line_count, line;
  double since;
  struct {
    double seconds;
    lua_Integer visits;
  } lines[]; // from 1; time outside the chunk goes to 0
} line_watch;

static const char WATCH_KEY;

static line_watch *current_watch(lua_State *L) {
  lua_rawgetp(L, LUA_REGISTRYINDEX, &WATCH_KEY);
  line_watch *watch = lua_touserdata(L, -1);
  lua_pop(L, 1);
  return watch;
}

static void move_to(line_watch *watch, int line) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  double now = (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
  watch->lines[watch->line].seconds += now - watch->since;
  watch->since = now;
  watch->line = line >= 1 && line <= watch->line_count ? line : 0;
}

static bool is_watched(lua_State *L, const line_watch *watch, lua_Debug *frame) {
  return lua_getinfo(L, "S", frame) && strcmp(frame->source, watch->source) == 0;
}

// A return goes back into the middle of a line, for which no line event comes.
static void follow_return(lua_State *L, line_watch *watch) {
  lua_Debug caller;
  if (lua_getstack(L, 1, &caller) && is_watched(L, watch, &caller) &&
      lua_getinfo(L, "l", &caller) && caller.currentline != watch->line)
    move_to(watch, caller.currentline);
}

static void on_event(lua_State *L, lua_Debug *event) {
  line_watch *watch = current_watch(L);
  if (!watch) {
    lua_sethook(L, NULL, 0, 0); // a coroutine that has outlived the watch
  } else if (event->event != LUA_HOOKLINE) {
    follow_return(L, watch);
  } else if (is_watched(L, watch, event)) {
    move_to(watch, event->currentline);
    watch->lines[watch->line].visits++;
  }
}

static int watch_lines(lua_State *L) {
  const char *source = luaL_checkstring(L, 1);
  lua_Integer count = luaL_checkinteger(L, 2);
  luaL_argcheck(L, count >= 0 && count < 1 << 26, 2, "out of range");
  line_watch *watch;
  size_t size = sizeof *watch + (size_t)(count + 1) * sizeof watch->lines[0];
  watch = memset(lua_newuserdatauv(L, size, 1), 0, size);
  watch->source = source;
  watch->line_count = (int)count;
  move_to(watch, 0);
  lua_pushvalue(L, 1);
  lua_setiuservalue(L, -2, 1);
  lua_rawsetp(L, LUA_REGISTRYINDEX, &WATCH_KEY);
  lua_sethook(L, on_event, LUA_MASKLINE | LUA_MASKRET, 0);
  return 0;
}

static int watched_line(lua_State *L) {
  const line_watch *watch = current_watch(L);
  lua_pushinteger(L, watch ? watch->line : 0);
  return 1;
}

static int stop_watching(lua_State *L) {
  lua_rawgetp(L, LUA_REGISTRYINDEX, &WATCH_KEY); // held on the stack while it is read
  line_watch *watch = lua_touserdata(L, -1);
  if (!watch) raise_invalid(L, "no lines are being watched");
  move_to(watch, 0);
  lua_pushnil(L);
  lua_rawsetp(L, LUA_REGISTRYINDEX, &WATCH_KEY);
  lua_createtable(L, watch->line_count, 0);
  lua_createtable(L, watch->line_count, 0);
  for (int line = 1; line <= watch->line_count; line++) {
    lua_pushnumber(L, watch->lines[line].seconds);
    lua_rawseti(L, -3, line);
    lua_pushinteger(L, watch->lines[line].visits);
    lua_rawseti(L, -2, line);
  }
  return 2;
}

static const luaL_Reg functions[] = {{"watch_lines", watch_lines},
                                     {"watched_line", watched_line},
                                     {"stop_watching", stop_watching},
                                     {NULL, NULL}};

void open_lines(lua_State *L) {
  luaL_setfuncs(L, functions, 0);
}
