// How an operand reaches a kernel, beside its memory.
#pragma once

#include "math/layout.h"

// Elements that a thread of the dense kernel has in flight, which a card needs to fill its bus.
#define MAP_BATCH 4

typedef struct {
  copy_layout layout; // `source` is the operand's
  i64 type;
  u64 scalar[2]; // in the working type, for an operand with no memory
} operand_form;
