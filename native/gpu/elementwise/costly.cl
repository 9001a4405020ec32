// Apart from the cheap functions, which should not wait for these to compile or share their
// registers.
#include "gpu/elementwise/elements.clh"

// NOLINTNEXTLINE(misc-unused-parameters): all maps are launched alike, and these take no third
KERNEL void map_costly_function(MAP_ARGUMENTS) {
  SEEK_OPERANDS;
  FOR_EACH(i, count) {
    write_result(
        target, &target_form, i,
        map_costly((int)function, read_operand(a, &a_form, i), read_operand(b, &b_form, i)));
  }
}
