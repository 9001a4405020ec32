// Arrays whose elements are a mapped file.
#include "files.h"
#include "state.h"

#include "io/mapping.h"

#include <signal.h>

void check_mapped_files(lua_State *L) {
  accel_status status = accel_check_mappings(&settings_of(L)->client);
  if (status != ACCEL_OK) raise_failure(L, status);
}

// (file, path, bytes) gives those first bytes as a read-only vector.
static int map_file(lua_State *L) {
  int descriptor = fileno(check_file(L, 1));
  const char *path = luaL_checkstring(L, 2);
  lua_Integer bytes = luaL_checkinteger(L, 3);
  luaL_argcheck(L, bytes > 0, 3, "nothing to map");
  accel_array *array = push_array(L);
  *array = (accel_array){.dtype = ACCEL_U8, .axes = 1, .shape = {bytes}, .strides = {1}};
  GUARDED(L, accel_map_file(descriptor, path, bytes, &array->buffer));
  return 1;
}

// (function, ...) calls it, and puts back the handler of SIGBUS if that has been replaced.
static int keeping_bus_handler(lua_State *L) {
  luaL_checktype(L, 1, LUA_TFUNCTION);
  struct sigaction before;
  sigaction(SIGBUS, NULL, &before);
  int status = lua_pcall(L, lua_gettop(L) - 1, LUA_MULTRET, 0);
  sigaction(SIGBUS, &before, NULL);
  return status == LUA_OK ? lua_gettop(L) : lua_error(L);
}

static const luaL_Reg functions[] = {
    {"map_file", map_file}, {"keeping_bus_handler", keeping_bus_handler}, {NULL, NULL}};

void open_mapping(lua_State *L) {
  luaL_setfuncs(L, functions, 0);
}
