// One element, to and from a Lua value.
#include "bindings.h"

void push_element(lua_State *L, const void *data, accel_dtype dtype, int64_t at) {
  if (element_is_real(dtype))
    lua_pushnumber(L, load_real(data, dtype, at));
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

const char *store_element(lua_State *L, void *data, accel_dtype dtype, int64_t at) {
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
