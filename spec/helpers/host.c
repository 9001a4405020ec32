// What a host program might do to accel, which Lua alone cannot: fork, and press Ctrl-C.
#include <lauxlib.h>
#include <lua.h>

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

// Calls a function in a child, and returns whether it gave true within a minute.
static int in_child(lua_State *L) {
  luaL_checktype(L, 1, LUA_TFUNCTION);
  fflush(NULL);
  pid_t child = fork();
  if (child == 0) {
    alarm(60);
    lua_settop(L, 1);
    int status = lua_pcall(L, 0, 1, 0);
    if (status != LUA_OK) fprintf(stderr, "%s\n", lua_tostring(L, -1));
    _exit(status == LUA_OK && lua_toboolean(L, -1) ? 0 : 1);
  }
  int status = 1;
  lua_pushboolean(L, child > 0 && waitpid(child, &status, 0) == child && status == 0);
  return 1;
}

static useconds_t delay;

static void *press_control_c(void *unused) {
  usleep(delay);
  kill(getpid(), SIGINT);
  return unused;
}

static int interrupt_after(lua_State *L) {
  pthread_t thread;
  delay = (useconds_t)(luaL_checknumber(L, 1) * 1e6);
  if (pthread_create(&thread, NULL, press_control_c, NULL) != 0) return luaL_error(L, "no thread");
  pthread_detach(thread);
  return 0;
}

static const luaL_Reg functions[] = {
    {"in_child", in_child}, {"interrupt_after", interrupt_after}, {NULL, NULL}};

__attribute__((visibility("default"))) int luaopen_spec_host(lua_State *L);

int luaopen_spec_host(lua_State *L) {
  luaL_newlib(L, functions);
  return 1;
}
