#include "core/interrupt.h"

static _Thread_local accel_interrupt current;

accel_interrupt accel_get_interrupt(void) {
  return current;
}

void accel_set_interrupt(accel_interrupt source) {
  current = source;
}

bool accel_interrupted(void) {
  return current.requested && current.requested(current.data);
}

accel_status accel_check_interrupt(void) {
  return accel_interrupted() ? accel_fail(ACCEL_INTERRUPTED, "interrupted!") : ACCEL_OK;
}
