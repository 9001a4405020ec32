// Plain lists of numbers, and lists of such rows, read and written for adapters. Nothing here calls
// a metamethod or converts a string, and every integer comes back an integer. What cannot be read
// that way raises, with the reason for the log.
#include "lists.h"

#include "core/integers.h"

#include <limits.h>
#include <math.h>

// Values read are left on the stack and dropped this many at a time.
enum { STACK_BATCH = 64 };

int64_t plain_length(lua_State *L, int index) {
  if (!lua_istable(L, index)) raise_invalid(L, "a table is missing");
  if (luaL_getmetafield(L, index, "__len") != LUA_TNIL)
    raise_invalid(L, "a table has a __len metamethod");
  lua_Unsigned length = lua_rawlen(L, index);
  if (length == 0) raise_invalid(L, "a table is empty");
  if (length > INT_MAX) raise_invalid(L, "a table is too long");
  return (int64_t)length;
}

// Pushes a row of the table at index 1, or the table itself if it is a flat list.
static void push_row(lua_State *L, const accel_array *values, int64_t row) {
  if (values->axes == 1)
    lua_pushvalue(L, 1);
  else
    lua_rawgeti(L, 1, row + 1);
  if (plain_length(L, -1) != values->shape[values->axes - 1])
    raise_invalid(L, "the rows differ in length");
}

// Reads the list on top of the stack, and pops it. Gives up at an element that is no integer.
static bool read_integer_row(lua_State *L, int64_t length, int64_t *values) {
  int list = lua_gettop(L);
  int64_t i = 0;
  for (; i < length; i++) {
    if (i % STACK_BATCH == 0) lua_settop(L, list);
    lua_rawgeti(L, list, i + 1);
    if (!lua_isinteger(L, -1)) break;
    values[i] = lua_tointeger(L, -1);
  }
  lua_settop(L, list - 1);
  return i == length;
}

static inline bool is_whole(double value) {
  double size = fabs(value);
  return size >= 0x1p52 || size + 0x1p52 - 0x1p52 == size;
}

// Reads the list on top of the stack, and pops it. Returns whether it held an integer.
static bool read_mixed_row(lua_State *L, int64_t length, double *values, uint8_t *is_integer) {
  int list = lua_gettop(L);
  bool any = false;
  memset(is_integer, false, (size_t)length);
  for (int64_t i = 0; i < length; i++) {
    if (i % STACK_BATCH == 0) lua_settop(L, list);
    if (lua_rawgeti(L, list, i + 1) != LUA_TNUMBER) raise_not_a_number(L);
    double value = values[i] = lua_tonumber(L, -1);
    if (!is_whole(value) || !lua_isinteger(L, -1)) continue; // spares most floats a third call
    if (fabs(value) >= 0x1p53) raise_invalid(L, "the integers are too large for floats");
    is_integer[i] = true;
    any = true;
  }
  lua_settop(L, list - 1);
  return any;
}

static bool read_integers(lua_State *L, const accel_array *values) {
  int64_t columns = values->shape[values->axes - 1], *data = accel_array_data(values);
  for (int64_t row = 0; row < accel_array_size(values) / columns; row++) {
    push_row(L, values, row);
    if (!read_integer_row(L, columns, data + row * columns)) return false;
  }
  return true;
}

// (table, axes) gives an i64 array, or an f64 array, and then a mask of its integers if it has any.
static int read_numbers(lua_State *L) {
  int axes = luaL_checkinteger(L, 2) == 1 ? 1 : 2;
  luaL_checkstack(L, STACK_BATCH + 8, NULL);
  int64_t shape[2] = {plain_length(L, 1)};
  if (axes == 2) {
    lua_rawgeti(L, 1, 1);
    shape[1] = plain_length(L, -1);
  }
  accel_array *values = push_host_array(L, ACCEL_I64, axes, shape);
  if (read_integers(L, values)) return 1;
  values->dtype = ACCEL_F64;
  accel_array *mask = push_host_array(L, ACCEL_BOOL, axes, shape);
  double *data = accel_array_data(values);
  uint8_t *is_integer = accel_array_data(mask);
  int64_t columns = shape[axes - 1];
  bool mixed = false;
  for (int64_t row = 0; row < accel_array_size(values) / columns; row++) {
    push_row(L, values, row);
    mixed |= read_mixed_row(L, columns, data + row * columns, is_integer + row * columns);
  }
  if (mixed) return 2;
  accel_array_release(mask);
  lua_pop(L, 1);
  return 1;
}

// Fills the list on top of the stack.
static void write_row(lua_State *L, const accel_array *values, const accel_array *mask,
                      int64_t row) {
  int last = values->axes - 1;
  int64_t length = values->shape[last], step = values->strides[last];
  const int64_t *integers = (int64_t *)accel_array_data(values) + row * values->strides[0];
  const double *floats = (double *)accel_array_data(values) + row * values->strides[0];
  const uint8_t *is_integer = accel_optional_data(mask);
  bool all_integers = values->dtype == ACCEL_I64;
  for (int64_t i = 0; i < length; i++) {
    if (all_integers)
      lua_pushinteger(L, integers[i * step]);
    else if (mask && is_integer[row * mask->strides[0] + i * mask->strides[last]])
      lua_pushinteger(L, (lua_Integer)floats[i * step]);
    else
      lua_pushnumber(L, floats[i * step]);
    lua_rawseti(L, -2, i + 1);
  }
}

// Pushes another handle to a view on the host, in case a finalizer closes the argument meanwhile.
static accel_array *hold(lua_State *L, int index) {
  accel_array *held = push_array(L);
  *held = accel_array_share(check_array(L, index));
  if (accel_array_device(held) != accel_cpu() || held->axes > 2 || held->shape[0] > INT_MAX ||
      held->shape[held->axes - 1] > INT_MAX)
    raise_invalid(L, "expected a vector or a matrix on the CPU");
  return held;
}

// (values, mask or nil, table or nil) undoes read_numbers, into new tables or over the given ones.
static int write_numbers(lua_State *L) {
  lua_settop(L, 3);
  accel_array *values = hold(L, 1), *mask = lua_isnil(L, 2) ? NULL : hold(L, 2);
  check_numbers(L, values, mask);
  if (lua_istable(L, 3))
    lua_pushvalue(L, 3);
  else
    lua_createtable(L, (int)values->shape[0], 0);
  if (values->axes == 1) write_row(L, values, mask, 0);
  for (int64_t row = 0; values->axes == 2 && row < values->shape[0]; row++) {
    if (lua_rawgeti(L, -1, row + 1) != LUA_TTABLE) {
      lua_pop(L, 1);
      lua_createtable(L, (int)values->shape[1], 0);
    }
    write_row(L, values, mask, row);
    lua_rawseti(L, -2, row + 1);
  }
  accel_array_release(values);
  if (mask) accel_array_release(mask);
  return 1;
}

// An empty table with room for a list of that length.
static int new_list(lua_State *L) {
  lua_createtable(L, (int)accel_clamp(luaL_checkinteger(L, 1), 0, INT_MAX), 0);
  return 1;
}

static const luaL_Reg functions[] = {{"read_numbers", read_numbers},
                                     {"write_numbers", write_numbers},
                                     {"new_list", new_list},
                                     {NULL, NULL}};

void open_lists(lua_State *L) {
  luaL_setfuncs(L, functions, 0);
  open_cells(L);
  open_elimination(L);
  open_pairs(L);
  open_sequences(L);
  open_sizes(L);
}
