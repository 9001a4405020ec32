// The kernel files, with their includes written out. CMake generates the table.
#pragma once

typedef struct {
  const char *file, *text;
} gpu_source;

// Ended by an entry whose file is NULL.
extern const gpu_source accel_gpu_sources[];
