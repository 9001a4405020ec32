// Scoring one row: the steps that row_steps.c computes, and the watch that row_watch.c keeps on the
// model they were copied from. The same steps in Lua are in lua/accel/learn/export/steps/.
#pragma once

#include "bindings.h"

enum { MOST_ROW_NUMBERS = 1 << 28, STEP_ARRAYS = 4 };

typedef struct row_step row_step;

// Changes `row` in place, and may use `spare`. False leaves the row to the batch path.
typedef bool row_function(const row_step *step, double *restrict row, double *restrict spare);

struct row_step {
  row_function *apply;
  int inputs, outputs;
  const double *numbers;
  const accel_array *arrays[STEP_ARRAYS]; // for a forest, and among those that are watched
};

// Fills in `apply` and `outputs` for `inputs` values and that many numbers, or raises.
void choose_row_step(lua_State *L, const char *kind, int numbers, row_step *step);

// The same for a forest, from the list of its arrays at an absolute index.
void choose_forest_step(lua_State *L, int arrays, row_step *step);

typedef struct row_watch row_watch;

// From a list of {table, key} and a list of arrays. Pushes the watch, and then its table of fields.
const row_watch *push_row_watch(lua_State *L, int places, int arrays);

// Whether each place holds what it did, and no array has been written to or closed.
bool row_watch_is_quiet(lua_State *L, const row_watch *watch, int fields);
