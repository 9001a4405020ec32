#include "cpu/elementwise/blocks.h"
#include "math/elementwise.h"
#ifdef REAL_BITS
#include "cpu/elementwise/vector.h"
#endif

#define CHEAP_LOOP(name)                                                                           \
  DEFINE_MAP_LOOP(loop_##name, element, element, map_cheap(MAP_##name, a, b, c))
#define COSTLY_LOOP(name)                                                                          \
  DEFINE_MAP_LOOP(loop_##name, element, element, map_costly(MAP_##name, a, b))
#define TEST_LOOP(name) DEFINE_MAP_LOOP(loop_##name, element, u8, map_test(MAP_##name, a, b))
TEST_FUNCTIONS(TEST_LOOP)
CHEAP_FUNCTIONS(CHEAP_LOOP)
COSTLY_FUNCTIONS(COSTLY_LOOP)

static map_loop loop_of(i64 function) {
#ifdef REAL_BITS
  if (vector_loop_of(function)) return vector_loop_of(function);
#endif
  switch (function) {
#define LOOP_CASE(name)                                                                            \
  case MAP_##name: return loop_##name;
    TEST_FUNCTIONS(LOOP_CASE)
    CHEAP_FUNCTIONS(LOOP_CASE)
    COSTLY_FUNCTIONS(LOOP_CASE)
  default: return NULL;
  }
}

CPU_OP(map) {
  return CPU_SHARED(map_blocks)(loop_of(args->function), ELEMENT_TYPE,
                                args->function < MAP_FIRST_NUMBER ? ACCEL_BOOL : ELEMENT_TYPE,
                                args->target, (const accel_array *[]){args->a, args->b, args->c});
}
