#include "io/text/avx2.h"

#include "core/host.h"

bool accel_text_has_avx2(void) {
#ifdef __x86_64__
  return strcmp(accel_get_isa(), "baseline") != 0 && __builtin_cpu_supports("bmi2") &&
         __builtin_cpu_supports("pclmul");
#else
  return false;
#endif
}
