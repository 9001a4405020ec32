// Element types, as the host sees them.
#pragma once

#include "math/element.h"

// Indexed by accel_dtype, and ended by NULL.
extern const char *const accel_dtype_names[ACCEL_DTYPE_COUNT + 1];
