// A function that scores one Lua row by a list of steps. It never raises, calls no metamethod, and
// allocates only an answer that is a list. For anything unusual it gives nil.
#include "row.h"

#include "core/integers.h"

// Values read are left on the stack and dropped this many at a time, which needs no more room than
// every C function has.
enum { STACK_BATCH = 16 };

enum { SCORER = 1, WATCH, FIELDS, NAMES, LABELS, STEPS, MEMORY };

typedef enum { LIST, NUMBER, PLACE, LABEL } answer_kind;
static const char *const answer_names[] = {"list", "number", "place", "label", NULL};

typedef struct {
  const row_watch *watch;
  row_step *steps;
  int step_count, inputs, outputs;
  answer_kind answer;
  double *row, *spare;
} row_scorer;

static inline bool take_number(lua_State *L, int type, double *value) {
  *value = type == LUA_TNUMBER ? lua_tonumber(L, -1) : lua_toboolean(L, -1);
  return type == LUA_TNUMBER || type == LUA_TBOOLEAN;
}

static bool read_list(lua_State *L, int width, double *row) {
  int top = lua_gettop(L);
  for (int first = 0; first < width; first += STACK_BATCH) {
    for (int i = first, end = (int)accel_min(width, first + STACK_BATCH); i < end; i++)
      if (!take_number(L, lua_rawgeti(L, 1, i + 1), &row[i])) return false;
    lua_settop(L, top);
  }
  return true;
}

static bool read_record(lua_State *L, int width, double *row) {
  int names = lua_upvalueindex(NAMES), top = lua_gettop(L);
  if (!lua_istable(L, names) || lua_rawlen(L, names) != (lua_Unsigned)width) return false;
  for (int first = 0; first < width; first += STACK_BATCH) {
    for (int i = first, end = (int)accel_min(width, first + STACK_BATCH); i < end; i++) {
      lua_rawgeti(L, names, i + 1);
      if (!take_number(L, lua_rawget(L, 1), &row[i])) return false;
    }
    lua_settop(L, top);
  }
  return true;
}

static bool read_vector(lua_State *L, int width, double *row) {
  const accel_array *vector = luaL_testudata(L, 1, ARRAY_TYPE);
  if (!vector || !vector->buffer || accel_array_device(vector) != accel_cpu()) return false;
  if (vector->axes != 1 || vector->shape[0] != width || !element_is_real(vector->dtype))
    return false;
  for (int i = 0; i < width; i++)
    row[i] = load_real(accel_array_data(vector), vector->dtype, i * vector->strides[0]);
  return true;
}

static bool read_row(lua_State *L, int width, double *row) {
  if (!lua_istable(L, 1)) return read_vector(L, width, row);
  if (lua_getmetatable(L, 1)) return false;
  lua_Unsigned length = lua_rawlen(L, 1);
  if (length == 0) return read_record(L, width, row);
  return length == (lua_Unsigned)width && read_list(L, width, row);
}

static int push_answer(lua_State *L, const row_scorer *scorer) {
  const double *row = scorer->row;
  switch (scorer->answer) {
  case NUMBER: lua_pushnumber(L, row[0]); break;
  case PLACE: lua_pushinteger(L, (lua_Integer)row[0]); break;
  case LABEL: lua_rawgeti(L, lua_upvalueindex(LABELS), (lua_Integer)row[0]); break;
  case LIST:
    for (int i = 0; i < scorer->outputs; i++) {
      lua_pushnumber(L, row[i]);
      lua_rawseti(L, -2, i + 1);
    }
  }
  return 1;
}

// (row) gives the answer; or nil, and then true if the reason is that the model has changed.
static int score(lua_State *L) {
  const row_scorer *scorer = lua_touserdata(L, lua_upvalueindex(SCORER));
  lua_settop(L, 1);
  // Made first, since a finalizer that runs meanwhile may use this scorer's memory.
  if (scorer->answer == LIST) lua_createtable(L, scorer->outputs, 0);
  if (!row_watch_is_quiet(L, scorer->watch, lua_upvalueindex(FIELDS))) {
    lua_pushnil(L);
    lua_pushboolean(L, true);
    return 2;
  }
  if (!read_row(L, scorer->inputs, scorer->row)) return 0;
  for (const row_step *step = scorer->steps; step < scorer->steps + scorer->step_count; step++)
    if (!step->apply(step, scorer->row, scorer->spare)) return 0;
  return push_answer(L, scorer);
}

// Pushes the list of numbers of a step {kind, numbers}, and gives its length.
static int push_numbers(lua_State *L, int steps, int place) {
  if (lua_rawgeti(L, steps, place + 1) != LUA_TTABLE || lua_rawgeti(L, -1, 1) != LUA_TSTRING ||
      lua_rawgeti(L, -2, 2) != LUA_TTABLE || lua_rawlen(L, -1) > MOST_ROW_NUMBERS)
    raise_invalid(L, "a step must be {kind, numbers}");
  return (int)lua_rawlen(L, -1);
}

// Pushes the steps, and then the memory of their numbers and of two rows.
static void push_steps(lua_State *L, int steps, row_scorer *scorer) {
  scorer->steps = lua_newuserdatauv(L, (size_t)scorer->step_count * sizeof(row_step), 0);
  int64_t widest = scorer->inputs, total = 0;
  for (int i = 0; i < scorer->step_count; i++) {
    int count = push_numbers(L, steps, i);
    scorer->steps[i].inputs = scorer->outputs;
    if (lua_rawgeti(L, -3, 3) == LUA_TNIL)
      choose_row_step(L, lua_tostring(L, -3), count, &scorer->steps[i]);
    else
      choose_forest_step(L, lua_gettop(L), &scorer->steps[i]);
    scorer->outputs = scorer->steps[i].outputs;
    widest = accel_max(widest, scorer->outputs);
    total += count;
    lua_pop(L, 4);
  }
  scorer->row = lua_newuserdatauv(L, (size_t)(2 * widest + total) * sizeof(double), 0);
  scorer->spare = scorer->row + widest;
  double *next = scorer->spare + widest;
  for (int i = 0; i < scorer->step_count; i++) {
    scorer->steps[i].numbers = next;
    for (int at = 1, count = push_numbers(L, steps, i); at <= count; at++) {
      lua_rawgeti(L, -1, at);
      *next++ = lua_tonumber(L, -1);
      lua_pop(L, 1);
    }
    lua_pop(L, 3);
  }
}

static int new_row_scorer(lua_State *L) {
  enum { PLAN = 1, WIDTH, GIVEN_NAMES, GIVEN_STEPS, ANSWER, GIVEN_LABELS, PLACES, ARRAYS };
  static const char *const fields[] = {"width",  "names",  "steps", "answer",
                                       "labels", "places", "arrays"};
  luaL_checktype(L, PLAN, LUA_TTABLE);
  luaL_checkstack(L, 2 * LUA_MINSTACK, NULL);
  lua_settop(L, PLAN);
  for (int i = WIDTH; i <= ARRAYS; i++) lua_getfield(L, PLAN, fields[i - WIDTH]);
  lua_Integer width = luaL_checkinteger(L, WIDTH);
  answer_kind answer = (answer_kind)luaL_checkoption(L, ANSWER, NULL, answer_names);
  if (width < 1 || width > MOST_ROW_NUMBERS || !lua_istable(L, GIVEN_STEPS) ||
      !lua_istable(L, PLACES) || !lua_istable(L, ARRAYS) ||
      (answer == LABEL && !lua_istable(L, GIVEN_LABELS)))
    raise_invalid(L, "a scorer needs a width, steps, places, arrays and any labels");
  row_scorer *scorer = lua_newuserdatauv(L, sizeof *scorer, 0);
  *scorer = (row_scorer){.step_count = (int)lua_rawlen(L, GIVEN_STEPS),
                         .inputs = (int)width,
                         .outputs = (int)width,
                         .answer = answer};
  scorer->watch = push_row_watch(L, PLACES, ARRAYS);
  lua_pushvalue(L, GIVEN_NAMES);
  lua_pushvalue(L, GIVEN_LABELS);
  push_steps(L, GIVEN_STEPS, scorer);
  lua_pushcclosure(L, score, MEMORY);
  return 1;
}

static const luaL_Reg functions[] = {{"new_row_scorer", new_row_scorer}, {NULL, NULL}};

void open_row_scorer(lua_State *L) {
  luaL_setfuncs(L, functions, 0);
}
