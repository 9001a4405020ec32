// What replaces a C function such as table.sort. It runs the original in its own frame, so an
// error names the same function and the same line as it would have without accel.
#include "bindings.h"

enum { ORIGINAL = 1, ATTEMPT, LEAST_LENGTH };

// Pushes what the attempt makes of the arguments: nil, or its results as table.pack holds them.
static void attempt(lua_State *L) {
  int arguments = lua_gettop(L);
  luaL_checkstack(L, arguments + 1, NULL);
  lua_pushvalue(L, lua_upvalueindex(ATTEMPT));
  for (int i = 1; i <= arguments; i++) lua_pushvalue(L, i);
  lua_call(L, arguments, 1);
}

static int unpack_results(lua_State *L) {
  int results = lua_gettop(L);
  lua_getfield(L, results, "n");
  int count = (int)lua_tointeger(L, -1);
  luaL_checkstack(L, count, NULL);
  for (int i = 1; i <= count; i++) lua_rawgeti(L, results, i);
  return count;
}

static int pass_gate(lua_State *L) {
  lua_Number length = lua_istable(L, 1) ? (lua_Number)lua_rawlen(L, 1) : 0;
  if (length >= lua_tonumber(L, lua_upvalueindex(LEAST_LENGTH))) {
    attempt(L);
    if (lua_istable(L, -1)) return unpack_results(L);
    lua_pop(L, 1);
  }
  return lua_tocfunction(L, lua_upvalueindex(ORIGINAL))(L);
}

// (original, attempt, least_length) gives nil unless the original is a C function that has no
// upvalues to miss. A call whose first argument is shorter goes straight to it.
static int gate(lua_State *L) {
  lua_settop(L, LEAST_LENGTH);
  if (!lua_iscfunction(L, ORIGINAL) || lua_getupvalue(L, ORIGINAL, 1)) return 0;
  lua_pushcclosure(L, pass_gate, LEAST_LENGTH);
  return 1;
}

static const luaL_Reg functions[] = {{"gate", gate}, {NULL, NULL}};

void open_gate(lua_State *L) {
  luaL_setfuncs(L, functions, 0);
}
