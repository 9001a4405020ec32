// How large a patched call is, from its own arguments. These see every call, however small, so they
// ask Lua as little as they can. They never raise, and give 0 for what is no table.
#include "lists.h"

#include <math.h>

static inline double length_of(lua_State *L, int index) {
  return lua_istable(L, index) ? (double)lua_rawlen(L, index) : 0;
}

// The length of a table's first row.
static inline double width_of(lua_State *L, int table) {
  return lua_rawgeti(L, table, 1) == LUA_TTABLE ? (double)lua_rawlen(L, -1) : 0;
}

static inline double cells_of(lua_State *L, int index) {
  return lua_istable(L, index) ? (double)lua_rawlen(L, index) * width_of(L, index) : 0;
}

static int count_rows(lua_State *L) {
  lua_pushinteger(L, lua_istable(L, 1) ? (lua_Integer)lua_rawlen(L, 1) : 0);
  return 1;
}

static int count_second_rows(lua_State *L) {
  lua_pushnumber(L, length_of(L, 2));
  return 1;
}

static int count_cells(lua_State *L) {
  lua_pushnumber(L, cells_of(L, 1));
  return 1;
}

// (a, b) gives the multiplications in their product.
static int count_products(lua_State *L) {
  double columns = lua_istable(L, 2) ? width_of(L, 2) : 0;
  lua_pushnumber(L, columns > 0 ? columns * cells_of(L, 1) : 0);
  return 1;
}

// (m, exponent) gives those in a power taken one product at a time. An inverse counts as two.
static int count_power_products(lua_State *L) {
  double rows = length_of(L, 1), exponent = lua_tonumber(L, 2);
  double products = exponent < 0 ? 1 - exponent : fmax(exponent - 1, 0);
  lua_pushnumber(L, rows > 0 ? rows * rows * rows * products : 0);
  return 1;
}

// (m, top, left, bottom, right) gives the cells within those bounds.
static int count_window(lua_State *L) {
  double rows = (double)lua_tointeger(L, 4) - (double)lua_tointeger(L, 2) + 1;
  double columns = (double)lua_tointeger(L, 5) - (double)lua_tointeger(L, 3) + 1;
  lua_pushnumber(L, rows > 0 && columns > 0 ? rows * columns : 0);
  return 1;
}

static const luaL_Reg functions[] = {
    {"count_rows", count_rows},
    {"count_second_rows", count_second_rows},
    {"count_cells", count_cells},
    {"count_products", count_products},
    {"count_power_products", count_power_products},
    {"count_window", count_window},
    {NULL, NULL},
};

void open_sizes(lua_State *L) {
  luaL_setfuncs(L, functions, 0);
}
