#include "cpu/isa.h"

#include "core/host.h"
#include "core/integers.h"

#include <string.h>

// Slowest first, and each implies those before it. On 64-bit Arm the baseline is NEON.
static const struct {
  const char *name;
  accel_status (*run)(const accel_call *call);
} variants[] = {
    {"baseline", accel_cpu_run_baseline},
#ifdef __x86_64__
    {"avx2", accel_cpu_run_avx2},
#endif
};

static _Atomic int chosen = -1;

static int runnable_count(void) {
#ifdef __x86_64__
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return 1;
#endif
  return ACCEL_LENGTH(variants);
}

static int current(void) {
  int index = chosen;
  return index >= 0 ? index : runnable_count() - 1;
}

const char *accel_runnable_isa(int index) {
  return index < runnable_count() ? variants[index].name : NULL;
}

const char *accel_get_isa(void) {
  return variants[current()].name;
}

accel_status accel_set_isa(const char *name) {
  for (int i = 0; i < runnable_count(); i++) {
    if (strcmp(name, variants[i].name) != 0) continue;
    chosen = i;
    return ACCEL_OK;
  }
  return accel_fail(ACCEL_INVALID, "this CPU cannot run the instruction set '%.40s'", name);
}

accel_status accel_cpu_run(const accel_call *call) {
  return variants[current()].run(call);
}
