#include "math/complex.h"
#include "cpu/elementwise/blocks.h"

#define PAIR_LOOP(name) DEFINE_MAP_LOOP(loop_##name, pair, pair, map_pair(MAP_##name, a, b, c))
COMPLEX_FUNCTIONS(PAIR_LOOP)

static map_loop loop_of(i64 function) {
  switch (function) {
#define LOOP_CASE(name)                                                                            \
  case MAP_##name: return loop_##name;
    COMPLEX_FUNCTIONS(LOOP_CASE)
  default: return NULL;
  }
}

CPU_OP(map_complex) {
  accel_dtype type = REAL_BITS == 32 ? ACCEL_C64 : ACCEL_C128;
  return CPU_SHARED(map_blocks)(loop_of(args->function), type, type, args->target,
                                (const accel_array *[]){args->a, args->b, args->c});
}
