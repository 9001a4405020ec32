// Tells, in a few nanoseconds for each field, whether a model is as it was when it was copied.
#include "row.h"

#include <math.h>

struct row_watch {
  int places, arrays;
  struct {
    const accel_array *array; // kept alive by the table of fields
    int64_t version;
  } written[];
};

// The table of fields holds these for each place, and then the arrays.
enum { OWNER = 1, KEY, VALUE, PER_PLACE = VALUE };

const row_watch *push_row_watch(lua_State *L, int places, int arrays) {
  int place_count = (int)lua_rawlen(L, places), array_count = (int)lua_rawlen(L, arrays);
  row_watch *watch =
      lua_newuserdatauv(L, sizeof *watch + (size_t)array_count * sizeof *watch->written, 0);
  *watch = (row_watch){place_count, array_count};
  lua_createtable(L, PER_PLACE * place_count + array_count, 0);
  int fields = lua_gettop(L);
  for (int i = 0; i < place_count; i++) {
    if (lua_rawgeti(L, places, i + 1) != LUA_TTABLE || lua_rawgeti(L, -1, OWNER) != LUA_TTABLE)
      raise_invalid(L, "a place must be {table, key}");
    lua_rawgeti(L, -2, KEY);
    lua_pushvalue(L, -1);
    lua_rawget(L, -3);
    for (int part = VALUE; part >= OWNER; part--) lua_rawseti(L, fields, PER_PLACE * i + part);
    lua_settop(L, fields);
  }
  for (int i = 0; i < array_count; i++) {
    lua_rawgeti(L, arrays, i + 1);
    watch->written[i].array = check_array(L, -1);
    watch->written[i].version = watch->written[i].array->buffer->version;
    lua_rawseti(L, fields, PER_PLACE * place_count + i + 1);
  }
  return watch;
}

static bool is_nan(lua_State *L, int index) {
  return lua_type(L, index) == LUA_TNUMBER && isnan(lua_tonumber(L, index));
}

bool row_watch_is_quiet(lua_State *L, const row_watch *watch, int fields) {
  for (int i = 0; i < watch->arrays; i++) {
    const accel_buffer *buffer = watch->written[i].array->buffer;
    if (!buffer || buffer->version != watch->written[i].version) return false;
  }
  for (int i = 0; i < watch->places; i++) {
    lua_rawgeti(L, fields, PER_PLACE * i + OWNER);
    lua_rawgeti(L, fields, PER_PLACE * i + KEY);
    lua_rawget(L, -2);
    lua_rawgeti(L, fields, PER_PLACE * i + VALUE);
    bool is_same = lua_rawequal(L, -1, -2) || (is_nan(L, -1) && is_nan(L, -2));
    lua_pop(L, 3);
    if (!is_same) return false;
  }
  return true;
}
