// Compiled kernels on disk. The cache only ever saves time: any trouble with it is a miss.
#pragma once

#include <stddef.h>

// `key` is the whole source, headed by the compiler's version and options. The caller frees.
void *kernel_cache_read(const char *key);
void kernel_cache_write(const char *key, const void *binary, size_t size);
