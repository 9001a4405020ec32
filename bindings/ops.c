// The one binding for every operation. Its arguments and results follow the declaration's order.
#include "bindings.h"

#include "core/call.h"

#include <string.h>

static int64_t find_word(const char *words, const char *word) {
  for (int64_t index = 0; *words; index++) {
    size_t length = strcspn(words, " ");
    if (strncmp(words, word, length) == 0 && word[length] == '\0') return index;
    words += length + (words[length] == ' ');
  }
  return -1;
}

// A Lua scalar as an array of no axes.
typedef struct {
  accel_array array;
  accel_buffer buffer;
  double parts[2];
} scalar_operand;

static const accel_array *read_scalar(lua_State *L, int index, scalar_operand *scalar) {
  accel_dtype dtype = lua_isinteger(L, index)   ? ACCEL_I64
                      : lua_isboolean(L, index) ? ACCEL_BOOL
                      : lua_istable(L, index)   ? ACCEL_C128
                                                : ACCEL_F64;
  lua_pushvalue(L, index);
  const char *problem = store_element(L, scalar->parts, dtype, 0);
  lua_pop(L, 1);
  scalar->buffer = (accel_buffer){.device = accel_cpu(), .memory = scalar->parts};
  scalar->array = (accel_array){.buffer = &scalar->buffer, .dtype = dtype};
  return problem ? NULL : &scalar->array;
}

// Returns false if the Lua value is not of the parameter's kind.
static bool read_argument(lua_State *L, int index, const accel_parameter *parameter,
                          accel_value *value, scalar_operand *scalar) {
  int is_valid = true;
  if (parameter->role == ACCEL_ROLE_ARRAY) {
    value->array = test_array(L, index);
    if (!value->array && parameter->operand) value->array = read_scalar(L, index, scalar);
    return value->array || lua_isnil(L, index);
  }
  if (parameter->role == ACCEL_ROLE_CHOICE) {
    if (lua_type(L, index) != LUA_TSTRING) return false;
    value->integer = find_word(parameter->shape, lua_tostring(L, index));
    return value->integer >= 0;
  }
  if (parameter->role == ACCEL_ROLE_TYPE) value->integer = check_dtype(L, index);
  if (parameter->role == ACCEL_ROLE_INTEGER) value->integer = lua_tointegerx(L, index, &is_valid);
  if (parameter->role == ACCEL_ROLE_NUMBER) value->number = lua_tonumberx(L, index, &is_valid);
  if (parameter->role == ACCEL_ROLE_FLAG) value->integer = lua_toboolean(L, index);
  return is_valid;
}

static bool is_argument(accel_role role) {
  return role != ACCEL_ROLE_SIZE && role < ACCEL_ROLE_OUT;
}

static int call_op(lua_State *L) {
  accel_call call = {.op = (accel_op_id)lua_tointeger(L, lua_upvalueindex(1))};
  const accel_op *op = &accel_ops[call.op];
  accel_value scalars[ACCEL_MAX_PARAMETERS] = {{0}};
  scalar_operand operands[ACCEL_MAX_PARAMETERS];
  int slots[ACCEL_MAX_PARAMETERS] = {0}, arguments = 0, results = 0;
  luaL_checkstack(L, 3 * ACCEL_MAX_PARAMETERS, NULL);
  lua_settop(L, ACCEL_MAX_PARAMETERS);
  for (int i = 0; i < op->parameter_count; i++) {
    const accel_parameter *parameter = &op->parameters[i];
    if (is_argument(parameter->role) &&
        !read_argument(L, ++arguments, parameter, &call.values[i], &operands[i]))
      raise_invalid(L, "%s: %s cannot be this %s", op->name, parameter->name,
                    luaL_typename(L, arguments));
    if (parameter->role == ACCEL_ROLE_RETURN_INTEGER)
      call.values[i].integer_result = &scalars[i].integer;
    if (parameter->role == ACCEL_ROLE_RETURN_NUMBER)
      call.values[i].number_result = &scalars[i].number;
    if (parameter->role != ACCEL_ROLE_OUT) continue;
    call.outputs[i] = push_array(L);
    slots[i] = lua_gettop(L);
  }
  GUARDED(L, accel_call_run(&call));
  for (int i = 0; i < op->parameter_count; i++) {
    accel_role role = op->parameters[i].role;
    if (role == ACCEL_ROLE_OUT) lua_pushvalue(L, slots[i]);
    if (role == ACCEL_ROLE_RETURN_INTEGER) lua_pushinteger(L, scalars[i].integer);
    if (role == ACCEL_ROLE_RETURN_NUMBER) lua_pushnumber(L, scalars[i].number);
    results += role >= ACCEL_ROLE_OUT;
  }
  return results;
}

static void push_parameter(lua_State *L, const accel_parameter *parameter) {
  lua_createtable(L, 0, 4);
  lua_pushstring(L, parameter->name);
  lua_setfield(L, -2, "name");
  lua_pushboolean(L, is_argument(parameter->role));
  lua_setfield(L, -2, "is_argument");
  lua_pushboolean(L, parameter->written);
  lua_setfield(L, -2, "written");
  if (parameter->role != ACCEL_ROLE_ARRAY) return;
  lua_pushstring(L, parameter->type < ACCEL_T    ? accel_dtype_names[parameter->type]
                    : parameter->type == ACCEL_T ? "T"
                                                 : "any");
  lua_setfield(L, -2, "type");
}

// The declarations, for the conformance suite to walk.
static int declarations(lua_State *L) {
  lua_createtable(L, ACCEL_OP_COUNT, 0);
  for (int id = 0; id < ACCEL_OP_COUNT; id++) {
    const accel_op *op = &accel_ops[id];
    lua_createtable(L, op->parameter_count, 2);
    lua_pushstring(L, op->name);
    lua_setfield(L, -2, "name");
    lua_pushstring(L, (const char *[]){"every", "ordered", "real"}[op->types]);
    lua_setfield(L, -2, "types");
    for (int i = 0; i < op->parameter_count; i++) {
      push_parameter(L, &op->parameters[i]);
      lua_rawseti(L, -2, i + 1);
    }
    lua_rawseti(L, -2, id + 1);
  }
  return 1;
}

void open_ops(lua_State *L) {
  lua_pushcfunction(L, declarations);
  lua_setfield(L, -2, "declarations");
  lua_createtable(L, 0, ACCEL_OP_COUNT);
  for (int id = 0; id < ACCEL_OP_COUNT; id++) {
    lua_pushinteger(L, id);
    lua_pushcclosure(L, call_op, 1);
    lua_setfield(L, -2, accel_ops[id].name);
  }
  lua_setfield(L, -2, "ops");
}
