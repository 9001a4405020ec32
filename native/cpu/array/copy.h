// Converting a range of one array's elements into another's.
#pragma once

#include "cpu/kernel.h"

typedef struct {
  copy_layout layout;
  u8 *target;
  const u8 *source;
  accel_dtype target_type, source_type;
} copy_job;

// `origin` is taken off each position, so that either side can be a buffer for this range alone.
void CPU_SHARED(copy_range)(const copy_job *job, i64 begin, i64 end, copy_position origin);
