// What the declarations in native/ops turn into: an id, a description and an argument struct for
// each operation. native/ops/all.def explains the notation.
#pragma once

#include "core/array.h"

enum { ACCEL_MAX_PARAMETERS = 20 };

typedef enum {
#define OP(name, ...) ACCEL_OP_##name,
#include "ops/all.def"
#undef OP
  ACCEL_OP_COUNT
} accel_op_id;

typedef enum {
  ACCEL_ROLE_SIZE,
  ACCEL_ROLE_ARRAY,
  ACCEL_ROLE_INTEGER,
  ACCEL_ROLE_NUMBER,
  ACCEL_ROLE_FLAG,
  ACCEL_ROLE_CHOICE,
  ACCEL_ROLE_TYPE,
  ACCEL_ROLE_OUT,
  ACCEL_ROLE_RETURN_INTEGER,
  ACCEL_ROLE_RETURN_NUMBER,
} accel_role;

// An array parameter's type is an accel_dtype or one of these.
enum { ACCEL_T = ACCEL_DTYPE_COUNT, ACCEL_ANY };

typedef struct {
  const char *name;
  accel_role role;
  int type;
  const char *shape; // for a choice, its words
  int64_t minimum;
  bool optional, written, strided;
  bool operand; // arrives broadcast, or as a scalar: an array of no axes, in host memory
} accel_parameter;

typedef enum { ACCEL_EVERY_TYPE, ACCEL_ORDERED_TYPES, ACCEL_REAL_TYPES } accel_type_set;

typedef struct {
  const char *name;
  accel_type_set types;
  int parameter_count;
  const accel_parameter *parameters;
} accel_op;

extern const accel_op accel_ops[ACCEL_OP_COUNT];

// One parameter's value. An argument struct has the layout of an array of these.
typedef union {
  _Alignas(8) const accel_array *array;
  int64_t integer;
  double number;
  int64_t *integer_result;
  double *number_result;
} accel_value;

#define OP(name, types, ...)                                                                       \
  typedef struct {                                                                                 \
    __VA_ARGS__                                                                                    \
  } accel_##name##_args;
#define SIZE(name, minimum) _Alignas(8) int64_t name;
// NOLINTBEGIN(bugprone-macro-parentheses): these are declarations
#define ARRAY_PARAMETER(name, ...) _Alignas(8) const accel_array *name;
#define INTEGER(name, minimum) _Alignas(8) int64_t name;
#define NUMBER(name) _Alignas(8) double name;
#define FLAG(name) _Alignas(8) int64_t name;
#define CHOICE(name, words) _Alignas(8) int64_t name;
#define TYPE(name) _Alignas(8) int64_t name;
#define RETURN_INTEGER(name) _Alignas(8) int64_t *name;
#define RETURN_NUMBER(name) _Alignas(8) double *name;
// NOLINTEND(bugprone-macro-parentheses)
#include "ops/all.def"
#undef OP
#undef SIZE
#undef ARRAY_PARAMETER
#undef INTEGER
#undef NUMBER
#undef FLAG
#undef CHOICE
#undef TYPE
#undef RETURN_INTEGER
#undef RETURN_NUMBER
