// Compiled kernels and measured rates, on disk. The cache only ever saves time: any trouble with it
// is a miss.
#pragma once

#include <stddef.h>

// `key` is all that the contents depend on, such as a source and its compiler. The caller frees.
void *accel_cache_read(const char *key, size_t *length);
void accel_cache_write(const char *key, const void *binary, size_t size);
