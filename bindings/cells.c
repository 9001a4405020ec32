// Lists of rows, combined where they lie. One operation on each cell is too little work to pay for
// an array, and Lua's own arithmetic keeps every subtype.
#include "lists.h"

// Pushes the row made from the two values on top of the stack: a row, and a row or a number.
static void combine_row(lua_State *L, int operation, int columns) {
  int right = lua_gettop(L), left = right - 1;
  bool is_scalar = lua_type(L, 3) == LUA_TNUMBER;
  if (!lua_istable(L, left) || !(is_scalar || lua_istable(L, right)))
    raise_invalid(L, "the shapes do not match");
  lua_createtable(L, columns, 0);
  for (lua_Integer j = 1; j <= columns; j++) {
    if (lua_rawgeti(L, left, j) != LUA_TNUMBER) raise_not_a_number(L);
    if (is_scalar)
      lua_pushvalue(L, right);
    else if (lua_rawgeti(L, right, j) != LUA_TNUMBER)
      raise_not_a_number(L);
    lua_arith(L, operation);
    lua_rawseti(L, -2, j);
  }
}

// (rows, operator, rows or a number) gives new rows, as many and as long as the first operand's.
static int combine_cells(lua_State *L) {
  static const char *const operators[] = {"+", "-", "*", "/", NULL};
  static const int operations[] = {LUA_OPADD, LUA_OPSUB, LUA_OPMUL, LUA_OPDIV};
  int operation = operations[luaL_checkoption(L, 2, NULL, operators)];
  lua_settop(L, 3);
  int rows = (int)plain_length(L, 1);
  lua_rawgeti(L, 1, 1);
  int columns = (int)plain_length(L, -1);
  lua_createtable(L, rows, 0);
  int result = lua_gettop(L);
  for (lua_Integer i = 1; i <= rows; i++) {
    lua_rawgeti(L, 1, i);
    if (lua_istable(L, 3))
      lua_rawgeti(L, 3, i);
    else
      lua_pushvalue(L, 3);
    combine_row(L, operation, columns);
    lua_rawseti(L, result, i);
    lua_settop(L, result);
  }
  return 1;
}

static const luaL_Reg functions[] = {{"combine_cells", combine_cells}, {NULL, NULL}};

void open_cells(lua_State *L) {
  luaL_setfuncs(L, functions, 0);
}
