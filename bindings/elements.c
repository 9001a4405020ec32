// One element, to and from a Lua value.
#include "bindings.h"

#define COMPLEX_TYPE "accel.complex"

static void push_complex(lua_State *L, const void *data, int part, int64_t at) {
  lua_createtable(L, 2, 0);
  for (int i = 0; i < 2; i++) {
    lua_pushnumber(L, load_real(data, part, 2 * at + i));
    lua_rawseti(L, -2, i + 1);
  }
  luaL_setmetatable(L, COMPLEX_TYPE);
}

static bool read_parts(lua_State *L, bool by_name, double parts[2]) {
  bool found = true;
  for (int i = 0; i < 2; i++) {
    if (by_name)
      lua_pushstring(L, i == 0 ? "re" : "im");
    else
      lua_pushinteger(L, i + 1);
    found &= lua_rawget(L, -2) == LUA_TNUMBER;
    parts[i] = lua_tonumber(L, -1);
    lua_pop(L, 1);
  }
  return found;
}

bool test_complex(lua_State *L, bool plain_pairs, double parts[2]) {
  if (!lua_istable(L, -1)) return false;
  lua_Unsigned length = lua_rawlen(L, -1);
  if (length != 2) return length == 0 && read_parts(L, true, parts);
  if (!plain_pairs) {
    if (!lua_getmetatable(L, -1)) return false;
    luaL_getmetatable(L, COMPLEX_TYPE);
    bool is_ours = lua_rawequal(L, -1, -2);
    lua_pop(L, 2);
    if (!is_ours) return false;
  }
  return read_parts(L, false, parts);
}

void push_element(lua_State *L, const void *data, accel_dtype dtype, int64_t at) {
  if (element_is_real(dtype))
    lua_pushnumber(L, load_real(data, dtype, at));
  else if (element_is_complex(dtype))
    push_complex(L, data, element_part(dtype), at);
  else if (dtype == ACCEL_BOOL)
    lua_pushboolean(L, load_integer(data, dtype, at) != 0);
  else
    lua_pushinteger(L, load_integer(data, dtype, at));
}

// Unlike astype, a Lua value that an integer type cannot hold is refused.
static const char *store_whole(void *data, accel_dtype dtype, int64_t at, int64_t value) {
  if ((dtype == ACCEL_U8 && (value < 0 || value > UINT8_MAX)) ||
      (dtype == ACCEL_I32 && (value < INT32_MIN || value > INT32_MAX)))
    return dtype == ACCEL_U8 ? "is out of range for u8" : "is out of range for i32";
  store_integer(data, dtype, at, value);
  return NULL;
}

static const char *store_part(lua_State *L, void *data, accel_dtype dtype, int64_t at) {
  if (lua_isinteger(L, -1)) return store_whole(data, dtype, at, lua_tointeger(L, -1));
  int type = lua_type(L, -1);
  if (type == LUA_TBOOLEAN) return store_whole(data, dtype, at, lua_toboolean(L, -1));
  if (type != LUA_TNUMBER) return type == LUA_TNIL ? "is missing" : "is not a number";
  double value = lua_tonumber(L, -1);
  if (element_is_real(dtype) || dtype == ACCEL_BOOL) {
    store_real(data, dtype, at, value);
    return NULL;
  }
  if (!(value >= -0x1p63 && value < 0x1p63)) return "is out of range for an integer type";
  return store_whole(data, dtype, at, (int64_t)value);
}

const char *store_element(lua_State *L, void *data, accel_dtype dtype, int64_t at) {
  double parts[2];
  if (!element_is_complex(dtype))
    return test_complex(L, false, parts) ? "is complex, which needs c64 or c128"
                                         : store_part(L, data, dtype, at);
  accel_dtype part = element_part(dtype);
  bool is_pair = test_complex(L, true, parts);
  store_real(data, part, 2 * at + 1, is_pair ? parts[1] : 0);
  if (!is_pair) return store_part(L, data, part, 2 * at);
  store_real(data, part, 2 * at, parts[0]);
  return NULL;
}

void open_elements(lua_State *L) {
  luaL_newmetatable(L, COMPLEX_TYPE);
  lua_setfield(L, -2, "complex_metatable");
}
