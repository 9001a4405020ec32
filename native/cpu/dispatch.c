// Calls one instruction set's kernels. An operation without an implementation fails to link.
#include "cpu/isa.h"
#include "cpu/kernel.h"

#define REAL_TYPES(name)                                                                           \
  (call->type == ACCEL_F32 ? CPU_SYMBOL(name, 32, ISA) : CPU_SYMBOL(name, 64, ISA))
#define ORDERED_TYPES(name)                                                                        \
  (element_is_real(call->type) ? REAL_TYPES(name)                                                  \
   : call->type == ACCEL_I64   ? CPU_SYMBOL(name, int64, ISA)                                      \
   : call->type == ACCEL_I32   ? CPU_SYMBOL(name, int32, ISA)                                      \
                               : CPU_SYMBOL(name, int8, ISA))
#define EVERY_TYPE(name) CPU_SYMBOL(name, any, ISA)

#define RUN_PASTE(isa) accel_cpu_run_##isa
#define RUN(isa) RUN_PASTE(isa)

accel_status RUN(ISA)(const accel_call *call) {
  switch (call->op) {
#define OP(name, types, ...)                                                                       \
  case ACCEL_OP_##name: {                                                                          \
    accel_##name##_args args;                                                                      \
    memcpy(&args, call->values, sizeof args);                                                      \
    return types(name)(&args);                                                                     \
  }
#include "ops/all.def"
#undef OP
  default: return accel_fail(ACCEL_INVALID, "no such operation");
  }
}
