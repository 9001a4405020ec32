// Source to cubin, with NVRTC. `architecture` is the compute capability, as in 90.
#pragma once

#include "core/status.h"

#include <stddef.h>

void describe_compiler(int architecture, char *text, size_t size);

accel_status compile_cubin(int architecture, const char *source, void **cubin, size_t *size,
                           char **report);
