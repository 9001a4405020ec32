// What the adapters' bindings share. They hold Lua's numbers as an i64 array, or as an f64 array
// with an optional bool mask of the elements that are integers in Lua.
#pragma once

#include "bindings.h"

#include <string.h>

// For loops that must round as Lua's own do, where a product and a sum are two steps.
#if defined(__GNUC__) && !defined(__clang__)
#define UNFUSED __attribute__((optimize("fp-contract=off")))
#else
#define UNFUSED
#endif

#define raise_not_a_number(L) raise_invalid(L, "an element is not a number")

// The length of a table that is not empty and has no __len.
int64_t plain_length(lua_State *L, int index);

static inline accel_array *push_host_array(lua_State *L, accel_dtype dtype, int axes,
                                           const int64_t *shape) {
  accel_array *array = push_array(L);
  GUARDED(L, accel_array_new(accel_cpu(), dtype, axes, shape, array));
  return array;
}

static inline const accel_array *optional_host_array(lua_State *L, int index) {
  return lua_isnoneornil(L, index) ? NULL : check_host_array(L, index);
}

static inline void check_numbers(lua_State *L, const accel_array *values, const accel_array *mask) {
  if (values->dtype != ACCEL_F64 && values->dtype != ACCEL_I64)
    raise_invalid(L, "expected f64 or i64 values");
  if (mask && (mask->dtype != ACCEL_BOOL || mask->axes != values->axes ||
               memcmp(mask->shape, values->shape, (size_t)mask->axes * sizeof(int64_t)) != 0))
    raise_invalid(L, "expected a mask of the values' shape");
}

void open_cells(lua_State *L);
void open_elimination(lua_State *L);
void open_pairs(lua_State *L);
void open_sequences(lua_State *L);
void open_sizes(lua_State *L);
