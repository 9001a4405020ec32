// Lets a long operation notice that its caller wants it to stop.
#pragma once

#include "core/status.h"

#include <stdbool.h>

typedef struct {
  bool (*requested)(void *data); // may be called from any worker thread
  void *data;
} accel_interrupt;

// The source is per thread; a parallel loop hands its caller's on to the workers.
accel_interrupt accel_get_interrupt(void);
void accel_set_interrupt(accel_interrupt source);

bool accel_interrupted(void);
accel_status accel_check_interrupt(void);
