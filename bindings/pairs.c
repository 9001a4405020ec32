// Lists of complex numbers that another library keeps as {re, im} under its own metatable.
#include "lists.h"

#include <limits.h>

enum { LIST = 1, METATABLE = 2, ALLOW_PLAIN = 3 };

static bool top_is_pair(lua_State *L) {
  if (!lua_getmetatable(L, -1)) return lua_toboolean(L, ALLOW_PLAIN);
  return lua_rawequal(L, -1, METATABLE);
}

// (list, metatable, allow_plain) gives an f64 array of shape "1 n 1 2", as the transforms take it.
// A number is a pair with no imaginary part.
static int read_pairs(lua_State *L) {
  lua_settop(L, ALLOW_PLAIN);
  int64_t length = plain_length(L, LIST);
  double *parts = accel_array_data(push_host_array(L, ACCEL_F64, 4, (int64_t[]){1, length, 1, 2}));
  int result = lua_gettop(L), element = result + 1;
  for (int64_t i = 0; i < length; i++) {
    int type = lua_rawgeti(L, LIST, i + 1);
    bool is_pair = type == LUA_TTABLE && top_is_pair(L) &&
                   lua_rawgeti(L, element, 1) == LUA_TNUMBER &&
                   lua_rawgeti(L, element, 2) == LUA_TNUMBER;
    if (!is_pair && type != LUA_TNUMBER)
      raise_invalid(L, "an element is neither a number nor the library's complex number");
    parts[2 * i] = lua_tonumber(L, is_pair ? -2 : -1);
    parts[2 * i + 1] = is_pair ? lua_tonumber(L, -1) : 0;
    lua_settop(L, result);
  }
  return 1;
}

// (parts, metatable) undoes read_pairs.
static int write_pairs(lua_State *L) {
  luaL_checktype(L, METATABLE, LUA_TTABLE);
  accel_array *held = push_array(L); // in case a finalizer closes the argument meanwhile
  *held = accel_array_share(check_host_array(L, 1));
  int64_t length = accel_array_size(held) / 2;
  if (held->dtype != ACCEL_F64 || length > INT_MAX) raise_invalid(L, "expected pairs of f64");
  const double *parts = accel_array_data(held);
  lua_createtable(L, (int)length, 0);
  for (int64_t i = 0; i < length; i++) {
    lua_createtable(L, 2, 0);
    for (int part = 0; part < 2; part++) {
      lua_pushnumber(L, parts[2 * i + part]);
      lua_rawseti(L, -2, part + 1);
    }
    lua_pushvalue(L, METATABLE);
    lua_setmetatable(L, -2);
    lua_rawseti(L, -2, i + 1);
  }
  accel_array_release(held);
  return 1;
}

static const luaL_Reg functions[] = {
    {"read_pairs", read_pairs}, {"write_pairs", write_pairs}, {NULL, NULL}};

void open_pairs(lua_State *L) {
  luaL_setfuncs(L, functions, 0);
}
