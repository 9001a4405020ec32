// Passes over numbers from first to last, which give what a loop in Lua gives, to the bit. The
// operations in native/ sum in another order, and a library may test such a sum against 0.
#include "lists.h"

#include <math.h>

typedef struct {
  int64_t count;
  const int64_t *integers; // NULL if they are floats
  const double *floats;
  const uint8_t *is_integer; // may be NULL
} sequence;

static sequence check_sequence(lua_State *L, int index, const accel_array *mask) {
  const accel_array *values = check_host_array(L, index);
  check_numbers(L, values, mask);
  void *data = accel_array_data(values);
  return (sequence){accel_array_size(values), values->dtype == ACCEL_I64 ? data : NULL, data,
                    accel_optional_data(mask)};
}

static inline double float_at(sequence x, int64_t i) {
  return x.integers ? (double)x.integers[i] : x.floats[i];
}

static inline bool is_less(sequence x, int64_t i, int64_t j) {
  return x.integers ? x.integers[i] < x.integers[j] : x.floats[i] < x.floats[j];
}

// (values, mask). The sum is an integer, which wraps, until it meets the first float.
static int sum_in_order(lua_State *L) {
  sequence x = check_sequence(L, 1, optional_host_array(L, 2));
  uint64_t whole = 0;
  int64_t i = 0;
  for (; x.integers && i < x.count; i++) whole += (uint64_t)x.integers[i];
  for (; x.is_integer && i < x.count && x.is_integer[i]; i++)
    whole += (uint64_t)(int64_t)x.floats[i];
  double total = (double)(int64_t)whole;
  if (i == x.count)
    lua_pushinteger(L, (lua_Integer)whole);
  else {
    for (; i < x.count; i++) total += x.floats[i];
    lua_pushnumber(L, total);
  }
  return 1;
}

// (x, x_center, y, y_center) sums the products of the two's deviations.
static UNFUSED int sum_products(lua_State *L) {
  sequence x = check_sequence(L, 1, NULL), y = check_sequence(L, 3, NULL);
  double x_center = luaL_checknumber(L, 2), y_center = luaL_checknumber(L, 4), total = 0;
  if (x.count != y.count) raise_invalid(L, "the shapes do not match");
  for (int64_t i = 0; i < x.count; i++)
    total += (float_at(x, i) - x_center) * (float_at(y, i) - y_center);
  lua_pushnumber(L, total);
  return 1;
}

// (x, center, exponent) sums the powers of its deviations, which Lua's ^ takes the same way.
static UNFUSED int sum_powers(lua_State *L) {
  sequence x = check_sequence(L, 1, NULL);
  double center = luaL_checknumber(L, 2), exponent = luaL_checknumber(L, 3), total = 0;
  for (int64_t i = 0; i < x.count; i++) {
    double deviation = float_at(x, i) - center;
    total += exponent == 2 ? deviation * deviation : pow(deviation, exponent);
  }
  lua_pushnumber(L, total);
  return 1;
}

// The positions of the first lowest and the first highest. A NaN stays only if it comes first.
static int find_extremes(lua_State *L) {
  sequence x = check_sequence(L, 1, NULL);
  int64_t lowest = 0, highest = 0;
  for (int64_t i = 1; i < x.count; i++) {
    if (is_less(x, i, lowest)) lowest = i;
    if (is_less(x, highest, i)) highest = i;
  }
  lua_pushinteger(L, lowest + 1);
  lua_pushinteger(L, highest + 1);
  return 2;
}

// (sorted, mask): whether two neighbours are equal yet can be told apart, as 1 and 1.0 can.
static int has_unlike_equals(lua_State *L) {
  sequence x = check_sequence(L, 1, optional_host_array(L, 2));
  bool found = false;
  for (int64_t i = 1; i < x.count && !x.integers && !found; i++)
    found = x.floats[i - 1] == x.floats[i] &&
            (!signbit(x.floats[i - 1]) != !signbit(x.floats[i]) ||
             (x.is_integer && x.is_integer[i - 1] != x.is_integer[i]));
  lua_pushboolean(L, found);
  return 1;
}

// The position at which each run of equal values in a sorted array starts, and its length.
static int find_runs(lua_State *L) {
  sequence x = check_sequence(L, 1, NULL);
  int64_t runs = x.count > 0;
  for (int64_t i = 1; i < x.count; i++) runs += is_less(x, i - 1, i);
  int64_t *starts = accel_array_data(push_host_array(L, ACCEL_I64, 1, &runs));
  int64_t *lengths = accel_array_data(push_host_array(L, ACCEL_I64, 1, &runs));
  for (int64_t i = 0, run = -1; i < x.count; i++) {
    if (i == 0 || is_less(x, i - 1, i)) starts[++run] = i + 1;
    lengths[run] = i + 2 - starts[run];
  }
  return 2;
}

static const luaL_Reg functions[] = {
    {"sum_in_order", sum_in_order},
    {"sum_products", sum_products},
    {"sum_powers", sum_powers},
    {"find_extremes", find_extremes},
    {"has_unlike_equals", has_unlike_equals},
    {"find_runs", find_runs},
    {NULL, NULL},
};

void open_sequences(lua_State *L) {
  luaL_setfuncs(L, functions, 0);
}
